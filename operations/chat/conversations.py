"""One table of conversations, by agent and scope. An agent is built afresh for each message."""

import re
from collections.abc import Sequence
from dataclasses import asdict

from sqlmodel import Session, col, select

from agents.frame import AgentReply, Turn
from agents.registry import REGISTRY
from inkreel.errors import InvalidInput
from inkreel.providers.fitting import Role
from models.books import find_book
from models.tables import Message
from models.workspace import Workspace
from operations.chat.arthurs_tools import arthurs_tools
from operations.hookups import hookup_of
from operations.money.metering import Purpose
from operations.system.language_models import model_for
from operations.writing.hiring import setting_for

OWNER = "user:owner"
KEPT_MESSAGES = 20
_LONGEST_MESSAGE = 8000


def conversation(workspace: Workspace, agent: str, scope: str = OWNER) -> list[Message]:
    """Return the oldest first."""
    with workspace.db.read() as session:
        return _messages(session, REGISTRY.find(agent).name, scope)


def talk(
    workspace: Workspace, agent: str, text: str, *, scope: str = OWNER, book: str | None = None
) -> AgentReply:
    """`book` is the one that the owner has open. The message is kept even if no answer comes."""
    kind = REGISTRY.find(agent)
    if not (text := text.encode(errors="replace").decode().strip()) or len(text) > _LONGEST_MESSAGE:
        raise InvalidInput(f"A message needs 1 to {_LONGEST_MESSAGE:,} characters.")
    with workspace.db.write() as session:
        book_id = find_book(session, book).id if book else None
        memory = _turns(_messages(session, kind.name, scope))
        _add(session, Message(agent=kind.name, scope=scope, role="user", text=text))
    setting = setting_for(workspace, Role.LOGIC, book_id)
    hookup = hookup_of(workspace, Purpose("chat", book_id))
    model = model_for(workspace, Role.LOGIC, setting, hookup) if setting else None
    situation = f"The owner has the book `{book}` open." if book else ""
    reply = kind(model, memory, arthurs_tools(workspace, book)).respond(text, situation)
    answer = Message(
        agent=kind.name,
        scope=scope,
        role="agent",
        text=reply.message,
        emotion=reply.emotion,
        actions=list(map(asdict, reply.actions)),
    )
    with workspace.db.write() as session:
        _add(session, answer)
    return reply


def _messages(session: Session, agent: str, scope: str) -> list[Message]:
    if not re.fullmatch(r"(user|session):\S{1,100}", scope):
        raise InvalidInput(f"A conversation's scope is user:NAME or session:ID, not {scope!r}.")
    messages = select(Message).filter_by(agent=agent, scope=scope)
    return list(session.exec(messages.order_by(col(Message.id))))


def _turns(messages: Sequence[Message]) -> list[Turn]:
    return [Turn("user" if m.role == "user" else "agent", m.text) for m in messages]


def _add(session: Session, message: Message) -> None:
    session.add(message)
    for old in _messages(session, message.agent, message.scope)[:-KEPT_MESSAGES]:
        session.delete(old)
