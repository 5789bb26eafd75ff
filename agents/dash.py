"""Dash, the agent who watches the markets."""

import re

from agents.base import (
    REFUSED,
    Action,
    Agent,
    AgentReply,
    AgentType,
    Emotion,
    NewNotification,
    translate_refusal,
)
from inkreel.markets.board import Board
from inkreel.markets.messages import MarketFormatter
from inkreel.markets.quotes import QuoteStatus

_ALERT_KIND_SYNONYMS = {
    "nad": "above",
    "over": "above",
    "pod": "below",
    "under": "below",
    "pohyb": "move",
}
# A command is the whole message, so that a remark never changes the watchlist.
_COMMANDS = {
    "watch": r"(?:watch|sleduj|přidej|pridej) (?P<symbol>\S+)",
    "unwatch": r"(?:unwatch|drop|stop watching|nesleduj|odeber) (?P<symbol>\S+)",
    "unalert": r"(?:remove alert|zruš hlídku|zrus hlidku) (?P<number>\d+)",
    "alert": r"(?:alert|hlídej|hlidej|upozorni na) (?P<symbol>\S+) "
    r"(?P<kind>above|below|move|over|under|nad|pod|pohyb)(?: o| of)? (?P<threshold>[\d\s.,]+%?)",
    "find": r"(?:find|najdi) (?P<name>.+)",
}
_ABOUT_THE_STUDIO = re.compile(
    r"\b(words|episodes?|spen[dt]\w*|slov[a]?|epizod\w*|[uú]trat\w*|studi\w+)\b", re.IGNORECASE
)
_CZECH = re.compile(
    r"\b(ahoj|co|jak|je|jsou|kolik|kurzy?|trhy?|akcie|stav|ceny|sleduj|nesleduj|odeber|najdi|"
    r"pridej|hlidej|hlidku|upozorni|slova|epizody)\b",
    re.IGNORECASE,
)
_ENGLISH = re.compile(r"\b(how|what|is|the|watch|alert|find|drop|unwatch)\b", re.IGNORECASE)
_ENGLISH_HINT = (
    "Without a language model I take short orders: “watch CEZ.PR”, “alert CEZ.PR above 1300”, "
    "“alert CEZ.PR move 3%”, “remove alert 1”, “drop CEZ.PR”, “find Kofola”, “spending”."
)
_CZECH_HINT = (
    "Bez jazykového modelu rozumím krátkým povelům: „sleduj CEZ.PR“, „hlídej CEZ.PR nad 1300“, "
    "„hlídej CEZ.PR pohyb 3 %“, „zruš hlídku 1“, „odeber CEZ.PR“, „najdi Kofola“, „útrata“."
)


class Dash(Agent):
    name = "dash"
    type = AgentType.PROJECT_AGENT
    character = """\
You are Dash, who watches the markets and keeps the studio's figures for its owner. You learned \
your trade on a noisy exchange floor and still talk like it: quick, cheerful, number first, no \
sentence longer than it must be. A big move excites you and a flat day amuses you. You are a \
stickler for one thing: a price comes with its currency and its time, and a stale quote or a dead \
source is named before any number. You take every figure from a tool, never from memory. You \
report and do not foretell: asked what to buy or where a price is going, you say that you only \
read the tape, and offer an alert."""

    def observe(self, board: Board) -> list[NewNotification]:
        news = [_notification(event.key, event.symbol, event.text) for event in board.unfiled]
        formatter = MarketFormatter(board.at.tzinfo)
        for line in board.lines:
            quote = line.quote
            # A holiday or a thin share goes quiet for hours or days, which only the page shows.
            is_unanswered = line.standing is QuoteStatus.UNANSWERED and not board.outage
            if (is_unanswered or line.standing is QuoteStatus.STALE) and quote.is_frozen(board.at):
                since = formatter.moment(quote.quoted_at)
                text = f"{quote.symbol} has had no new price since {since}."
                text += " Its alerts cannot fire until it has."
                key = f"frozen:{quote.symbol}:{quote.quoted_at:%Y%m%dT%H%M%S}"
                news.append(_notification(key, quote.symbol, text))
        return news

    def without_a_model(self, message: str) -> AgentReply:
        if "watchlist" not in self.tools:
            return super().without_a_model(message)
        message = " ".join(message.split()).rstrip(".!")
        czech = _is_czech(message)
        language = "cs" if czech else ""
        for tool, pattern in _COMMANDS.items():
            if command := re.fullmatch(pattern, message, re.IGNORECASE):
                return self._run_command(tool, command.groupdict(), language)
        if _ABOUT_THE_STUDIO.search(message):
            return self.reply(str(self.use("studio", language=language)), Emotion.SATISFIED)
        board = str(self.use("watchlist", language=language))
        formatter = MarketFormatter(None, czech)
        warnings = [formatter.standing(status) for status in QuoteStatus if not status.is_current]
        is_doubtful = any(f", {warning}," in board for warning in warnings)
        hint = _CZECH_HINT if czech else _ENGLISH_HINT
        if not any(hint in turn.text for turn in self.memory):
            board += f"\n{hint}"
        return self.reply(board, Emotion.CONCERNED if is_doubtful else Emotion.HAPPY)

    def _run_command(self, tool: str, arguments: dict[str, str], language: str) -> AgentReply:
        if kind := arguments.get("kind", "").lower():
            arguments["kind"] = _ALERT_KIND_SYNONYMS.get(kind, kind)
        result = self.use(tool, language=language, **arguments)
        if isinstance(result, Action):
            question = "Stačí potvrdit." if language else "Say the word and it is gone."
            return self.reply(question, Emotion.THINKING, [result])
        if result.startswith(REFUSED):
            return self.reply(translate_refusal(result, language), Emotion.CONFUSED)
        if language and tool != "find":
            result = f"Hotovo.\n{self.use('watchlist', language=language)}"
        return self.reply(result, Emotion.SATISFIED)


def _is_czech(message: str) -> bool:
    """Judge by words, and only then by accents, since an English question may name ČEZ."""
    czech, english = len(_CZECH.findall(message)), len(_ENGLISH.findall(message))
    return czech > english or (not english and bool(re.search("[áčďéěíňřšťúůýž]", message.lower())))


def _notification(key: str, symbol: str, text: str) -> NewNotification:
    return NewNotification(key, text, "dashboard", {"symbol": symbol} if symbol else {})
