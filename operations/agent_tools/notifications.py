"""Keeping the notifications that wait for the briefing true.

Most are about an event, and stay true. Some are about a state, which can end or change before the
briefing. If it ends, its notification is deleted, so that a new one is made if it returns.
"""

from agents.arthur.agent import Arthur
from agents.base import NewNotification
from agents.dash import Dash
from inkreel.markets.board import Board
from inkreel.markets.quotes import QuoteStatus
from models.tables import Notification
from models.workspace import Workspace
from operations.agent_tools.arthur import ArthurTools
from operations.markets.outages import RECOVERED
from operations.markets.queries import mark_events_filed, read_board
from operations.markets.refresh import DELISTED
from operations.messaging.notifications import undelivered_notifications
from operations.youtube.accounts import expired_sign_ins

_STATE_KEY_PREFIXES = ("arthur:", "dash:frozen:", "teo:youtube-sign-in:")


def refresh_untold(workspace: Workspace) -> None:
    """Delete the waiting notifications that have stopped being true, and reword the rest."""
    with workspace.db.read() as session:
        waiting = undelivered_notifications(session)
    if not waiting:
        return
    board = read_board(workspace)
    current = _current_states(workspace, board)
    ended = [news.id for news in waiting if _has_ended(news, current, board)]
    of_states = (news for news in waiting if news.key in current)
    reworded = {n.id: current[n.key] for n in of_states if current[n.key].text != n.text}
    if not (ended or reworded):
        return
    mark_events_filed(workspace, Dash.name)  # or his next round would file a dropped event again
    with workspace.db.write() as session:
        for news in undelivered_notifications(session):
            if news.id in ended:
                session.delete(news)
            elif fresh := reworded.get(news.id):
                news.text, news.address = fresh.text, dict(fresh.address)


def is_event(notification: Notification) -> bool:
    return not notification.key.startswith(_STATE_KEY_PREFIXES)


def _current_states(workspace: Workspace, board: Board) -> dict[str, NewNotification]:
    noticed = {
        Arthur.name: Arthur(None).observe(ArthurTools(workspace).observations()),
        Dash.name: Dash(None).observe(board),
        "teo": expired_sign_ins(workspace),
    }
    return {f"{agent}:{news.key}": news for agent, own in noticed.items() for news in own}


def _has_ended(news: Notification, current: dict[str, NewNotification], board: Board) -> bool:
    if not is_event(news):
        return news.key not in current
    if news.agent != Dash.name:
        return False
    if symbol := news.address.get("symbol"):
        delisted = {row.quote.symbol for row in board.lines if row.standing is QuoteStatus.DELISTED}
        return news.text.endswith(DELISTED) and symbol not in delisted
    if news.text == RECOVERED:
        return board.outage is not None
    return board.outage is None or board.outage.since > news.created_at
