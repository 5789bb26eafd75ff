"""The owner's sign-ins, one for each channel.

Each is a file that only the owner can read. None is in the database, so no export or sync has one.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import TypeAdapter, ValidationError

from agents.base import NewNotification
from inkreel import files
from inkreel.change_tracking import note_change
from inkreel.errors import Conflict, InvalidInput
from inkreel.remedies import Remedy, join_message
from inkreel.youtube.credentials import Grant, OAuthClient, SignInExpired
from inkreel.youtube.listing import Channel
from models.tables.columns import now
from models.workspace import Workspace
from operations.messaging.notifications import add_notifications

if TYPE_CHECKING:
    from inkreel.youtube.client import YouTube
    from inkreel.youtube.oauth import Consent


@dataclass(frozen=True)
class Account:
    """What may be shown of a sign-in."""

    channel: Channel
    channel_id: str
    title: str
    signed_in_at: datetime
    is_expired: bool = False


@dataclass(frozen=True)
class _SignIn:
    account: Account
    grant: Grant


def account_of(workspace: Workspace, channel: Channel) -> Account | None:
    sign_in = _read(workspace, channel)
    return sign_in.account if sign_in else None


def require_account(workspace: Workspace, channel: Channel) -> Account:
    return _require(workspace, channel).account


def has_oauth_client(workspace: Workspace) -> bool:
    return any(_read(workspace, channel) for channel in Channel)


def begin_sign_in(workspace: Workspace, channel: Channel, client_file: bytes | None) -> Consent:
    """Start a sign-in. Without `client_file`, an earlier sign-in's OAuth client is used."""
    from inkreel.youtube.oauth import Consent

    if client_file is not None:
        client = OAuthClient.parse(client_file)
    elif sign_in := next(filter(None, (_read(workspace, c) for c in (channel, *Channel))), None):
        client = sign_in.grant.client
    else:
        raise InvalidInput(
            "The first sign-in needs your OAuth client's file, from the Google Cloud console.",
            Remedy.NAME_OAUTH_CLIENT(),
        )
    return Consent(client, workspace.settings.youtube_url)


def finish_sign_in(
    workspace: Workspace, channel: Channel, consent: Consent, returned: str
) -> Account:
    """Store the sign-in. `returned` is the address at which the browser ended."""
    from inkreel.youtube.client import YouTube

    grant = consent.grant(returned)
    with closing(consent), closing(YouTube(grant)) as youtube:
        own = youtube.channel()
    account = Account(channel, own.id, own.title, now())
    _write(workspace, channel, _SignIn(account, grant))
    return account


def sign_in_warnings(workspace: Workspace) -> list[str]:
    main, ambient = (account_of(workspace, channel) for channel in Channel)
    if main and ambient and main.channel_id == ambient.channel_id:
        return [f"“{main.title}” is both the main and the ambient channel. Did you mean that?"]
    return []


def expired_sign_ins(workspace: Workspace) -> list[NewNotification]:
    accounts = (account_of(workspace, channel) for channel in Channel)
    return [_expiry_notification(account) for account in accounts if account and account.is_expired]


def sign_out_of(workspace: Workspace, channel: Channel) -> None:
    files.delete(_file(workspace, channel))
    note_change()


@contextmanager
def connected(workspace: Workspace, channel: Channel) -> Iterator[YouTube]:
    """Yield a client. A sign-in that turns out to have expired is marked, and Teo is told once."""
    from inkreel.youtube.client import YouTube

    sign_in = _require(workspace, channel)
    try:
        with closing(YouTube(sign_in.grant)) as youtube:
            yield youtube
    except SignInExpired:
        add_notifications(workspace, "teo", [_expiry_notification(sign_in.account)])
        if _read(workspace, channel) == sign_in:  # else the owner has signed in again meanwhile
            expired = replace(sign_in.account, is_expired=True)
            _write(workspace, channel, _SignIn(expired, sign_in.grant))
        raise SignInExpired(_expired(channel)) from None


def _require(workspace: Workspace, channel: Channel) -> _SignIn:
    if not (sign_in := _read(workspace, channel)):
        raise Conflict(
            f"You are not signed in to the {channel} channel.", Remedy.SIGN_IN(channel=channel)
        )
    if sign_in.account.is_expired:
        raise SignInExpired(_expired(channel))
    return sign_in


def _expiry_notification(account: Account) -> NewNotification:
    key = f"youtube-sign-in:{account.channel}-{account.signed_in_at.timestamp()}"
    return NewNotification(key, _expired(account.channel), "system", {"view": "channels"})


def _expired(channel: Channel) -> str:
    return join_message(
        f"The sign-in to the {channel} YouTube channel has expired.",
        Remedy.SIGN_IN(channel=channel),
    )


def _file(workspace: Workspace, channel: Channel) -> Path:
    return workspace.home / "youtube" / f"{channel}.json"


def _read(workspace: Workspace, channel: Channel) -> _SignIn | None:
    # A damaged file is mended by signing in, and the parser's message would quote the token.
    with suppress(FileNotFoundError, ValidationError):
        sign_in = TypeAdapter(_SignIn).validate_json(_file(workspace, channel).read_bytes())
        # A rehearsal against another server must not reach the real channel, nor get its token.
        if sign_in.grant.server == workspace.settings.youtube_url:
            return sign_in
    return None


def _write(workspace: Workspace, channel: Channel, sign_in: _SignIn) -> None:
    files.write_bytes(_file(workspace, channel), TypeAdapter(_SignIn).dump_json(sign_in), 0o600)
