"""Spoken text as Piper needs it: in pieces of one breath, and respelt where espeak stumbles."""

import re
from collections.abc import Iterator

from inkreel.narration.spoken.rules import Match, Rule, rewrite

# The voices learnt from clips of up to ten seconds or so, and memory grows with the length.
MAX_BREATH_CHARACTERS = 200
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
_LETTERED = "plan|exhibit|vitamin|grade|letter|appendix|part|section|type|rank|class|tier|block"


def _spell_out(match: Match) -> str:
    letters = "-".join(match[1])
    return f"{letters}'s" if match[2] else letters


_RESPELLINGS: dict[str, list[Rule]] = {
    "en": [
        # Capitals that are left are initialisms, which espeak would try to say: IV, SOS, EMTs.
        (r"\b(?=[A-Z]{0,5}[AEIOU]|X)([A-Z]{2,6})(s?)\b", _spell_out),
        # The letter A would be the article: U-S-A, twelve-A, Plan A, from A to B.
        (r"(?<=[^\W_]-)A\b|\bA(?=-[A-Z]\b)|(?<=[a-z] )A(?= [a-z])", "eigh"),
        # And I would be the pronoun, which has no stress.
        (r"(?<=[^\W_]-)I\b|\bI(?=-(?:[A-Z]|eigh)\b)", "eye"),
        (rf"(?i:\b({_LETTERED})) A(?= )", r"\1 eigh"),
        # These would be "Roman six" and "Roman eleven", and the next ones spelt.
        (r"\bVi\b", "Vye"),
        (r"\bXi\b", "Shee"),
        (r"\b[Ss]+h+\b", "shush"),
        (r"\bhalfpenny\b", "haypnee"),
        (r"\b(?:[Hh]+m+|[Mm]m+)\b", "hmm"),
        (r"\b([BbGg])rr+\b", r"\1urr"),
    ],
    # A word whose only vowel is an L, such as "vlk", would be spelt without the syllabic mark.
    "cs": [(r"(?i)\b([^\W\daáeéěiíoóuúůyýlr]+l)([^\W\daáeéěiíoóuúůyý]+)\b", "\\1\u0329\\2")],
}


def split_into_breaths(text: str) -> Iterator[str]:
    """Cut text into sentences, and long sentences at the strongest break near their middle."""
    # After "Stop!" a word in lower case, as in "she cried", belongs to the same breath.
    ends = [end.end() for end in _SENTENCE_END.finditer(text) if not text[end.end()].islower()]
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        yield from _split_long(text[start:end].strip())


def respell(breath: str, language: str) -> str:
    # Piper would read what stands in double brackets as phonemes.
    return rewrite(re.sub(r"[\[\]]", " ", breath), _RESPELLINGS.get(language, []))


def _split_long(text: str) -> Iterator[str]:
    if len(text) <= MAX_BREATH_CHARACTERS:
        if re.search(r"\w", text):
            yield text
        return
    middle = len(text) / 2
    for pattern in _CUTS:
        positions = (match.end() for match in pattern.finditer(text))
        cut = min(positions, key=lambda position: abs(position - middle), default=0)
        if abs(cut - middle) < 0.32 * len(text):
            break
    first = text[:cut].strip()
    if first[-1].isalnum():
        first += ","  # keeps the voice from sounding finished
    yield from _split_long(first)
    yield from _split_long(text[cut:].strip())
