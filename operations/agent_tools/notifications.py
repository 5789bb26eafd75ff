"""Keeping the news that waits for the briefing true.

Most news is of an event, and stays true. Some is of a state of affairs, which can end or change
before it is told. If it ends, its notification is deleted, so that it is news again if it returns.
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
from operations.markets.queries import read_board, tick_off_filed
from operations.markets.refresh import DELISTED
from operations.runs.notifications import untold
from operations.youtube.accounts import expired_sign_ins

_STATES = ("arthur:", "dash:frozen:", "teo:youtube-sign-in:")
"""How the keys of news about a state begin."""


def review_untold(workspace: Workspace) -> None:
    """Drop what has stopped being true, and word the rest as things stand."""
    with workspace.db.read() as session:
        waiting = untold(session)
    if not waiting:
        return
    board = read_board(workspace)
    present = _present_states(workspace, board)
    ended = [news.id for news in waiting if _has_ended(news, present, board)]
    reworded = {
        news.id: fresh
        for news in waiting
        if (fresh := present.get(news.key)) and fresh.text != news.text
    }
    if not (ended or reworded):
        return
    tick_off_filed(workspace, Dash.name)  # or his next round would file a dropped event again
    with workspace.db.write() as session:
        for news in untold(session):
            if news.id in ended:
                session.delete(news)
            elif fresh := reworded.get(news.id):
                news.text, news.address = fresh.text, dict(fresh.address)


def is_of_an_event(news: Notification) -> bool:
    return not news.key.startswith(_STATES)


def _present_states(workspace: Workspace, board: Board) -> dict[str, NewNotification]:
    noticed = {
        Arthur.name: Arthur(None).observe(ArthurTools(workspace).look()),
        Dash.name: Dash(None).observe(board),
        "teo": expired_sign_ins(workspace),
    }
    return {f"{agent}:{news.key}": news for agent, own in noticed.items() for news in own}


def _has_ended(news: Notification, present: dict[str, NewNotification], board: Board) -> bool:
    if not is_of_an_event(news):
        return news.key not in present
    if news.agent != Dash.name:
        return False
    if symbol := news.address.get("symbol"):
        delisted = {
            line.quote.symbol for line in board.lines if line.standing is QuoteStatus.DELISTED
        }
        return news.text.endswith(DELISTED) and symbol not in delisted
    if news.text == RECOVERED:
        return board.outage is not None
    return board.outage is None or board.outage.since > news.created_at
