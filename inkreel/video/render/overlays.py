"""Words burned into a clip: its captions and its heading, as patches that both renderers lay on."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from font_source_serif_pro import font_files_ttf
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from inkreel.text.dashes import with_dashes
from inkreel.video.glyphs import drawable
from inkreel.video.timeline import Shot, VideoFormat

_LEADING = 1.24
_WIDEST = 0.88


@dataclass(frozen=True, eq=False)
class Overlay:
    """Its place and size are even, as colour has half the resolution."""

    left: int
    top: int
    image: Image.Image
    """Grey with alpha."""


class Overlays:
    """Holds one caption's patch at a time, however long the shot."""

    def __init__(self, shot: Shot, video: VideoFormat) -> None:
        self._cues, self._video, self._language = shot.captions, video, shot.language
        self._starts = [cue.start for cue in shot.captions]
        upright = video.height > video.width
        self._size = video.width * 0.067 if upright else video.height * 0.054
        # On a phone, the player's own buttons and title cover the lowest fifth.
        self._baseline = video.height * (0.76 if upright else 0.93)
        heading = shot.heading and self._set(shot.heading, self._size * 0.78, video.height * 0.17)
        self._always: tuple[Overlay, ...] = (heading,) if heading else ()
        self._index: int | None = None
        self._shown: tuple[Overlay, ...] = self._always

    def at(self, frame: int) -> tuple[Overlay, ...]:
        seconds = frame / self._video.fps
        index = bisect_right(self._starts, seconds) - 1
        if index < 0 or seconds >= self._cues[index].end:
            return self._always
        if index != self._index:
            caption = self._set(self._cues[index].lines, self._size, self._baseline)
            self._index, self._shown = index, (*self._always, caption)
        return self._shown

    def _set(self, lines: Sequence[str], size: float, baseline: float) -> Overlay:
        shown = [with_dashes(line, self._language) for line in lines]
        return _patch(shown, size, baseline, self._video)


def _patch(lines: Sequence[str], size: float, baseline: float, video: VideoFormat) -> Overlay:
    """Set centred lines, the last on `baseline`: white, edged and shaded to read on any picture."""
    lines = [drawable(line) for line in lines]
    widest = max(_font(size).getlength(line) for line in lines)
    size *= min(video.width * _WIDEST / max(widest, 1), 1)
    font, top = _font(size), max(baseline - size * (_LEADING * len(lines) + 0.6), 0) // 2 * 2
    height = min(baseline + size * 1.2, video.height) // 2 * 2 - top

    def drawn(edge: float) -> Image.Image:
        layer = Image.new("L", (video.width, int(height)))
        for above, line in enumerate(reversed(lines)):
            place = video.width / 2, baseline - top - above * size * _LEADING
            ImageDraw.Draw(layer).text(place, line, 255, font, "ms", stroke_width=edge)
        return layer

    alpha = drawn(size / 5).filter(ImageFilter.GaussianBlur(size / 4)).point(lambda a: a * 0.6)
    alpha.paste(255, mask=drawn(size / 20))
    left, _, right, _ = alpha.getbbox() or (0, 0, 2, 0)
    left, right = left - left % 2, right + right % 2
    return Overlay(
        left, int(top), Image.merge("LA", (drawn(0), alpha)).crop((left, 0, right, height))
    )


def _font(size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_files_ttf["SourceSerifProSemibold"], max(size, 4))
