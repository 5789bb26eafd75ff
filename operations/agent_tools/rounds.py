"""Scheduled rounds: each agent's, the daily backup and the sync. They leave notifications."""

from datetime import datetime

from agents.registry import REGISTRY
from inkreel.assets import key_of
from inkreel.errors import InkreelError, InvalidInput
from inkreel.remedies import join_message
from models.tables import Notification
from models.tables.columns import now
from models.workspace import Workspace
from operations.access.audit_log import recorded
from operations.agent_tools.conversations import tools_for
from operations.messaging.notifications import add_notifications, notify_owner
from operations.runs.schedules import claim_tick

HOUSEKEEPING = ("backup", "sync")


def observe(workspace: Workspace, agent: str) -> list[Notification]:
    """Run an agent's round now, and return the notifications that are new."""
    agent_class, observations = REGISTRY.find(agent), tools_for(workspace, agent).observations()
    return add_notifications(workspace, agent_class.name, agent_class(None).observe(observations))


def run_scheduled_round(workspace: Workspace, name: str, due_at: datetime) -> bool:
    """Run a scheduled round, unless one has begun since it was due. Say whether it ran."""
    if not claim_tick(workspace, name, due_at):
        return False
    who = "teo" if name in HOUSEKEEPING else name
    try:
        with recorded(workspace, who, "schedule", name if name in HOUSEKEEPING else "observe"):
            _run_round(workspace, name)
    except Exception as error:
        reason = str(error) if isinstance(error, InkreelError) else repr(error)
        reason = workspace.settings.without_secrets(reason)
        text = join_message(f"The scheduled {name} round failed:", reason)
        notify_owner(workspace, f"round:{name}:{now().date()}", text)
        raise
    return True


def _run_round(workspace: Workspace, name: str) -> None:
    if name == "backup":
        from operations.data.backup.database_copies import back_up_database

        back_up_database(workspace)
    elif name == "sync":
        from operations.data.sync.round_trip import sync

        if not (folder := workspace.settings.sync_dir):
            raise InvalidInput("Set INKREEL_SYNC_DIR to the folder to sync through.")
        synced = sync(workspace, workspace.home / folder.expanduser())
        for problem in (*synced.conflicts, *synced.warnings):
            notify_owner(workspace, f"sync:{key_of(problem)}", f"Sync: {problem}")
    else:
        observe(workspace, name)
    if name == "arthur":  # his is the hourly round, and a scheduled video comes out by the hour
        from operations.youtube.video_status import poll_videos

        poll_videos(workspace)
