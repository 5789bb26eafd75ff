"""Times on the clock, put as the words that the word lists know: 6:45 a.m. is dawn."""

import re

from inkreel.scenes.analysis.lexicon import Lexicon

_TIME = re.compile(
    r"(?<![\w:.,])(?:(?P<of_twelve>1[0-2]|0?[1-9])(?:[:.][0-5]\d)?\s?(?P<half>[ap])(?:\.\s?m|m)\b"
    r"|(?P<of_day>0\d|1[3-9]|2[0-3]):[0-5]\d(?![\w:]))",
    re.IGNORECASE,
)
_BEGINS_AT = {5: "dawn", 7: "morning", 11: "noon", 14: "afternoon", 18: "dusk", 21: "night"}


def with_hours_named(text: str, lexicon: Lexicon) -> str:
    """A bare 6:45 could be either half of the day, and stays."""

    def name(time: re.Match[str]) -> str:
        if time["of_day"]:
            hour = int(time["of_day"])
        else:
            hour = int(time["of_twelve"]) % 12 + 12 * (time["half"].lower() == "p")
        begun = [name for start, name in _BEGINS_AT.items() if start <= hour]
        return lexicon.word_for("hour", begun[-1] if begun else "night")

    return _TIME.sub(name, text)
