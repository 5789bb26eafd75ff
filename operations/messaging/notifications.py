"""Notifications, which wait for Teo's briefing. Nothing here contacts the owner."""

from collections.abc import Iterable
from dataclasses import asdict

from sqlmodel import Session, col, select

from agents.base import NewNotification
from models.tables import Notification
from models.tables.columns import now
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


def undelivered_notifications(session: Session) -> list[Notification]:
    waiting = select(Notification).where(col(Notification.told_at).is_(None))
    return list(session.exec(waiting.order_by(col(Notification.id))))


def deliver_notifications(session: Session) -> list[Notification]:
    taken = undelivered_notifications(session)
    for notification in taken:
        notification.told_at = now()
    return taken


def latest_notifications(workspace: Workspace, limit: int = 200) -> list[Notification]:
    """Return the newest first, delivered or not."""
    latest = select(Notification).order_by(col(Notification.id).desc()).limit(limit)
    with workspace.db.read() as session:
        return list(session.exec(latest))
