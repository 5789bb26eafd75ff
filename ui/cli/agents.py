"""`chat`, `agree`, `observe` and `briefing`, and `mcp` for outside assistants."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from inkreel.assets import key_of
from inkreel.errors import InkreelError, NotFound
from inkreel.text.quantities import counted
from ui.cli.common import inform, open_workspace, show
from ui.cli.options import AsJson

if TYPE_CHECKING:
    from agents.base import Action, AgentReply

AgentName = Annotated[str, typer.Argument(metavar="AGENT", help="arthur, teo, vega or dash.")]


def chat(
    agent: AgentName,
    message: str,
    book: Annotated[str | None, typer.Option(metavar="SLUG", help="The book in question.")] = None,
    as_json: AsJson = False,
) -> None:
    """Say something to an agent, who remembers the last twenty messages."""
    from operations.agent_tools.conversations import talk
    from ui.cli.progress import watched_runner

    workspace = open_workspace()
    with watched_runner(workspace) as runner:
        reply = talk(workspace, agent, message, book=book, runner=runner)
    _show_reply(reply, as_json)


def agree(
    agent: AgentName,
    number: Annotated[int, typer.Argument(min=1, help="Which proposal, if there are more.")] = 1,
    key: Annotated[
        str | None, typer.Option(help="As printed with it, so that no later one is taken for it.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Say yes to what an agent has just proposed."""
    from operations.agent_tools import conversations
    from ui.cli.progress import watched_runner

    workspace = open_workspace()
    waiting = conversations.proposals(workspace, agent)
    if key is not None:
        waiting = [action for action in waiting if _key_of(action) == key]
    if key is not None and not waiting:
        raise NotFound(f"{agent.title()} has no such proposal waiting any more. Ask again.")
    if number > len(waiting):
        raise NotFound(f"{agent.title()} has {counted(len(waiting), 'proposal')} waiting.")
    with watched_runner(workspace) as runner:
        reply = conversations.agree(workspace, runner, agent, waiting[number - 1])
    _show_reply(reply, as_json)


def observe(agent: AgentName, as_json: AsJson = False) -> None:
    """Have Arthur, Vega or Dash make a round now. Teo tells what they find."""
    from operations.agent_tools import rounds

    notifications = rounds.observe(open_workspace(), agent)
    result = [
        news.model_dump(include={"id", "agent", "text", "created_at"}) for news in notifications
    ]
    lines = [news.text for news in notifications] or ["Nothing new."]
    show({"agent": agent.strip().lower(), "notifications": result}, as_json, *lines)


def briefing(as_json: AsJson = False) -> None:
    """Teo's briefing: what waits, what failed, what was spent, and each piece of news once."""
    from operations.agent_tools.briefing import give_briefing

    report = give_briefing(open_workspace())
    show(report, as_json, report.message)


def _key_of(action: Action) -> str:
    return key_of(action.name, action.arguments)[:6]


def _show_reply(reply: AgentReply, as_json: bool) -> None:
    from operations.agent_tools.conversations import consequences

    show(reply, as_json, f"({reply.emotion}) {reply.message}")
    for action in reply.actions:
        try:
            lines = consequences(open_workspace(), reply.agent, action)
        except InkreelError as error:  # what was just agreed to may have made it impossible
            lines = [str(error)]
        more = [sentence for sentence in lines if sentence not in action.label]
        command = f"inkreel agree {reply.agent} --key {_key_of(action)}"
        inform(" ".join([f"Proposed: {action.label.rstrip('.')}.", *more, f"To agree: {command}"]))


def mcp() -> None:
    """Offer the workspace to an assistant: MCP on standard input and output."""
    from ui.mcp.server import build_server

    with suppress(KeyboardInterrupt):
        build_server().run("stdio")
