"""The choices for an upload: its channel, its privacy, and the kind of video."""

from enum import StrEnum


class Channel(StrEnum):
    MAIN = "main"
    AMBIENT = "ambient"


class Privacy(StrEnum):
    PRIVATE = "private"
    UNLISTED = "unlisted"
    PUBLIC = "public"


class VideoKind(StrEnum):
    """What is uploaded of an episode."""

    EPISODE = "episode"
    SHORT = "short"
    SOUNDTRACK = "soundtrack"

    @property
    def channel(self) -> Channel:
        return Channel.AMBIENT if self is VideoKind.SOUNDTRACK else Channel.MAIN
