"""The owner's conversations. An agent is built afresh for each message."""

from dataclasses import replace

from agents.base import Action, AgentReply, Emotion, Tool
from agents.registry import REGISTRY
from inkreel.errors import Conflict, InvalidInput
from inkreel.providers.llm.model_ranking import LlmRole
from models.queries.books import find_book
from models.tables import Message
from models.tables.audit_log import AuditOutcome
from models.workspace import Workspace
from operations.access.audit_log import describe_act, recorded
from operations.agent_tools.registry import office_of
from operations.providers.context import provider_context_for
from operations.providers.language_models import model_for
from operations.providers.metering import Purpose
from operations.runs.llm import setting_for
from operations.runs.messages import OWNER, add_message, message_of, messages_in, turns_of
from operations.runs.runner import Runner

_LONGEST_MESSAGE = 8000


def conversation(workspace: Workspace, agent: str, scope: str = OWNER) -> list[Message]:
    """Return the oldest first."""
    with workspace.db.read() as session:
        return messages_in(session, REGISTRY.find(agent).name, scope)


def talk(
    workspace: Workspace,
    agent: str,
    text: str,
    *,
    scope: str = OWNER,
    book: str | None = None,
    runner: Runner | None = None,
) -> AgentReply:
    """`book` is the one that the owner has open. The message is kept even if no answer comes."""
    kind = REGISTRY.find(agent)
    if not (text := text.encode(errors="replace").decode().strip()) or len(text) > _LONGEST_MESSAGE:
        raise InvalidInput(f"A message needs 1 to {_LONGEST_MESSAGE:,} characters.")
    with workspace.db.write() as session:
        book_id = find_book(session, book).id if book else None
        memory = turns_of(messages_in(session, kind.name, scope))
        add_message(session, Message(agent=kind.name, scope=scope, role="user", text=text))
    setting = setting_for(workspace, LlmRole.LOGIC, book_id)
    context = provider_context_for(workspace, Purpose("chat", book_id))
    model = model_for(workspace, LlmRole.LOGIC, setting, context) if setting else None
    situation = f"The owner has the book `{book}` open." if book else ""
    office = office_of(workspace, agent, runner, book)
    tools = [_on_the_ledger(workspace, kind.name, tool) for tool in office.tools()]
    reply = kind(model, memory, tools).respond(text, situation)
    with workspace.db.write() as session:
        add_message(session, message_of(reply, scope))
    return reply


def proposals(workspace: Workspace, agent: str) -> list[Action]:
    """Return what waits for a yes. Whatever is said next lets it lapse."""
    last = conversation(workspace, agent)[-1:]
    return [Action(**action) for message in last for action in message.actions]


def consequences(workspace: Workspace, agent: str, action: Action) -> list[str]:
    """Say what agreeing would cost and make stale, as things stand now."""
    office = office_of(workspace, agent)
    present = office.renumbered(action)
    moved = (
        []
        if present == action
        else [f"That chapter is now chapter {present.arguments['chapter']}."]
    )
    return moved + office.consequences(present)


def agree(workspace: Workspace, runner: Runner | None, agent: str, action: Action) -> AgentReply:
    """Carry out a proposal, once."""
    name = REGISTRY.find(agent).name
    describe_act(f"agree to {action.name}", **_subject(action))
    with workspace.db.write() as session:
        last = messages_in(session, name, OWNER)[-1:]
        if not (last and (taken := [a for a in last[0].actions if Action(**a) == action])):
            raise Conflict(f"{name.title()} has no such proposal waiting. Ask again.")
        last[0].actions = rest = [other for other in last[0].actions if other not in taken]
    try:
        office = office_of(workspace, name, runner)
        present = office.renumbered(action)
        describe_act(**_subject(present))
        done = office.carry_out(present)
    except BaseException:
        with workspace.db.write() as session:
            if message := session.get(Message, last[0].id):
                message.actions = [*taken, *rest]
        raise
    reply = AgentReply(done, Emotion.SATISFIED, name, [Action(**other) for other in rest])
    with workspace.db.write() as session:
        add_message(session, message_of(reply, OWNER))
    return reply


def _on_the_ledger(workspace: Workspace, agent: str, tool: Tool) -> Tool:
    def use(**given: str) -> str | Action:
        with recorded(workspace, agent, "chat", tool.name) as entry:
            entry.take_arguments({name: _typed(text) for name, text in given.items() if text})
            result = tool.use(**given)
            if isinstance(result, Action):
                entry.take_arguments(_subject(result))
                entry.end(AuditOutcome.PROPOSED)
            return result

    return replace(tool, use=use)


def _typed(argument: str) -> int | str:
    return int(argument) if argument.isdecimal() and len(argument) < 10 else argument


def _subject(action: Action) -> dict[str, object]:
    return {name: value for name, value in action.arguments.items() if name != "chapter_id"}
