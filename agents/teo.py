"""Teo, the owner's assistant. He alone tells the owner what the others have noticed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby

from agents.base import REFUSED, REFUSED_IN_CZECH, Action, Agent, AgentReply, AgentType, Emotion
from agents.teo_requests import OwnerRequest

_MAX_ALIKE = 5
_TOPICS = {
    "briefing": r"brief|morning|news|hlášení|novink|nového|ráno",
    "spending": r"spen[dt]|cost|money|utra[tc]|útrat|pen[íě]z|stál[oa]",
    "agenda": r"wait|gate|fail|running|status|ček|selha|běží|stav",
    "published": r"publish|zveřejn|publik|vyšl",
    "findings": r"contradict|finding|rozpor",
    "books": r"book|chapter|kni[hz]|kapitol",
}
# Each in English and in Czech.
_NOTHING_STARTED = ("I have started nothing.", "Nic jsem nespustil.")
_SHALL_I = ("Shall I?", "Mám to udělat?")
_HOW_TO_ORDER = ("If you want it done, say “{}”.", "Pokud to mám udělat, napište „{}“.")
_HOW_TO_AGREE = (
    "A yes is the proposal's button, or `inkreel agree teo`. Give the order again.",
    "Souhlas se dává tlačítkem u návrhu, nebo příkazem `inkreel agree teo`. Zadejte povel znovu.",
)
_WHAT_HE_KNOWS = (
    "With no language model I know a few things by heart. Ask for the briefing, what waits, what "
    "was spent, what is published, the contradictions or the books. Or say “produce BOOK 3”, "
    "“episode BOOK 3”, “lock BOOK 3”, “publish BOOK 3” or “retry 12”.",
    "Bez jazykového modelu umím pár věcí zpaměti. Zeptejte se na hlášení, co čeká, na útratu, co "
    "vyšlo, na rozpory nebo na knihy. Nebo napište „vyrob KNIHA 3“, „epizoda KNIHA 3“, "
    "„zamkni KNIHA 3“, „zveřejni KNIHA 3“ či „zopakuj 12“.",
)


@dataclass(frozen=True)
class BriefingItem:
    agent: str
    kind: str
    text: str


@dataclass(frozen=True)
class BriefingInputs:
    at: datetime
    """On the owner's clock."""
    waiting: list[str]
    failed: list[str]
    running: list[str]
    spent: str
    noticed: Sequence[BriefingItem]


class Teo(Agent):
    name = "teo"
    type = AgentType.ASSISTANT
    character = """\
You are Teo, the assistant of this studio's owner. You are calm, quick and practical: the news \
first, in few words, then the one thing that you would do next. You give figures exactly as your \
tools do. You start work only when the owner has asked for it, and say so when it costs money."""

    def brief(self, morning: BriefingInputs) -> AgentReply:
        """Code writes the briefing, so it costs nothing and no figure in it is invented."""
        at = morning.at
        part = "morning" if at.hour < 12 else "afternoon" if at.hour < 18 else "evening"
        greeting = f"Good {part}. It is {at:%A}, {at.day} {at:%B %Y, %H:%M}."
        noticed = _noticed(morning.noticed)
        said = [greeting, self.state_of(morning), morning.spent]
        said.append(noticed or "The others have nothing new.")
        emotion = Emotion.THINKING if morning.waiting or noticed else Emotion.SATISFIED
        return self.reply("\n\n".join(said), Emotion.CONCERNED if morning.failed else emotion)

    @staticmethod
    def state_of(morning: BriefingInputs) -> str:
        lists = {
            "Waiting for you": morning.waiting,
            "Failed": morning.failed,
            "At work": morning.running,
        }
        said = [_list(title, lines) for title, lines in lists.items() if lines]
        if not (morning.waiting or morning.failed):
            said.insert(0, "Nothing waits for you, and nothing has failed.")
        return "\n\n".join(said)

    def respond(self, message: str, situation: str = "") -> AgentReply:
        """Code says that nothing was started, since a model may leave it out or claim otherwise."""
        reply, request = super().respond(message, situation), OwnerRequest(message)
        if self.has_started_work or not (reply.actions or request.may_ask_for_work):
            return reply
        return replace(reply, message=f"{_NOTHING_STARTED[request.is_czech]}\n{reply.message}")

    def without_a_model(self, message: str) -> AgentReply:
        request = OwnerRequest(message)
        czech = request.is_czech
        if request.is_a_yes:
            return self.reply(_HOW_TO_AGREE[czech], Emotion.CONFUSED)
        if order := request.order:
            tool, book, number = order
            result = self.use(tool, book=book, chapter=number, run=number)
            if isinstance(result, Action):
                return self.reply(_SHALL_I[czech], Emotion.THINKING, [result])
            said = result.replace(REFUSED, REFUSED_IN_CZECH) if czech else result
            return self.reply(said, Emotion.NEUTRAL)
        tools = [tool for tool, words in _TOPICS.items() if re.search(words, message.lower())]
        # Any request for work has the words of these two topics.
        if (meant := request.order_meant) and set(tools) <= {"published", "books"}:
            return self.reply(_HOW_TO_ORDER[czech].format(meant), Emotion.THINKING)
        if tools:
            return self.reply(str(self.use(tools[0])), Emotion.NEUTRAL)
        return self.reply(_WHAT_HE_KNOWS[czech], Emotion.CONFUSED)


def _noticed(noticed: Sequence[BriefingItem]) -> str:
    said = []
    for agent, own in groupby(sorted(noticed, key=lambda n: n.agent), lambda n: n.agent):
        kinds: dict[str, list[str]] = {}
        for one in own:
            kinds.setdefault(one.kind, []).append(one.text)
        lines = []
        for texts in kinds.values():
            more = len(texts) - _MAX_ALIKE
            rest = f"And {more} more like these, which my office lists."
            lines += [*texts[:_MAX_ALIKE], rest] if more > 1 else texts
        said.append(_list("I noticed" if agent == Teo.name else f"{agent.title()} says", lines))
    return "\n\n".join(said)


def _list(title: str, lines: Sequence[str]) -> str:
    return "\n".join([f"{title}:", *(f"- {line}" for line in lines)])
