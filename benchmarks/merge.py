"""The merge step beside MoviePy and beside the bare encoder: `python benchmarks/merge.py`.

Every scene moves, and all sides use the same size, frame rate and encoder settings. Ours is timed
in a fresh process, loading included, from an empty store to the finished file with its sound.
"""

import argparse
import os
import pickle
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import psutil
import soundfile
from PIL import Image

from benchmarks.memory import peak_megabytes
from inkreel.assets import AssetStore
from inkreel.audio.takes import write_generated_take
from inkreel.machine import core_count
from inkreel.providers.protocols import MusicBrief, PictureBrief
from inkreel.providers.registry import composer_for, narrator_for, painter_for
from inkreel.video.effects import Effect
from inkreel.video.render import encoder_options
from inkreel.video.render.fast import draw_frames
from inkreel.video.timeline import (
    BETWEEN_SCENES_SECONDS,
    SceneMedia,
    Shot,
    Timeline,
    VideoFormat,
    plan_timeline,
)

SCENES = 10
ROUNDS = 3
VIDEO = VideoFormat()
SIZE = (VIDEO.width, VIDEO.height)
ZOOMS = [Effect.SLOW_ZOOM_IN, Effect.SLOW_ZOOM_OUT]
MOVES = [*ZOOMS, Effect.DRIFT_LEFT, Effect.DRIFT_RIGHT]
PLACES = ["harbour at dawn", "lake at dusk", "meadow at noon", "marsh at night", "desert at dawn"]
SPOKEN = "The ferry left at dawn with one passenger, and nobody wrote it down in the harbour book."

MERGE = """
import pickle, sys, time
started = time.perf_counter()
from inkreel.video.merge import merge
merge(*pickle.load(sys.stdin.buffer))
print(time.perf_counter() - started)
"""


def smooth_picture(seed: int) -> Image.Image:
    brief = PictureBrief(f"A {PLACES[seed % len(PLACES)]}.", "calm", "", *SIZE, seed)
    return painter_for("matte").paint(brief)


def detailed_picture(seed: int) -> Image.Image:
    noise = np.random.default_rng(seed).integers(20, 235, (90, 160, 3), np.uint8)
    return Image.fromarray(noise).resize(SIZE, Image.Resampling.LANCZOS)


def make_timeline(folder: Path, paint: Callable, effects: list[Effect], seconds: float) -> Timeline:
    folder.mkdir()
    narrator = narrator_for("piper")
    voice = narrator.default_voice("en")
    speech = narrator.speak(narrator.prepare(SPOKEN, voice=voice, language="en", brief=""))
    spoken_seconds = seconds / SCENES - BETWEEN_SCENES_SECONDS
    scenes = []
    for number in range(SCENES):
        picture, narration = folder / f"{number}.png", folder / f"{number}.wav"
        paint(number).save(picture)
        samples = np.resize(speech.samples, round(spoken_seconds * speech.rate))
        soundfile.write(narration, samples, speech.rate, "PCM_16")
        effect = effects[number % len(effects)]
        scenes.append(SceneMedia(picture, effect, narration, spoken_seconds))
    music = composer_for("ambient").compose(MusicBrief("calm pads", 60, "D major", 100, 0.8))
    write_generated_take(music, folder / "music.wav")
    return plan_timeline(scenes, folder / "music.wav", VIDEO)


def time_merge(timeline: Timeline, store: str, measure_memory: bool = False) -> tuple[float, float]:
    """Return the seconds and, if asked, the most MB that it and its encoders held together."""
    command = [sys.executable, "-c", MERGE]
    process = psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    with process.stdin:
        pickle.dump((timeline, AssetStore(timeline.music.parent / store)), process.stdin)
    peak = peak_megabytes(process, 0.5) if measure_memory else 0
    process.wait()
    return float(process.stdout.read()), peak


