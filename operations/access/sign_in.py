"""The owner's password, and the browsers that have given it."""

import secrets
import threading
import unicodedata
from datetime import timedelta

from cryptography.exceptions import InvalidKey
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from sqlmodel import Session, col, select

from inkreel.assets import key_of
from inkreel.errors import InvalidInput, NotAllowed
from models.tables import LimitedAttempt, SignIn
from models.tables.columns import now
from models.workspace import Workspace
from operations.access.rate_limits import RateLimit
from operations.access.visitors import Visitor, public_side
from operations.providers.env_file import SavedSettings, write_settings

COOKIE = "inkreel_owner"
LASTS = timedelta(days=30)
_SHORTEST, _LONGEST = 10, 500
_WRONG_PASSWORDS = RateLimit("sign-in", timedelta(minutes=15), each=5, together=100)
_ONE_HASH_AT_A_TIME = threading.Lock()  # each takes 64 MB


def set_password(workspace: Workspace, password: str) -> SavedSettings:
    """Store its hash. Every browser is signed out."""
    if not _SHORTEST <= len(password) <= _LONGEST:
        raise InvalidInput(f"A password needs {_SHORTEST} to {_LONGEST} characters.")
    hasher = Argon2id(
        salt=secrets.token_bytes(16), length=32, iterations=3, lanes=4, memory_cost=64 * 1024
    )
    hashed = hasher.derive_phc_encoded(_bytes(password))
    return write_settings(workspace, {"INKREEL_PASSWORD_HASH": hashed})


def require_password(workspace: Workspace) -> str:
    hashed = workspace.settings.password_hash
    if not hashed or not hashed.get_secret_value().startswith("$argon2id$"):
        raise InvalidInput(
            "Others could reach this app, so it needs the owner's password. "
            "Set one with `inkreel password`."
        )
    return hashed.get_secret_value()


def sign_in(visitor: Visitor, password: str) -> str:
    """Return the token that the browser keeps."""
    workspace = public_side(visitor)
    hashed = require_password(workspace)
    with workspace.db.write() as session:  # booked first, so that tries side by side all count
        attempt = _WRONG_PASSWORDS.take(session, workspace.settings, visitor.address)
    if attempt is None:
        raise NotAllowed("There were too many wrong passwords. Try again in 15 minutes.")
    try:
        with _ONE_HASH_AT_A_TIME:
            Argon2id.verify_phc_encoded(_bytes(password[: _LONGEST + 1]), hashed)
    except InvalidKey:
        raise NotAllowed("That is not the password.") from None
    token = secrets.token_urlsafe(32)
    with workspace.db.write() as session:
        session.delete(session.get_one(LimitedAttempt, attempt.id))
        for lapsed in session.exec(select(SignIn).where(col(SignIn.created_at) < now() - LASTS)):
            session.delete(lapsed)
        session.add(SignIn(digest=key_of(token, hashed)))
    return token


def is_signed_in(asker: Workspace, token: str) -> bool:
    workspace = public_side(asker)
    with workspace.db.read() as session:
        row = _find(workspace, session, token)
    return row is not None and now() - row.created_at < LASTS


def sign_out(workspace: Workspace, token: str) -> None:
    with workspace.db.write() as session:
        if row := _find(workspace, session, token):
            session.delete(row)


def _find(workspace: Workspace, session: Session, token: str) -> SignIn | None:
    if not (token.isascii() and (hashed := workspace.settings.password_hash)):
        return None
    digest = key_of(token, hashed.get_secret_value())
    return session.exec(select(SignIn).filter_by(digest=digest)).first()


def _bytes(password: str) -> bytes:
    """Keyboards differ in how they send an accent."""
    return unicodedata.normalize("NFKC", password).encode(errors="replace")
