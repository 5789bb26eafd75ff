"""A short: under a minute of one scene, upright, with its captions burned in."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

from inkreel import files
from inkreel.assets import AssetStore, key_of
from inkreel.errors import InvalidInput
from inkreel.narration.pieces import Piece, Word, ends_a_sentence
from inkreel.video.captions import make_cues
from inkreel.video.effects import Effect
from inkreel.video.timeline import SAMPLE_RATE, Shot, Speech, Timeline, VideoFormat

UPRIGHT = VideoFormat(1080, 1920, burned_captions=True)

_MAX_SECONDS = 59.0
# Viewers swipe on within a second, so the voice starts almost at once.
_BEFORE_SECONDS, _AFTER_SECONDS, _FADE_SECONDS = 0.4, 1.6, 0.5
_MARGIN_SECONDS = 0.12
_ENOUGH_SECONDS = 35
_CAPTION_WIDTH, _HEADING_WIDTH = 26, 36


@dataclass(frozen=True)
class Excerpt:
    """Whole sentences of a recording. Times are seconds from the recording's start."""

    words: tuple[Word, ...]
    start: float
    end: float

    @property
    def text(self) -> str:
        return " ".join("".join(word.text for word in self.words).split())


@dataclass(frozen=True)
class ShortPlan:
    picture: Path
    narration: Path
    music: Path
    """Assets, so their names stand for their contents."""
    excerpt: Excerpt
    heading: tuple[str, ...]
    video: VideoFormat = UPRIGHT
    language: str = "en"
    """Not in the key: the narration has only one."""

    @property
    def frames(self) -> int:
        spoken = self.excerpt.end - self.excerpt.start
        return math.floor((_BEFORE_SECONDS + spoken + _AFTER_SECONDS) * self.video.fps)

    @property
    def seconds(self) -> float:
        return self.frames / self.video.fps

    @property
    def key(self) -> str:
        fields = astuple(self)[3:-1]  # without the files' folders and the language
        return key_of(self.picture.name, self.narration.name, self.music.name, fields)


def sentences_of(pieces: Sequence[Piece]) -> list[tuple[Word, ...]]:
    """Divide a scene's recording, less the chapter's title, into the places to start from."""
    sentences: list[tuple[Word, ...]] = []
    for words in (piece.words for piece in pieces if piece.span):
        first = 0
        for end, word in enumerate(words, 1):
            if end == len(words):
                sentences.append((*words[first:-1], word._replace(text=f"{word.text} ")))
            elif word.text.endswith("\n") or ends_a_sentence(word.text, words[end].text):
                sentences.append(words[first:end])
                first = end
    return sentences


def choose_excerpt(pieces: Sequence[Piece], first_sentence: int = 1) -> Excerpt:
    """Take the sentences that fit, and end with a paragraph if that leaves enough."""
    sentences = sentences_of(pieces)
    if not 1 <= first_sentence <= len(sentences):
        raise InvalidInput(f"The scene has no sentence {first_sentence}; it has {len(sentences)}.")
    rest = sentences[first_sentence - 1 :]
    opening = rest[0][0].start
    latest = opening + _MAX_SECONDS - _BEFORE_SECONDS - _AFTER_SECONDS - 2 * _MARGIN_SECONDS
    fitting = [sentence for sentence in rest if sentence[-1].end <= latest]
    if len(fitting) < len(rest):
        # The longest pauses lie between paragraphs.
        pauses = {
            count: rest[count][0].start - sentence[-1].end
            for count, sentence in enumerate(fitting, 1)
            if sentence[-1].end - opening >= _ENOUGH_SECONDS
        }
        long = [count for count, pause in pauses.items() if pause >= 0.8 * max(pauses.values())]
        fitting = fitting[: max(long, default=len(fitting))]
    words = [word for sentence in fitting for word in sentence]
    words = words or [word for word in rest[0] if word.end <= latest] or [rest[0][0]]
    return Excerpt(tuple(words), *_with_margins(words, pieces, latest))


def heading_of(book: str, chapter: str) -> tuple[str, ...]:
    titles = dict.fromkeys(title for title in (book, chapter) if title)
    return tuple(
        line
        for title in titles
        for line in textwrap.wrap(title, _HEADING_WIDTH, max_lines=2, placeholder="…")
    )


def render_short(plan: ShortPlan, path: Path) -> None:
    from inkreel.video.merge import merge
    from inkreel.video.pictures import fit_to_upright_frame, read_picture

    video, excerpt = plan.video, plan.excerpt
    with files.temporary_folder() as scratch:
        picture, voice = Path(scratch, "picture.png"), Path(scratch, "voice.wav")
        upright = fit_to_upright_frame(read_picture(plan.picture), (video.width, video.height))
        upright.save(picture, compress_level=1)
        _write_excerpt(plan.narration, excerpt, voice)
        piece = Piece(None, "", excerpt.start, excerpt.end, excerpt.words)
        cues = tuple(make_cues([(_BEFORE_SECONDS - excerpt.start, [piece])], _CAPTION_WIDTH))
        shot = Shot(
            picture,
            Effect.SLOW_ZOOM_IN,
            plan.frames,
            fade_out=round(_FADE_SECONDS * video.fps),
            captions=cues,
            heading=plan.heading,
            language=plan.language,
        )
        start = round(_BEFORE_SECONDS * SAMPLE_RATE)
        speech = Speech(voice, start, start + round((excerpt.end - excerpt.start) * SAMPLE_RATE))
        timeline = Timeline(video, (shot,), (speech,), plan.music)
        files.copy(merge(timeline, AssetStore(scratch)), path)


def _with_margins(words: list[Word], pieces: Sequence[Piece], latest: float) -> tuple[float, float]:
    """Keep a little of the silence on both sides, but nothing of a neighbouring word."""
    start, end = words[0].start, min(words[-1].end, latest)
    others = [word for piece in pieces for word in piece.words]
    before = max((word.end for word in others if word.end <= start), default=0.0)
    after = min((word.start for word in others if word.start >= end), default=end)
    return max(start - _MARGIN_SECONDS, before), min(end + _MARGIN_SECONDS, after)


def _write_excerpt(narration: Path, excerpt: Excerpt, path: Path) -> None:
    import soundfile

    from inkreel.narration.synthesis import fade_edges

    rate = soundfile.info(narration).samplerate
    start, stop = round(excerpt.start * rate), round(excerpt.end * rate)
    samples, _ = soundfile.read(narration, start=start, stop=stop, dtype="float32")
    fade_edges(samples, rate // 100)
    soundfile.write(path, samples, rate, "PCM_16")
