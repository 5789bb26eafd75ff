"""How closely captions follow one long recording: `python benchmarks/captions.py [STORY]`.

Piper speaks each sentence once. Seeded readings then join them as an expressive reader might, so
every sentence's true start is known, and `time_words` gets only the text and the joined sound.
"""

import argparse
import random
import re
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.signal import butter, lfilter

from inkreel.assets import key_of
from inkreel.machine import BUNDLE
from inkreel.narration.timing.word_times import time_words
from inkreel.providers.protocols import Floats
from inkreel.providers.registry import narrator_for
from inkreel.text.markup import plain
from inkreel.text.sentences import Break, split_sentences

CACHE = Path(tempfile.gettempdir(), "inkreel-caption-benchmark")
RATE = 22_050
SCENE_CHARACTERS = 4000
CLOSE_SECONDS = 0.25
NUMBERS = (
    "The bill came to £1,275.50, due on 3 March 1952. Dr. Hale paid 40% of it. “Ring 555-0142 at "
    "9:30,” he said. There were 12 crates, 308 jars and 7,000 labels. Nobody counted them again."
)


@dataclass(frozen=True)
class Manner:
    """Levels are in dB from that of the speech."""

    run_on: float
    """The share of sentences with hardly a pause before them."""
    noise: float
    breath: float
    fade: float
    hurry: float
    """How much faster the end is read than the start."""


MANNERS = {
    "expressive": Manner(run_on=0.1, noise=-38, breath=-24, fade=-10, hurry=0),
    "harsh": Manner(run_on=0.25, noise=-28, breath=-16, fade=-15, hurry=0.25),
}


@dataclass(frozen=True)
class Phrase:
    text: str
    before: Break | None
    """None after a dramatic pause in mid-sentence."""
    sound: Floats


def scenes_of(story: str, voice: str, max_scenes: int) -> Iterator[list[Phrase]]:
    rng = random.Random(0)
    scene: list[Phrase] = []
    for sentence in split_sentences(story, "en"):
        text = plain(sentence.span.of(story))
        if sum(len(phrase.text) + 2 for phrase in scene) + len(text) > SCENE_CHARACTERS:
            yield scene
            scene, max_scenes = [], max_scenes - 1
            if not max_scenes:
                return
        words = text.split()
        is_dramatic = len(words) > 5 and rng.random() < 0.12
        cut = rng.randrange(2, len(words) - 1) if is_dramatic else len(words)
        for part, before in (words[:cut], sentence.before), (words[cut:], None):
            if part:
                scene.append(Phrase(" ".join(part), before, spoken(" ".join(part), voice)))
    yield scene


def spoken(text: str, voice: str) -> Floats:
    path = CACHE / f"{key_of(text, voice)}.npy"
    if not path.exists():
        narrator = narrator_for("piper")
        audio = narrator.speak(narrator.prepare(text, voice=voice, language="en", brief=""))
        CACHE.mkdir(exist_ok=True)
        np.save(path, faster(audio.samples, audio.rate / RATE))
    sound = np.load(path)
    loud = np.flatnonzero(np.abs(sound) > np.abs(sound).max() / 50)
    return sound[loud[0] : loud[-1]]


def faster(sound: Floats, factor: float) -> Floats:
    places = np.arange(0, len(sound), factor)
    return np.interp(places, np.arange(len(sound)), sound).astype(np.float32)


def perform(scene: list[Phrase], manner: Manner, seed: int) -> tuple[Floats, list[float]]:
    """Return a reading, and when each phrase starts in it."""
    rng = np.random.default_rng(seed)
    level = np.concatenate([phrase.sound for phrase in scene]).std()
    parts, starts, pace = [], [], 1.0
    for n, phrase in enumerate(scene):
        seconds = rng.uniform(0.4, 1.5) if phrase.before else rng.uniform(0.15, 0.9)
        if phrase.before is None:
            seconds = rng.uniform(0.4, 1.3)
        else:
            pace = rng.uniform(0.8, 1.2) * (1 + manner.hurry * n / len(scene))
            if rng.random() < manner.run_on:
                seconds = rng.uniform(0, 0.08)
        pause = np.zeros(round(seconds * RATE))
        if seconds > 0.45 and rng.random() < 0.5:
            size = round(rng.uniform(0.2, 0.35) * RATE)
            air = lfilter(*butter(2, (500, 3500), "bandpass", fs=RATE), rng.normal(size=size))
            air *= np.hanning(size)
            end = len(pause) - round(rng.uniform(0.02, 0.1) * RATE)
            pause[end - size : end] = air / air.std() * level * 10 ** (manner.breath / 20)
        parts.append(pause)
        starts.append(sum(map(len, parts)) / RATE)
        parts.append(faster(phrase.sound, pace) * 10 ** (rng.uniform(-6, 3) / 20))
    sound = np.concatenate(parts)
    sound *= 10 ** (np.linspace(0, manner.fade, len(sound)) / 20)
    sound += rng.normal(0, level * 10 ** (manner.noise / 20), len(sound))
    return sound.astype(np.float32), starts


def errors_of(scene: list[Phrase], sound: Floats, starts: list[float]) -> tuple[list[float], float]:
    """Return the error of each sentence's start, and the seconds that timing took."""
    text = "".join(("\n\n" if phrase.before else " ") + phrase.text for phrase in scene).strip()
    began = time.process_time()
    words = time_words(text, sound, RATE)
    took = time.process_time() - began
    # Words are found by the characters before them, however the timing has divided them.
    before_word = np.cumsum([0, *(len(word.text.strip()) for word in words)])
    before_phrase = np.cumsum([0, *(len(phrase.text.replace(" ", "")) for phrase in scene)])
    errors = [
        abs(words[np.searchsorted(before_word, place)].start - start)
        for phrase, place, start in zip(scene, before_phrase, starts, strict=False)
        if phrase.before is not None
    ]
    return errors, took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("story", nargs="?", type=Path, default=BUNDLE / "media/sample/story.md")
    parser.add_argument("--voice", default="en_US-ljspeech-medium")
    parser.add_argument("--scenes", type=int, default=3)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    options = parser.parse_args()
    story = re.sub(r"(?ms)\A---.*?^---$|^#[^\n]*", "", options.story.read_text(encoding="utf-8"))
    paragraphs = re.split(r"\n\s*\n", story.strip())
    paragraphs.insert(3, NUMBERS)
    scenes = list(scenes_of("\n\n".join(paragraphs), options.voice, options.scenes))
    print(f"| Reading | Starts | Median | 95% | Worst | Within {CLOSE_SECONDS} s | CPU for 5 min |")
    print("|---|---|---|---|---|---|---|")
    for name, manner in MANNERS.items():
        errors, work, length = [], 0.0, 0.0
        for scene in scenes:
            for seed in options.seeds:
                sound, starts = perform(scene, manner, seed)
                found, took = errors_of(scene, sound, starts)
                errors, work, length = errors + found, work + took, length + len(sound) / RATE
        spread = " | ".join(f"{value:.2f} s" for value in np.percentile(errors, [50, 95, 100]))
        close = np.mean(np.array(errors) <= CLOSE_SECONDS)
        print(f"| {name} | {len(errors)} | {spread} | {close:.1%} | {300 * work / length:.2f} s |")


if __name__ == "__main__":
    main()
