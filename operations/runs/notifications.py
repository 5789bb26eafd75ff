"""News that waits for Teo's briefing. Nothing here contacts the owner."""

from collections.abc import Iterable
from dataclasses import asdict

from sqlmodel import Session, col, select

from agents.base import NewNotification
from models.tables import Notification
from models.tables.columns import now
from models.workspace import Workspace


def file_news(
    workspace: Workspace, agent: str, news: Iterable[NewNotification]
) -> list[Notification]:
    """File what has never been filed, told or not, and return that."""
    filed = []
    with workspace.db.write() as session:
        for item in news:
            key = f"{agent}:{item.key}"
            if not session.exec(select(Notification.id).filter_by(key=key)).first():
                filed.append(Notification(agent=agent, **{**asdict(item), "key": key}))
                session.add(filed[-1])
    return filed


def untold(session: Session) -> list[Notification]:
    waiting = select(Notification).where(col(Notification.told_at).is_(None))
    return list(session.exec(waiting.order_by(col(Notification.id))))


def take_untold(session: Session) -> list[Notification]:
    for notification in (taken := untold(session)):
        notification.told_at = now()
    return taken


def latest_notifications(workspace: Workspace, limit: int = 200) -> list[Notification]:
    """Return the newest first, told or not."""
    latest = select(Notification).order_by(col(Notification.id).desc()).limit(limit)
    with workspace.db.read() as session:
        return list(session.exec(latest))
