"""The owner's conversations with the agents, and agreeing to what they propose."""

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
from operations.agent_tools.arthur import ArthurTools
from operations.agent_tools.base import AgentTools
from operations.agent_tools.dash import DashTools
from operations.agent_tools.teo import TeoTools
from operations.agent_tools.vega import VegaTools
from operations.messaging.messages import OWNER, add_message, message_of, messages_in, turns_of
from operations.providers.context import provider_context_for
from operations.providers.language_models import model_for
from operations.providers.metering import Purpose
from operations.runs.llm import llm_setting_for
from operations.runs.runner import Runner

_MAX_CHARACTERS = 8000
_TOOLS = {"arthur": ArthurTools, "teo": TeoTools, "vega": VegaTools, "dash": DashTools}


def conversation(workspace: Workspace, agent: str) -> list[Message]:
    """Return the messages, the oldest first."""
    with workspace.db.read() as session:
        return messages_in(session, REGISTRY.find(agent).name, OWNER)


def talk(
    workspace: Workspace,
    agent: str,
    text: str,
    *,
    book: str | None = None,
    runner: Runner | None = None,
) -> AgentReply:
    """Return the agent's reply. `book` is the open one. The message is stored in any case."""
    agent_class = REGISTRY.find(agent)
    text = text.encode(errors="replace").decode().strip()
    if not 0 < len(text) <= _MAX_CHARACTERS:
        raise InvalidInput(f"A message needs 1 to {_MAX_CHARACTERS:,} characters.")
    with workspace.db.write() as session:
        book_id = find_book(session, book).id if book else None
        memory = turns_of(messages_in(session, agent_class.name, OWNER))
        add_message(session, Message(agent=agent_class.name, scope=OWNER, role="user", text=text))
    setting = llm_setting_for(workspace, LlmRole.LOGIC, book_id)
    context = provider_context_for(workspace, Purpose("chat", book_id))
    model = model_for(workspace, LlmRole.LOGIC, setting, context) if setting else None
    situation = f"The owner has the book `{book}` open." if book else ""
    agent_tools = tools_for(workspace, agent, runner, book)
    tools = [_audited(workspace, agent_class.name, tool) for tool in agent_tools.tools()]
    reply = agent_class(model, memory, tools).respond(text, situation)
    with workspace.db.write() as session:
        add_message(session, message_of(reply, OWNER))
    return reply


def proposals(workspace: Workspace, agent: str) -> list[Action]:
    """Return the actions that wait for a yes. They lapse with the next message."""
    last = conversation(workspace, agent)[-1:]
    return [Action(**action) for message in last for action in message.actions]


def consequences(workspace: Workspace, agent: str, action: Action) -> list[str]:
    """Say what agreeing would cost and make stale, as things stand now."""
    agent_tools = tools_for(workspace, agent)
    current = agent_tools.renumbered(action)
    lines = agent_tools.consequences(current)
    if current != action:
        lines.insert(0, f"That chapter is now chapter {current.arguments['chapter']}.")
    return lines


def agree(workspace: Workspace, runner: Runner | None, agent: str, action: Action) -> AgentReply:
    """Carry out a proposal, once."""
    name = REGISTRY.find(agent).name
    describe_act(f"agree to {action.name}", **_audit_arguments(action))
    with workspace.db.write() as session:
        last = messages_in(session, name, OWNER)[-1:]
        taken = [a for message in last for a in message.actions if Action(**a) == action]
        if not taken:
            raise Conflict(f"{name.title()} has no such proposal waiting. Ask again.")
        last[0].actions = rest = [other for other in last[0].actions if other not in taken]
    try:
        agent_tools = tools_for(workspace, name, runner)
        current = agent_tools.renumbered(action)
        describe_act(**_audit_arguments(current))
        done = agent_tools.carry_out(current)
    except BaseException:
        with workspace.db.write() as session:
            if message := session.get(Message, last[0].id):
                message.actions = [*taken, *rest]
        raise
    reply = AgentReply(done, Emotion.SATISFIED, name, [Action(**other) for other in rest])
    with workspace.db.write() as session:
        add_message(session, message_of(reply, OWNER))
    return reply


def _audited(workspace: Workspace, agent: str, tool: Tool) -> Tool:
    def use(**given: str) -> str | Action:
        with recorded(workspace, agent, "chat", tool.name) as entry:
            numbers = {n: int(t) for n, t in given.items() if t.isdecimal() and len(t) < 10}
            entry.take_arguments({name: text for name, text in given.items() if text} | numbers)
            result = tool.use(**given)
            if isinstance(result, Action):
                entry.take_arguments(_audit_arguments(result))
                entry.end(AuditOutcome.PROPOSED)
            return result

    return replace(tool, use=use)


def _audit_arguments(action: Action) -> dict[str, object]:
    return {name: value for name, value in action.arguments.items() if name != "chapter_id"}


def tools_for(
    workspace: Workspace, agent: str, runner: Runner | None = None, open_book: str | None = None
) -> AgentTools:
    return _TOOLS[REGISTRY.find(agent).name](workspace, runner, open_book)
