"""How the camera moves over a scene's picture."""

from enum import StrEnum


class Effect(StrEnum):
    SLOW_ZOOM_IN = "slow_zoom_in"
    SLOW_ZOOM_OUT = "slow_zoom_out"
    DRIFT_LEFT = "drift_left"
    DRIFT_RIGHT = "drift_right"
    FADE_THROUGH_BLACK = "fade_through_black"
    STATIC = "static"
