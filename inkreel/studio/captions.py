"""Captions timed to the voice: cues of at most two lines, broken where a reader expects."""

import html
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from inkreel.studio.pieces import Piece, Word

LINE_CHARACTERS = 42

_LINGER_SECONDS = 0.4
_LEAST_SECONDS = 1.0
_OPENS_A_CLAUSE = re.compile(
    r"(and|but|or|that|which|who|when|while|because|as|if|so|for|with|to|in|on|at|from|before"
    r"|after|a|ale|nebo|že|když|kter\w+|aby|protože|jako|na|do|v|s|z|k) "
)
_NEEDS_THE_NEXT = re.compile(
    r"(the|a|an|of|to|in|his|her|their|my|your|its|mr\.?|mrs\.?|dr\.?|[ksvzoui]|na|do|pan) ",
    re.IGNORECASE,
)
# SubRip has no escapes. A word joiner is invisible, and stops a player from seeing markup.
_LOOKS_LIKE_MARKUP = re.compile(r"<(?=[/\w])|\{(?=\\)|--(?=>)")


@dataclass(frozen=True)
class Cue:
    start: float
    end: float
    lines: tuple[str, ...]


def make_cues(recordings: Iterable[tuple[float, Sequence[Piece]]]) -> list[Cue]:
    """Caption recordings, each given with its start in the video."""
    cues = [
        Cue(offset + group[0].start, offset + group[-1].end, lines)
        for offset, pieces in recordings
        for piece in pieces
        for group, lines in _group([part for word in piece.words for part in _fitted(word)])
    ]
    limits = [cue.start for cue in cues[1:]] + [math.inf]
    return [
        Cue(c.start, min(max(c.end + _LINGER_SECONDS, c.start + _LEAST_SECONDS), limit), c.lines)
        for c, limit in zip(cues, limits, strict=False)
    ]


def as_srt(cues: Sequence[Cue]) -> str:
    return "".join(
        f"{number}\n{_times(cue, ',')}\n" + "\n".join(cue.lines) + "\n\n"
        for number, cue in enumerate(cues, 1)
    )


def as_vtt(cues: Sequence[Cue]) -> str:
    return "WEBVTT\n\n" + "".join(
        f"{_times(cue, '.')}\n" + html.escape("\n".join(cue.lines), quote=False) + "\n\n"
        for cue in cues
    )


def _fitted(word: Word) -> Iterator[Word]:
    """Yield the word, or parts of it if it is longer than a line."""
    text = _LOOKS_LIKE_MARKUP.sub("\\g<0>\u2060", word.text)
    fitting = (
        rf".{{1,{LINE_CHARACTERS}}} ?$|.{{1,{LINE_CHARACTERS - 1}}}[\W_]|.{{{LINE_CHARACTERS}}}"
    )
    pace = (word.end - word.start) / len(text)
    for part in re.finditer(fitting, text):
        yield Word(part[0], word.start + part.start() * pace, word.start + part.end() * pace)


def _group(words: list[Word]) -> list[tuple[list[Word], tuple[str, ...]]]:
    """Divide words into the cues whose breaks cost least in all."""
    best: list[tuple[float, int, tuple[str, ...]]] = [(0, 0, ())]
    for end in range(1, len(words) + 1):
        options = []
        for start in range(end - 1, -1, -1):
            if not (laid_out := _lay_out(words[start:end])):
                break
            cost, lines = laid_out
            seconds = words[end - 1].end - words[start].start
            cost += 1 + 2 * max(1.3 - seconds, 0) + max(seconds - 6.5, 0)
            cost += 2 * _cost_of_break(words, end)
            options.append((best[start][0] + cost, start, lines))
        best.append(min(options))
    groups, end = [], len(words)
    while end:
        _, start, lines = best[end]
        groups.append((words[start:end], lines))
        end = start
    return groups[::-1]


def _lay_out(words: list[Word]) -> tuple[float, tuple[str, ...]] | None:
    if len(whole := _line(words)) <= LINE_CHARACTERS:
        return 0, (whole,)
    options = []
    for split in range(1, len(words)):
        upper, lower = _line(words[:split]), _line(words[split:])
        if max(len(upper), len(lower)) <= LINE_CHARACTERS:
            lopsided = abs(len(upper) - len(lower)) / LINE_CHARACTERS
            holds_a_sentence_end = any(_cost_of_break(words, n) == 0 for n in range(1, len(words)))
            cost = 0.4 * _cost_of_break(words, split) + lopsided + holds_a_sentence_end
            options.append((cost, (upper, lower)))
    return min(options, default=None)


def _cost_of_break(words: list[Word], before: int) -> float:
    if before == len(words):
        return 0
    last = words[before - 1].text
    if _NEEDS_THE_NEXT.fullmatch(last):
        return 2.5
    if re.search(r"[.!?…]\W*$", last) and not words[before].text[:1].islower():
        return 0
    if re.search(r"[,;:—–!?)]\W*$", last):
        return 0.2
    return 0.8 if _OPENS_A_CLAUSE.fullmatch(words[before].text) else 1.4


def _line(words: list[Word]) -> str:
    return "".join(word.text for word in words).strip()


def _times(cue: Cue, decimal_mark: str) -> str:
    def stamp(seconds: float) -> str:
        whole, milliseconds = divmod(round(seconds * 1000), 1000)
        clock = f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}"
        return f"{clock}{decimal_mark}{milliseconds:03}"

    return f"{stamp(cue.start)} --> {stamp(cue.end)}"
