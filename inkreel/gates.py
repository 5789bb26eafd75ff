"""The points at which an episode waits for its author, and what can be sent back from them."""

from enum import StrEnum


class Gate(StrEnum):
    SEGMENTATION = "segmentation"
    SCENES = "scenes"
    SOUNDTRACK = "soundtrack"
    FINAL = "final"


class Part(StrEnum):
    NARRATION = "narration"
    PICTURE = "picture"
    MUSIC = "music"
