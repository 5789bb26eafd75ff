"""From a timeline to one video: a clip for each scene and the mix, made side by side and joined."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

from inkreel import ffmpeg
from inkreel.assets import AssetKind, AssetStore
from inkreel.audio.mix import write_mix
from inkreel.files import replacing, try_delete
from inkreel.integrity import is_whole
from inkreel.machine import core_count
from inkreel.progress import Progress, unobserved
from inkreel.video.render import renderer_for
from inkreel.video.timeline import Shot, Timeline

# Each encoder holds some 150 MB, and x264 uses further cores well by itself.
_MAX_CLIPS_AT_ONCE = 4


@dataclass(frozen=True)
class MergeResult:
    video: Path
    clips_made: int


class _Abandoned(Exception):
    """Ends the other clips once one has failed."""


def merge(
    timeline: Timeline, store: AssetStore, renderer: str = "fast", progress: Progress = unobserved
) -> MergeResult:
    """Make whichever of the clips, the mix and the video the store lacks."""
    video = store.path(AssetKind.VIDEO, timeline.video_key(renderer))
    if is_whole(video):
        return MergeResult(video, 0)
    clips = [
        store.path(AssetKind.CLIP, shot.key(timeline.video, renderer)) for shot in timeline.shots
    ]
    missing = {c: shot for c, shot in zip(clips, timeline.shots, strict=True) if not is_whole(c)}
    mix = store.path(AssetKind.MIX, timeline.mix_key())
    _make_parts(timeline, missing, mix, renderer, progress)
    _join(clips, mix, video)
    return MergeResult(video, len(missing))


def _make_parts(
    timeline: Timeline, clips: dict[Path, Shot], mix: Path, renderer: str, progress: Progress
) -> None:
    render = renderer_for(renderer)
    total, frames = sum(shot.frames for shot in clips.values()), itertools.count(1)
    abandoned = threading.Event()
    at_once = max(1, min(core_count(), _MAX_CLIPS_AT_ONCE, len(clips)))
    threads = -(-core_count() // at_once)

    def go_on() -> None:
        if abandoned.is_set():
            raise _Abandoned

    def tick() -> None:
        go_on()
        if (done := next(frames)) % timeline.video.fps == 0:
            progress(min(done, total), total)

    def make_clip(path: Path, last: bool) -> None:
        go_on()
        with replacing(path) as draft:
            # The last clips take up the cores that the others leave.
            render(clips[path], timeline.video, draft, core_count() if last else threads, tick)

    def make_mix() -> None:
        with replacing(mix) as draft:
            write_mix(timeline, draft, go_on)

    longest_first = sorted(clips, key=lambda path: -clips[path].frames)
    with ThreadPoolExecutor(at_once) as pictures, ThreadPoolExecutor(1) as sound:
        jobs = [pictures.submit(make_clip, p, p in longest_first[-1:]) for p in longest_first]
        jobs += [] if is_whole(mix) else [sound.submit(make_mix)]
        try:
            for ctx in as_completed(jobs):
                ctx.result()
        finally:
            abandoned.set()


def _join(clips: list[Path], mix: Path, video: Path) -> None:
    # Bare names, read from the clips' own folder, need no quoting wherever the workspace is.
    playlist = clips[0].with_name(f".{video.stem}.txt")
    try:
        with replacing(video) as draft:
            playlist.write_text("".join(f"file {clip.name}\n" for clip in clips), "utf-8")
            ffmpeg.run(
                *("-f", "concat", "-i", playlist.name, "-i", mix.absolute()),
                *("-map", "0:v", "-map", "1:a", "-c", "copy", "-movflags", "+faststart"),
                draft.absolute(),
                cwd=playlist.parent,
            )
    finally:
        try_delete(playlist)
