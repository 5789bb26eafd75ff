"""The base class of an agent's tools, and how a proposal names its chapter."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from agents.base import Action, Tool
from inkreel.errors import Conflict, InvalidInput
from models.queries.books import ChapterRef
from models.tables import Chapter
from models.workspace import Workspace
from operations.books.chapters import get_chapter
from operations.runs.runner import Runner


@dataclass(frozen=True)
class AgentTools:
    """An agent's tools, and the work that they propose. Built for one request."""

    workspace: Workspace
    runner: Runner | None = None
    """None where no work can be started."""
    open_book: str | None = None

    def tools(self) -> list[Tool]:
        return []

    def observations(self) -> object:
        """Return what the agent's `observe` is given on a round."""
        raise InvalidInput("That agent makes no rounds. Arthur, Vega and Dash do.")

    def renumbered(self, action: Action) -> Action:
        """Give a proposal its chapter's present number, or refuse it if the text has changed."""
        if not action.arguments.get("chapter"):
            return action
        chapter = get_chapter(self.workspace, action.arguments["book"], chapter_ref(action))
        return replace(action, arguments={**action.arguments, "chapter": chapter.number})

    def consequences(self, action: Action) -> list[str]:
        """Return sentences on what an action would cost and make stale."""
        return []

    def carry_out(self, action: Action) -> str:
        """Do what the agent proposed and the owner has agreed to, and say what was done."""
        raise InvalidInput(f"That agent cannot {action.name}.")


def chapter_arguments(
    slug: str, chapter: Chapter, text: Literal["working", "locked"] | None = None
) -> dict[str, Any]:
    """Return a proposal's arguments for a chapter, with the version that the work is about."""
    arguments = {"book": slug, "chapter": chapter.number, "chapter_id": chapter.id}
    if text == "locked" and chapter.locked_version:
        arguments["locked_version"] = chapter.locked_version
    elif text:  # a proposal to lock it may come first
        arguments["version"] = chapter.version
    return arguments


def chapter_ref(action: Action) -> ChapterRef:
    args = action.arguments
    if "chapter_id" not in args:
        raise Conflict("That proposal may mean another chapter by now. Ask again.")
    return ChapterRef(args["chapter_id"], args.get("version"), args.get("locked_version"))


def parse_number(text: str, what: str = "a chapter's number") -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise InvalidInput(f"{text!r} is not {what}.")
    return int(text)
