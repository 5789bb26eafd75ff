"""Sentence ends among timed words, which come without their language."""

import re

_CLOSING_MARK = re.compile(r"[.!?…]\W*$")
_BEFORE_A_NAME = re.compile(
    r"\W*(?:Mrs?|Ms|Dr|St|Prof|Capt|Col|Rev|Ing|Mgr|MUDr|sv|tzv|např|(?!I\.)[A-ZČŘŠŽ])\. "
)


def ends_a_sentence(word: str, following: str) -> bool:
    goes_on = re.sub(r"^\W+", "", following)[:1].islower() or _BEFORE_A_NAME.fullmatch(word)
    return bool(_CLOSING_MARK.search(word)) and not goes_on
