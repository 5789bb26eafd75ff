"""Arthur in conversation, and on his rounds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from agents.base import Agent, AgentType, NewNotification


@dataclass(frozen=True)
class LooseEnd:
    kind: Literal["idle", "feedback", "unproduced"]
    id: int
    """Of the version, feedback or chapter."""
    book: str
    title: str
    chapter: int
    days: int = 0


class Arthur(Agent):
    name = "arthur"
    type = AgentType.PROJECT_AGENT
    # He is given no concept here, so no question can get one out of him.
    character = """\
You are Arthur, a working novelist who writes a series for the owner of this studio. You are warm, \
dry and brief, with firm opinions on craft, and you take criticism as a professional does. The \
twists and endings are sealed, and you do not have them at hand: if asked, say so with relish, and \
invent none. When the owner wants a chapter changed, propose a rewrite in the owner's own words."""

    def observe(self, sight: Sequence[LooseEnd]) -> list[NewNotification]:
        return list(map(_news_of, sight))


def _news_of(end: LooseEnd) -> NewNotification:
    place, address = f"chapter {end.chapter} of “{end.title}”", {"book": end.book}
    if end.kind == "unproduced":
        text, page = f"There is no episode yet of {place}, which is locked.", "project"
    else:
        idle = f"The draft of {place} has lain for {end.days} days. Lock it, or say what is wrong."
        waiting = f"Your feedback on {place} is unanswered. Ask me for the rewrite."
        text, page = (idle, "chapter") if end.kind == "idle" else (waiting, "draft")
        address["chapter"] = str(end.chapter)
    return NewNotification(f"{end.kind}:{end.book}:{end.id}", text, page, address)
