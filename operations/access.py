"""Who may ask for what."""

from inkreel.errors import NotAllowed
from models.workspace import Workspace


def require_studio(workspace: Workspace) -> None:
    if not workspace.settings.local_studio:
        raise NotAllowed(
            "The studio is read-only here, because LOCAL_STUDIO is false. "
            "Generate and edit on the machine where it is true."
        )
