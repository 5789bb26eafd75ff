"""What part of its picture a shot shows in each frame, and how brightly."""

from typing import NamedTuple

from inkreel.video.effects import Effect
from inkreel.video.timeline import Shot


class View(NamedTuple):
    zoom: float
    """1 shows the whole picture."""
    centre_x: float
    """As a fraction of the picture's width. The view is always centred vertically."""
    brightness: float


def view_at(shot: Shot, frame: int, fps: int) -> View:
    along = frame / max(shot.frames - 1, 1)
    furthest = 1 + _travel(shot.frames / fps)
    slack = 1 - 1 / furthest
    # Zooming by a constant factor a frame looks like a constant speed.
    zoom, centre_x = {
        Effect.SLOW_ZOOM_IN: (furthest**along, 0.5),
        Effect.SLOW_ZOOM_OUT: (furthest ** (1 - along), 0.5),
        Effect.DRIFT_LEFT: (furthest, 0.5 + slack * (0.5 - along)),
        Effect.DRIFT_RIGHT: (furthest, 0.5 - slack * (0.5 - along)),
    }.get(shot.effect, (1.0, 0.5))
    rise = _fade(frame, shot.fade_in)
    fall = _fade(shot.frames - 1 - frame, shot.fade_out)
    return View(zoom, centre_x, min(rise, fall))


def _travel(seconds: float) -> float:
    """Return how far the camera goes: at one pace, slowing only to spare the picture's edges."""
    paced = min(max(0.003 * seconds, 0.03), 0.18)
    still_visible = min(0.001 * seconds, 0.8)
    return max(paced, still_visible)


def _fade(frames_from_black: int, length: int) -> float:
    if frames_from_black >= length:
        return 1.0
    along = frames_from_black / length
    return along * along * (3 - 2 * along)
