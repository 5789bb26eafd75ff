"""A sentence that goes wrong in narration."""

from functools import cache

import soxr

from inkreel.narration.proof.findings import Flag, FlagKind
from inkreel.providers.registry import narrator_for
from tests.support.services.gemini_server import RATE
from tests.support.story import MANUSCRIPT

LONGER = MANUSCRIPT.replace(
    "Rain fell on the pines.",
    "Rain fell on the trees and ran down the back of her neck. She did not stop walking.",
)
RAIN = "Rain fell on the trees and ran down the back of her neck."


@cache
def piper(text):
    narrator = narrator_for("piper")
    audio = narrator.speak(
        narrator.prepare(text, voice="en_US-ljspeech-medium", language="en", brief="")
    )
    return soxr.resample(audio.samples, audio.rate, RATE)


def careless(text):
    """Leave words out of the sentence about the rain, unless it is asked for alone."""
    return piper(text if text == RAIN else text.replace(" and ran down the back", ""))


def always_flagging(audio, pieces, text, *rest):
    """Flag the sentence about the rain, however often it is narrated."""
    if RAIN not in text:
        return [], pieces
    number = text[: text.index(RAIN)].count(".") + 1
    return [Flag(FlagKind.DROPPED, 3.2, 3.4, number, number, "ran down the back")], pieces
