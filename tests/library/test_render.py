from itertools import pairwise

import numpy as np
import pytest

from inkreel.studio.effects import Effect
from inkreel.studio.render import renderer_for
from inkreel.studio.timeline import Shot, VideoFormat
from tests.media import blotches, ffmpeg, frames_of

SIZE = (320, 180)


def render(folder, effect, renderer="fast", **fades):
    path = folder / f"{renderer}.mp4"
    shot = Shot(blotches(folder / "picture.png"), effect, 25, **fades)
    renderer_for(renderer)(shot, VideoFormat(*SIZE), path, 1, lambda: None)
    return path


def motion(frames):
    """Return, between frames, the picture's shift right and down and its spread at the edge."""
    grey, (y, x) = frames.mean(axis=3), np.mgrid[: SIZE[1], : SIZE[0]]
    steps = []
    for before, after in pairwise(grey):
        dy, dx = np.gradient((before + after) / 2)
        outward = (dx * (x - x.mean()) + dy * (y - y.mean())) / (SIZE[0] / 2)
        basis = np.stack([dx.ravel(), dy.ravel(), outward.ravel()], axis=1)
        steps.append(np.linalg.lstsq(basis, (before - after).ravel())[0])
    return np.array(steps)


@pytest.mark.parametrize("effect", Effect)
def test_the_fast_renderer_shows_what_moviepy_shows(tmp_path, effect):
    fades = {"fade_in": 6, "fade_out": 6} if effect is Effect.FADE_THROUGH_BLACK else {}
    clips = [render(tmp_path, effect, name, **fades) for name in ("fast", "moviepy")]
    fast, reference = (frames_of(clip, SIZE) for clip in clips)
    assert len(fast) == len(reference) == 25
    assert np.abs(fast - reference).mean(axis=(1, 2, 3)).max() < 5
    assert np.abs((fast - reference).mean(axis=(0, 1, 2))).max() < 1.5
    for clip in clips:
        assert "yuv420p(tv, bt709" in ffmpeg("-i", clip, "-f", "null", "-").stderr.decode()


@pytest.mark.parametrize(
    ("effect", "signs"),
    [
        (Effect.SLOW_ZOOM_IN, [0, 0, 1]),
        (Effect.SLOW_ZOOM_OUT, [0, 0, -1]),
        (Effect.DRIFT_LEFT, [1, 0, 0]),
        (Effect.DRIFT_RIGHT, [-1, 0, 0]),
        (Effect.STATIC, [0, 0, 0]),
    ],
)
def test_the_camera_moves_as_named_and_steadily(tmp_path, effect, signs):
    steps = motion(frames_of(render(tmp_path, effect), SIZE))
    mean = steps.mean(axis=0)
    assert (np.sign(mean) * (abs(mean) > 0.03)).tolist() == signs
    assert steps.std(axis=0).max() < 0.08


def test_a_fade_reaches_black_at_both_ends(tmp_path):
    frames = frames_of(render(tmp_path, Effect.FADE_THROUGH_BLACK, fade_in=6, fade_out=6), SIZE)
    assert frames[0].max() < 3 and frames[-1].max() < 6 and frames[12].mean() > 100
