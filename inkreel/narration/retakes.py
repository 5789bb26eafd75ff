"""Working out where a recording is cut, so that some sentences can be narrated again."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby

from inkreel.assets import AssetStore
from inkreel.narration.pieces import Piece
from inkreel.narration.proof.sound_checks import quietest_moment
from inkreel.narration.synthesis import Patch, SpeechLine, sound_of

_TIMING_SLACK_SECONDS = 0.15


def patches_for(
    sentences: Collection[int],
    lines: Sequence[SpeechLine],
    pieces: Sequence[Piece],
    times: Mapping[int, tuple[float, float]],
    store: AssetStore,
    *,
    take: int,
) -> Iterator[Patch]:
    """Yield a patch for each run of those sentences within a line. `pieces` are the lines'."""

    def cut_before(sentence: int, line: SpeechLine, piece: Piece) -> float | None:
        if sentence in (line.sentences.start, line.sentences.stop):
            return None
        audio, begins = sound_of(line, store)
        # A "sentence" without a letter, such as a row of dots, has no time.
        ended = max((end for n, (_, end) in times.items() if n < sentence), default=piece.start)
        opens = min((start for n, (start, _) in times.items() if n >= sentence), default=piece.end)
        early, late = ended - _TIMING_SLACK_SECONDS, opens + _TIMING_SLACK_SECONDS
        return round(begins + quietest_moment(audio, early - piece.start, late - piece.start), 3)

    for line, piece in zip(lines, pieces, strict=True):
        for is_wanted, run in groupby(line.sentences, sentences.__contains__):
            if is_wanted:
                numbers = list(run)
                first, last = numbers[0], numbers[-1]
                cut = cut_before(first, line, piece), cut_before(last + 1, line, piece)
                within = first - line.opening, last - line.opening
                yield Patch(line.request, line.key, *within, *cut, take)
