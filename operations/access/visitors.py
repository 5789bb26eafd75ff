"""Visitors, who may use only what is public, and the read-only studio."""

from typing import Any

from inkreel.errors import NotAllowed
from models.workspace import Workspace


class Visitor(Workspace):
    """What a visitor holds in the workspace's place. Every use of it is refused.

    So an operation is the owner's alone unless it asks for `public_side`, and a new one cannot
    forget to check.
    """

    def __init__(self, workspace: Workspace, session_id: str, address: str = "") -> None:
        self.behind, self.session_id, self.address = workspace, session_id, address

    def __getattribute__(self, name: str) -> Any:
        if name in ("behind", "session_id", "address") or name.startswith("__"):
            return super().__getattribute__(name)
        raise NotAllowed("That is for the owner only. Sign in first.")


def public_side(asker: Workspace) -> Workspace:
    """Return the real workspace. Only operations that give out published things may ask."""
    return asker.behind if isinstance(asker, Visitor) else asker


def require_studio(workspace: Workspace) -> None:
    if not workspace.settings.local_studio:
        raise NotAllowed(
            "The studio is read-only here, because LOCAL_STUDIO is false. "
            "Generate and edit on the machine where it is true."
        )
