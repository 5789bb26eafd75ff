"""The stored messages of conversations with the agents, by agent and scope."""

import re
from collections.abc import Sequence
from dataclasses import asdict

from sqlmodel import Session, col, select

from agents.base import AgentReply, Turn
from inkreel.errors import InvalidInput
from models.tables import Message

OWNER = "user:owner"
_MAX_MESSAGES = 20


def messages_in(session: Session, agent: str, scope: str) -> list[Message]:
    """Return a conversation's messages, the oldest first."""
    if not re.fullmatch(r"(user|session):\S{1,100}", scope):
        raise InvalidInput(f"A conversation's scope is user:NAME or session:ID, not {scope!r}.")
    messages = select(Message).filter_by(agent=agent, scope=scope)
    return list(session.exec(messages.order_by(col(Message.id))))


def turns_of(messages: Sequence[Message]) -> list[Turn]:
    return [Turn("user" if m.role == "user" else "agent", m.text) for m in messages]


def message_of(reply: AgentReply, scope: str) -> Message:
    fields = asdict(reply)
    return Message(scope=scope, role="agent", text=fields.pop("message"), **fields)


def add_message(session: Session, message: Message) -> None:
    session.add(message)
    for old in messages_in(session, message.agent, message.scope)[:-_MAX_MESSAGES]:
        session.delete(old)
