"""An episode as data: which picture, voice and music is where. Both renderers follow it."""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path

from inkreel.assets import key_of
from inkreel.video.captions import Cue
from inkreel.video.effects import Effect

SAMPLE_RATE = 48_000

OPENING_SECONDS = 2.0
BETWEEN_SCENES_SECONDS = 2.4
ENDING_SECONDS = 4.0
_DIP_SECONDS = 0.75
_LAST_FADE_SECONDS = 1.25


@dataclass(frozen=True)
class VideoFormat:
    width: int = 1280
    height: int = 720
    fps: int = 24
    preset: str = "veryfast"
    crf: int = 20
    burned_captions: bool = False


@dataclass(frozen=True)
class SceneMedia:
    """One scene's inputs. Its files are assets, so their names stand for their contents."""

    picture: Path
    effect: Effect
    narration: Path
    narration_seconds: float
    captions: Sequence[Cue] = ()
    """Timed from the narration's start; empty unless they are to be burned in."""
    language: str = "en"


@dataclass(frozen=True)
class Shot:
    """One scene's clip. Lengths are in frames."""

    picture: Path
    effect: Effect
    frames: int
    fade_in: int = 0
    fade_out: int = 0
    captions: tuple[Cue, ...] = ()
    """To be burned in, timed from the clip's start."""
    heading: tuple[str, ...] = ()
    """Lines that stand at the top throughout."""
    language: str = "en"
    """Decides how a typed `--` is drawn. The key has the words as typed, and leaves this out."""

    def key(self, video: VideoFormat, renderer: str) -> str:
        fields = astuple(self)[1:-1]  # without the picture's folder and the language
        return key_of(self.picture.name, *fields, astuple(video), renderer)


@dataclass(frozen=True)
class Speech:
    """One scene's narration. Positions are in samples of the mix."""

    path: Path
    start: int
    end: int


@dataclass(frozen=True)
class Timeline:
    video: VideoFormat
    shots: tuple[Shot, ...]
    speeches: tuple[Speech, ...]
    music: Path

    @property
    def frames(self) -> int:
        return sum(shot.frames for shot in self.shots)

    @property
    def seconds(self) -> float:
        return self.frames / self.video.fps

    @property
    def samples(self) -> int:
        return self.frames * SAMPLE_RATE // self.video.fps

    @property
    def music_samples(self) -> int:
        """The soundtrack's length: the narration and a fifth, or the video if that is longer."""
        spoken = sum(speech.end - speech.start for speech in self.speeches)
        return max(math.ceil(spoken * 1.2), self.samples)

    def scene_times(self) -> list[tuple[float, float]]:
        """Return each scene's start and end in seconds."""
        edges = accumulate((shot.frames for shot in self.shots), initial=0)
        return list(pairwise(frame / self.video.fps for frame in edges))

    def mix_key(self) -> str:
        speeches = [(speech.path.name, speech.start, speech.end) for speech in self.speeches]
        return key_of(speeches, self.music.name, self.samples)

    def video_key(self, renderer: str) -> str:
        return key_of([shot.key(self.video, renderer) for shot in self.shots], self.mix_key())


def plan_timeline(scenes: Sequence[SceneMedia], music: Path, video: VideoFormat) -> Timeline:
    """Lay scenes end to end. Each owns half of the gap beside it, so no clip depends on time."""
    dips = [scene.effect is Effect.FADE_THROUGH_BLACK for scene in scenes]
    dip = round(_DIP_SECONDS * video.fps)
    shots, speeches, frame = [], [], 0
    for index, scene in enumerate(scenes):
        first, last = index == 0, index == len(scenes) - 1
        before = OPENING_SECONDS if first else BETWEEN_SCENES_SECONDS / 2
        after = ENDING_SECONDS if last else BETWEEN_SCENES_SECONDS / 2
        frames = math.ceil((before + scene.narration_seconds + after) * video.fps)
        fade_in = dip if any(dips[max(index - 1, 0) : index + 1]) else 0
        fade_out = dip if any(dips[index : index + 2]) else 0
        if last:
            fade_out = round(_LAST_FADE_SECONDS * video.fps)
        captions = tuple(cue.later(before) for cue in scene.captions)
        shot = Shot(scene.picture, scene.effect, frames, fade_in, fade_out, captions)
        shots.append(replace(shot, language=scene.language))
        start = frame * SAMPLE_RATE // video.fps + round(before * SAMPLE_RATE)
        end = start + round(scene.narration_seconds * SAMPLE_RATE)
        speeches.append(Speech(scene.narration, start, end))
        frame += frames
    return Timeline(video, tuple(shots), tuple(speeches), music)
