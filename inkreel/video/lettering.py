"""Titles set over pictures: an episode's thumbnail and a book's cover."""

import io
import re

from font_source_serif_pro import font_files_ttf
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

from inkreel.video.glyphs import drawable

THUMBNAIL_SIZE = (1280, 720)
COVER_SIZE = (1600, 2560)

_NUMBERED_TITLE = re.compile(r"((?i:chapter|kapitola|hlava) [\w -]{1,20}?)(?:[.:]| [-–—]) (.+)")
_IVORY, _GOLD = (255, 250, 238), (240, 214, 160)


def thumbnail(picture: Image.Image, title: str, book_title: str) -> bytes:
    """Return a JPEG. The lower right corner stays clear, for YouTube's running time."""
    image = ImageOps.fit(picture.convert("RGB"), THUMBNAIL_SIZE, Image.Resampling.LANCZOS)
    _shade(image, top=220, bottom=720, darkest_at_bottom=True)
    above = [book_title] if book_title != title else []
    if numbered := _NUMBERED_TITLE.fullmatch(title):
        above, title = [*above, numbered[1]], numbered[2]
    top = _set(image, title, "Bold", _IVORY, (72, 380, 1120, 656), 112, "ld")
    _set(image, " · ".join(above), "Semibold", _GOLD, (74, top - 70, 1200, top - 4), 46, "ld")
    return _jpeg(image)


def cover(picture: Image.Image, title: str, author: str, series: str) -> bytes:
    image = ImageOps.fit(picture.convert("RGB"), COVER_SIZE, Image.Resampling.LANCZOS)
    _shade(image, top=0, bottom=1250, darkest_at_bottom=False)
    _shade(image, top=1950, bottom=2560, darkest_at_bottom=True)
    _set(image, series, "It", _GOLD, (160, 130, 1440, 230), 72, "ma")
    _set(image, title, "Bold", _IVORY, (130, 260, 1470, 1000), 220, "ma")
    _set(image, author, "Semibold", _GOLD, (160, 2170, 1440, 2400), 112, "md")
    return _jpeg(image)


def _shade(image: Image.Image, top: int, bottom: int, darkest_at_bottom: bool) -> None:
    ramp = Image.linear_gradient("L").point(lambda level: 190 * (level / 255) ** 1.4)
    mask = (ramp if darkest_at_bottom else ImageOps.flip(ramp)).resize((image.width, bottom - top))
    image.paste((6, 8, 14), (0, top, image.width, bottom), mask)


def _set(
    image: Image.Image,
    text: str,
    weight: str,
    colour: tuple[int, int, int],
    box: tuple[int, int, int, int],
    largest: int,
    anchor: str,
) -> int:
    """Set text as large as fits the box, and return where its first line begins."""
    left, top, right, bottom = box
    text = drawable(text)
    for size in range(largest, 15, -4):
        font = ImageFont.truetype(font_files_ttf[f"SourceSerifPro{weight}"], size)
        lines, leading = _balanced(text, font, right - left), round(size * 1.14)
        if len(lines) * leading <= bottom - top and all(
            font.getlength(line) <= right - left for line in lines
        ):
            break
    lines = lines[: (bottom - top) // leading]
    first = top if anchor[1] == "a" else bottom - len(lines) * leading
    x = left if anchor[0] == "l" else (left + right) // 2
    letters = Image.new("L", image.size)
    for number, line in enumerate(lines):
        ImageDraw.Draw(letters).text(
            (x, first + number * leading), line, 255, font, anchor[0] + "a"
        )
    image.paste((0, 0, 0), mask=letters.filter(ImageFilter.GaussianBlur(size / 9)))
    image.paste(colour, mask=letters)
    return first


def _balanced(text: str, font: ImageFont.FreeTypeFont, width: float) -> list[str]:
    """Wrap into the fewest lines, of lengths as even as they can be."""
    lines = _wrapped(text, font, width)
    while len(lines) > 1 and width > 100:
        width *= 0.95
        if len(narrower := _wrapped(text, font, width)) > len(lines):
            break
        lines = narrower
    return lines


def _wrapped(text: str, font: ImageFont.FreeTypeFont, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and font.getlength(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _jpeg(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=90)
    return buffer.getvalue()