def time_moviepy(timeline: Timeline) -> float:
    """The usual way: a `resized` clip in a composite. It is spared the sound."""
    from moviepy import CompositeVideoClip, ImageClip, concatenate_videoclips

    def zooming(shot: Shot) -> CompositeVideoClip:
        seconds = shot.frames / VIDEO.fps
        still = ImageClip(str(shot.picture), duration=seconds)
        inward = shot.effect is Effect.SLOW_ZOOM_IN
        moving = still.resized(lambda t: 1 + 0.003 * (t if inward else seconds - t))
        return CompositeVideoClip([moving.with_position("center")], size=SIZE)

    started = time.perf_counter()
    concatenate_videoclips([zooming(shot) for shot in timeline.shots]).write_videofile(
        str(timeline.music.with_name("moviepy.mp4")),
        fps=VIDEO.fps,
        preset=VIDEO.preset,
        threads=core_count(),
        ffmpeg_params=encoder_options(VIDEO),
        logger=None,
    )
    return time.perf_counter() - started


def write_frames(timeline: Timeline) -> list[Path]:
    raws = [shot.picture.with_suffix(".yuv") for shot in timeline.shots]
    for shot, raw in zip(timeline.shots, raws, strict=True):
        with raw.open("wb") as file:
            file.writelines(draw_frames(shot, VIDEO))
            file.flush()
            os.fsync(file.fileno())
    return raws


def time_encoder(raws: list[Path]) -> float:
    """Encode ready frames from the page cache in x264's fastest way: a clip for each core."""

    def encode(raw: Path) -> None:
        command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-y", "-f", "rawvideo"]
        command += ["-s", "x".join(map(str, SIZE)), "-r", str(VIDEO.fps), "-i", str(raw)]
        command += ["-c:v", "libx264", "-preset", VIDEO.preset, "-threads", "1"]
        subprocess.run([*command, *encoder_options(VIDEO), raw.with_suffix(".mp4")], check=True)

    started = time.perf_counter()
    with ThreadPoolExecutor(core_count()) as pool:
        list(pool.map(encode, raws))
    return time.perf_counter() - started


def against_moviepy(folder: Path, seconds: float) -> None:
    timeline = make_timeline(folder / "smooth", smooth_picture, ZOOMS, seconds)
    (ours, _), theirs = time_merge(timeline, "store"), time_moviepy(timeline)
    print(f"smooth, {timeline.seconds:.0f} s: merge {ours:.1f} s, MoviePy {theirs:.1f} s")
    print(f"  {theirs / ours:.1f}× as fast (target: at least 8)")


def against_encoder(folder: Path, seconds: float) -> None:
    timeline = make_timeline(folder / "detailed", detailed_picture, MOVES, seconds)
    raws, ratios = write_frames(timeline), []
    for turn in range(ROUNDS):  # in alternation, as a shared machine's speed wanders
        store = f"store-{turn}"
        ours, _ = time_merge(timeline, store)
        alone = time_encoder(raws)
        ratios.append(ours / alone)
        print(
            f"detailed, {timeline.seconds:.0f} s: merge {ours:.1f} s, encoder alone {alone:.1f} s"
        )
    print(f"  {statistics.median(ratios):.2f}× the encoder, at the median (target: at most 1.25)")
    shots = list(timeline.shots)
    shots[4] = replace(shots[4], picture=shots[4].picture.with_name("another.png"))
    detailed_picture(SCENES).save(shots[4].picture)
    again, _ = time_merge(replace(timeline, shots=tuple(shots)), store)
    print(f"one picture of ten changed: {again:.1f} s, {again / ours:.0%} (target: at most 25%)")


def with_length(folder: Path, seconds: float) -> None:
    for minutes in (6, 60):
        timeline = make_timeline(folder / f"{minutes}", smooth_picture, MOVES, minutes * 60)
        before = sum(os.times()[2:4])
        _, peak = time_merge(timeline, "store", measure_memory=True)
        pace = (sum(os.times()[2:4]) - before) / timeline.seconds * 60
        print(f"{minutes} minutes: {pace:.1f} s of processor time a minute, {peak:.0f} MB at most")


def main() -> None:
    parts = {"moviepy": against_moviepy, "encoder": against_encoder, "length": with_length}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--seconds", type=float, default=150, help="of video, in the comparisons")
    arguments = parser.parse_args()
    for name in arguments.only or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder), arguments.seconds)


if __name__ == "__main__":
    main()
