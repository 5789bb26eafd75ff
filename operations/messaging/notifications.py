"""Notifications, which wait for Teo's briefing. Nothing here contacts the owner."""

from collections.abc import Iterable
from dataclasses import asdict

from sqlmodel import Session, col, select

from agents.base import NewNotification
from models.tables import Notification
from models.workspace import Workspace


def add_notifications(
    workspace: Workspace, agent: str, news: Iterable[NewNotification]
) -> list[Notification]:
    """Store and return those whose keys are new, whether the earlier ones were delivered or not."""
    added = []
    with workspace.db.write() as session:
        for item in news:
            key = f"{agent}:{item.key}"
            if not session.exec(select(Notification.id).filter_by(key=key)).first():
                added.append(Notification(agent=agent, **{**asdict(item), "key": key}))
                session.add(added[-1])
    return added


def notify_owner(workspace: Workspace, key: str, text: str) -> None:
    """Leave a notification of Teo's own."""
    add_notifications(workspace, "teo", [NewNotification(key, text)])


def undelivered_notifications(session: Session) -> list[Notification]:
    waiting = select(Notification).where(col(Notification.told_at).is_(None))
    return list(session.exec(waiting.order_by(col(Notification.id))))


def latest_notifications(workspace: Workspace) -> list[Notification]:
    """Return the last 200, the newest first, delivered or not."""
    latest = select(Notification).order_by(col(Notification.id).desc()).limit(200)
    with workspace.db.read() as session:
        return list(session.exec(latest))
