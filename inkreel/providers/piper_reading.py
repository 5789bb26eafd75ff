"""Spoken text as Piper needs it: in pieces of one breath, and respelt where espeak stumbles."""

import re
from collections.abc import Iterator

from inkreel.prose.spoken.rules import Rule, rewrite

# The voices learnt from clips of up to ten seconds or so, and memory grows with the length.
LONGEST_BREATH = 200
_SENTENCE_END = re.compile(r"(?<=[.!?]) +(?=\w)|(?<=[。！？])(?=\w)")
# From the most natural place for a cut to the last resort.
_CUTS = [
    re.compile(pattern)
    for pattern in (
        r"(?<=[.!?;:—]) ",
        r"(?<=,) |(?<=[，、；])",
        r" (?=(?:and|but|or|which|that|because|while|when|a|ale|nebo)\b)",
        r" ",
        r"(?<=.)",
    )
]
_RESPELLINGS: dict[str, list[Rule]] = {
    "en": [
        (r"\b(?:AKA|ETA|IV|WHO|YMCA)\b", lambda m: "-".join(m[0])),
        (r"(?i:\b(?:plan|exhibit|vitamin|grade|letter|appendix|part|section)) A(?= )", r"\g<0>-"),
        # These would be "Roman six" and "Roman eleven", and the next ones spelt.
        (r"\bVi\b", "Vye"),
        (r"\bXi\b", "Shee"),
        (r"\b[Ss]+h+\b", "shush"),
        (r"\b(?:[Hh]+m+|[Mm]m+)\b", "hmm"),
        (r"\b([BbGg])rr+\b", r"\1urr"),
    ],
    # A word whose only vowel is an L, such as "vlk", would be spelt without the syllabic mark.
    "cs": [(r"(?i)\b([^\W\daáeéěiíoóuúůyýlr]+l)([^\W\daáeéěiíoóuúůyý]+)\b", "\\1\u0329\\2")],
}


def breaths(text: str) -> Iterator[str]:
    """Cut text into sentences, and long sentences at the strongest break near their middle."""
    # After "Stop!" a word in lower case, as in "she cried", belongs to the same breath.
    ends = [end.end() for end in _SENTENCE_END.finditer(text) if not text[end.end()].islower()]
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        yield from _halved(text[start:end].strip())


def respelt(breath: str, language: str) -> str:
    # Piper would read what stands in double brackets as phonemes.
    return rewrite(re.sub(r"[\[\]]", " ", breath), _RESPELLINGS.get(language, []))


def _halved(text: str) -> Iterator[str]:
    if len(text) <= LONGEST_BREATH:
        if re.search(r"\w", text):
            yield text
        return
    middle = len(text) / 2
    for pattern in _CUTS:
        places = (found.end() for found in pattern.finditer(text))
        cut = min(places, key=lambda place: abs(place - middle), default=0)
        if abs(cut - middle) < 0.32 * len(text):
            break
    first = text[:cut].strip()
    # The comma keeps the voice from sounding finished.
    yield from _halved(first + "," * first[-1].isalnum())
    yield from _halved(text[cut:].strip())
