"""Recordings as an M4B: levelled, encoded a chapter at a time, and bound without encoding again.

A chapter is a raw AAC stream. Such streams join end to end, and their frames give exact marks.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr

from inkreel import ffmpeg
from inkreel.audio.limiter import limited
from inkreel.audio.loudness import SILENT_LUFS, gain_of, loudness
from inkreel.errors import RenderError
from inkreel.files import replacing, temporary_folder
from inkreel.integrity import aac_frames
from inkreel.providers.protocols import Floats
from inkreel.video.timeline import SAMPLE_RATE

TARGET_LUFS = -19.0  # one channel; on two speakers it is as loud as an episode

_CEILING_DB = -4.0  # AAC adds to peaks
_MAX_MAKE_UP_DB = 3.0
_BLOCK = 2 * SAMPLE_RATE
_RATE = 24_000  # no narrator gives more
_FRAME_SAMPLES = 1024
_CLOSING_SECONDS = 2.0
_SIGNATURE = "Bound by Inkreel"
_MAX_IN_NERO_LIST = 255  # chapters, and bytes in a title


class ChapterMark(NamedTuple):
    title: str
    start: float
    end: float


def encode_chapter(
    scenes: Iterable[tuple[float, Path]], path: Path, go_on: Callable[[], None] = lambda: None
) -> None:
    """A scene is a pause and then a recording. `go_on` may raise, to abandon the work."""

    def blocks() -> Iterator[Floats]:
        for pause, recording in scenes:
            go_on()
            yield _silence(pause)
            yield from _levelled(recording)
        yield _silence(_CLOSING_SECONDS)

    with replacing(path) as draft:
        ffmpeg.feed(
            (np.ascontiguousarray(block, np.float32) for block in blocks()),
            *("-f", "f32le", "-ar", SAMPLE_RATE, "-ac", 1, "-i", "-"),
            *("-ar", _RATE, "-c:a", "aac", "-b:a", "64k", "-aac_coder", "fast"),
            *("-f", "adts", draft.absolute()),
        )


def bind(
    chapters: Sequence[tuple[str, Path]], tags: Mapping[str, str], cover: bytes, path: Path
) -> list[ChapterMark]:
    """Join encoded chapters under their titles. `cover` is a JPEG."""
    marks, lines, frames = [], [";FFMETADATA1"], 0
    by_argument: list[str] = []

    def tag(scope: str, name: str, value: str) -> None:
        # In its file, FFmpeg takes even an escaped backslash to escape the end of the line.
        if value.endswith("\\"):
            by_argument.extend([f"-metadata:{scope}", f"{name}={value}"])
        elif value:
            lines.append(f"{name}=" + re.sub(r"[=;#\\\n\r]", r"\\\g<0>", value))

    for name, value in {**tags, "media_type": "2", "comment": _SIGNATURE}.items():
        tag("g", name, value)
    for index, (title, stream) in enumerate(chapters):
        start, frames = frames, frames + _count_frames(stream)
        lines += ["[CHAPTER]", f"TIMEBASE={_FRAME_SAMPLES}/{_RATE}"]
        lines += [f"START={start}", f"END={frames}"]
        tag(f"c:{index}", "title", title)
        marks.append(
            ChapterMark(title, *(round(n * _FRAME_SAMPLES / _RATE, 3) for n in (start, frames)))
        )
    # Marks are written in two forms. The older is left out where it would be cut short.
    longest = max(len(chapters), *(len(title.encode()) for title, _ in chapters))
    flags = "+faststart" + "+disable_chpl" * (longest > _MAX_IN_NERO_LIST)
    with temporary_folder() as folder, replacing(path) as draft:
        (listing := Path(folder, "marks.txt")).write_bytes("\n".join([*lines, ""]).encode())
        (picture := Path(folder, "cover.jpg")).write_bytes(cover)
        ffmpeg.feed(
            _contents(stream for _, stream in chapters),
            *("-f", "aac", "-i", "-", "-f", "ffmetadata", "-i", listing),
            *("-f", "jpeg_pipe", "-i", picture, "-map", "0:a", "-map", "2:v"),
            *("-map_metadata:g", "1:g", "-map_chapters", 1, *by_argument),
            *("-c", "copy", "-disposition:v", "attached_pic"),
            *("-movflags", flags, "-brand", "M4B ", "-f", "ipod", draft.absolute()),
        )
    return marks


def was_bound_here(path: Path) -> bool:
    arguments = "-f", "mov", "-i", path.absolute(), "-f", "ffmetadata", "-"
    try:
        tags = b"".join(ffmpeg.read(*arguments, chunk_bytes=1 << 16))
    except RenderError:
        return False
    return f"comment={_SIGNATURE}".encode() in tags.splitlines()


def _levelled(recording: Path) -> Iterator[Floats]:
    def at(gain_db: float) -> Iterator[Floats]:
        louder = (block * gain_of(gain_db) for block in _blocks(recording))
        return limited(louder, gain_of(_CEILING_DB))

    if (measured := loudness(_blocks(recording))) <= SILENT_LUFS:
        return at(0)
    gain_db = TARGET_LUFS - measured
    # The limiter takes more from a voice with sharp peaks than from a smooth one.
    return at(gain_db + min(TARGET_LUFS - loudness(at(gain_db)), _MAX_MAKE_UP_DB))


def _blocks(recording: Path) -> Iterator[Floats]:
    """Yield blocks of one size, as the limiter needs them."""
    with soundfile.SoundFile(recording) as file:
        resampler = soxr.ResampleStream(file.samplerate, SAMPLE_RATE, 1)
        held = np.empty(0, np.float32)
        while file.tell() < file.frames:
            part = file.read(_BLOCK, "float32")
            held = np.concatenate(
                [held, resampler.resample_chunk(part, file.tell() == file.frames)]
            )
            while len(held) > _BLOCK:
                yield held[None, :_BLOCK]
                held = held[_BLOCK:]
        if len(held):
            yield held[None]


def _silence(seconds: float) -> Floats:
    return np.zeros((1, round(seconds * SAMPLE_RATE)), np.float32)


def _count_frames(stream: Path) -> int:
    with stream.open("rb") as file:
        if (count := aac_frames(file)) is None:
            raise RenderError(f"{stream} is damaged. Export again, and it is encoded anew.")
    return count


def _contents(paths: Iterable[Path]) -> Iterator[bytes]:
    for path in paths:
        with path.open("rb") as file:
            while chunk := file.read(1 << 18):
                yield chunk
