"""Teo, the owner's assistant. His briefing is the only place where notifications are told."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from agents.base import Action, Agent, AgentReply, AgentType, Emotion, translate_refusal
from agents.teo_commands import OwnerRequest
from inkreel.remedies import join_message

_MAX_ITEMS_OF_A_KIND = 5
_PARTS_OF_DAY = ("morning", "morning", "afternoon", "evening")  # six hours each
_TOPICS = {
    "briefing": r"brief|morning|news|hlášení|novink|nového|ráno",
    "spending": r"spen[dt]|cost|money|utra[tc]|útrat|pen[íě]z|stál[oa]",
    "agenda": r"wait|gate|fail|running|status|ček|selha|běží|stav",
    "published": r"publish|zveřejn|publik|vyšl",
    "findings": r"contradict|finding|rozpor",
    "books": r"book|chapter|kni[hz]|kapitol",
}
_NOTHING_STARTED = {"en": "I have started nothing.", "cs": "Nic jsem nespustil."}
_CONFIRM = {"en": "Shall I?", "cs": "Mám to udělat?"}
_SUGGESTION = {"en": "If you want it done, say “{}”.", "cs": "Pokud to mám udělat, napište „{}“."}
_HOW_TO_AGREE = {
    "en": "A yes is the proposal's button, or `inkreel agree teo`. Give the order again.",
    "cs": "Souhlas se dává tlačítkem u návrhu, nebo příkazem `inkreel agree teo`. "
    "Zadejte povel znovu.",
}
_HELP = {
    "en": "With no language model I know a few things by heart. Ask for the briefing, what waits, "
    "what was spent, what is published, the contradictions or the books. Or say “produce BOOK 3”, "
    "“episode BOOK 3”, “lock BOOK 3”, “publish BOOK 3” or “retry 12”.",
    "cs": "Bez jazykového modelu umím pár věcí zpaměti. Zeptejte se na hlášení, co čeká, na "
    "útratu, co vyšlo, na rozpory nebo na knihy. Nebo napište „vyrob KNIHA 3“, „epizoda KNIHA 3“, "
    "„zamkni KNIHA 3“, „zveřejni KNIHA 3“ či „zopakuj 12“.",
}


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
    notifications: Sequence[BriefingItem] = ()


class Teo(Agent):
    name = "teo"
    type = AgentType.ASSISTANT
    character = """\
You are Teo, the assistant of this studio's owner. You are calm, quick and practical: the news \
first, in few words, then the one thing that you would do next. You give figures exactly as your \
tools do. You start work only when the owner has asked for it, and say so when it costs money."""

    def brief(self, inputs: BriefingInputs) -> AgentReply:
        """Write the briefing without a model, so that it is free and no figure is invented."""
        at, news = inputs.at, _format_items(inputs.notifications)
        greeting = f"Good {_PARTS_OF_DAY[at.hour // 6]}. It is {at:%A}, {at.day} {at:%B %Y, %H:%M}."
        parts = [greeting, self.agenda(inputs), inputs.spent]
        parts.append(news or "The others have nothing new.")
        emotion = Emotion.THINKING if inputs.waiting or news else Emotion.SATISFIED
        message = join_message(*parts, separator="\n\n")
        return self.reply(message, Emotion.CONCERNED if inputs.failed else emotion)

    @staticmethod
    def agenda(inputs: BriefingInputs) -> str:
        runs = {"Waiting for you": inputs.waiting, "Failed": inputs.failed}
        runs["At work"] = inputs.running
        parts = [_titled_list(title, lines) for title, lines in runs.items() if lines]
        if not (inputs.waiting or inputs.failed):
            parts.insert(0, "Nothing waits for you, and nothing has failed.")
        return join_message(*parts, separator="\n\n")

    def respond(self, message: str, situation: str = "") -> AgentReply:
        """Reply, and say so if no work was started: a model may omit that or claim otherwise."""
        reply, request = super().respond(message, situation), OwnerRequest(message)
        if self.has_started_work or not (reply.actions or request.may_ask_for_work):
            return reply
        message = join_message(_NOTHING_STARTED[request.language], reply.message, separator="\n")
        return replace(reply, message=message)

    def without_a_model(self, message: str) -> AgentReply:
        request = OwnerRequest(message)
        language = request.language
        if request.is_a_yes:
            return self.reply(_HOW_TO_AGREE[language], Emotion.CONFUSED)
        if request.command:
            tool, book, number = request.command
            result = self.use(tool, book=book, chapter=number, run=number)
            if isinstance(result, Action):
                return self.reply(_CONFIRM[language], Emotion.THINKING, [result])
            return self.reply(translate_refusal(result, language), Emotion.NEUTRAL)
        tools = [tool for tool, words in _TOPICS.items() if re.search(words, message.lower())]
        # Any request for work has the words of these two topics.
        if (suggested := request.suggested_command) and set(tools) <= {"published", "books"}:
            return self.reply(_SUGGESTION[language].format(suggested), Emotion.THINKING)
        if tools:
            return self.reply(str(self.use(tools[0])), Emotion.NEUTRAL)
        return self.reply(_HELP[language], Emotion.CONFUSED)


def _format_items(items: Sequence[BriefingItem]) -> str:
    """List the items by agent, and cut a long series of one kind short."""
    parts = []
    for agent in sorted({item.agent for item in items}):
        by_kind: dict[str, list[str]] = {}
        for item in items:
            if item.agent == agent:
                by_kind.setdefault(item.kind, []).append(item.text)
        lines = []
        for texts in by_kind.values():
            more = len(texts) - _MAX_ITEMS_OF_A_KIND
            rest = f"And {more} more like these, which my office lists."
            lines += [*texts[:_MAX_ITEMS_OF_A_KIND], rest] if more > 1 else texts
        title = "I noticed" if agent == Teo.name else f"{agent.title()} says"
        parts.append(_titled_list(title, lines))
    return join_message(*parts, separator="\n\n")


def _titled_list(title: str, lines: Sequence[str]) -> str:
    return join_message(f"{title}:", *lines, separator="\n- ")
