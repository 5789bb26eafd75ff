"""Uploads to YouTube."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlmodel import Field

from inkreel.youtube.listing import Privacy, VideoKind
from models.tables.columns import NEVER_REUSE_IDS, Row, json_column, owned_by, word_column


class FinishingStep(StrEnum):
    """What a video is given once it has arrived, in this order: it comes out only at the end."""

    CAPTIONS = "captions"
    THUMBNAIL = "thumbnail"
    TITLE = "title"
    DESCRIPTION = "description"
    TAGS = "tags"
    PLAYLIST = "playlist"
    VISIBILITY = "visibility"


class VideoUpload(Row, table=True):
    """One video on YouTube, from the moment that it is asked for."""

    __tablename__ = "video_upload"
    __table_args__ = NEVER_REUSE_IDS

    episode_id: int = owned_by("episode")
    material: VideoKind = word_column(VideoKind)
    scene_number: int | None = None
    sentence: int = 1
    """With `scene_number`, where a short begins."""
    seconds: float
    source_key: str
    """Of the work that was approved. Once the episode's differs, this video is out of date."""
    channel_id: str
    listing: dict[str, Any] = json_column(dict)
    """The fields of a `VideoListing`."""
    playlist: str = ""
    privacy: Privacy = word_column(Privacy, default=Privacy.PRIVATE)
    """With `publish_at`, what is asked for while that is owed, and then what YouTube last said."""
    publish_at: datetime | None = None
    takes_slot: bool = False
    """Whether `publish_at` is a weekly slot, and so moves on if it is missed or taken."""
    session: str | None = Field(default=None, repr=False)
    """The address that takes the bytes. It is a secret, and never leaves the workspace."""
    file_key: str = ""
    size: int = 0
    mark: str = ""
    """A tag that only this session's video has."""
    may_have_arrived: bool = False
    """Set before the last byte is sent."""
    video_id: str | None = None
    owed: list[str] = json_column(list)
    """The `FinishingStep`s that the video still lacks."""
    was_public: bool = False
    """Whether anyone could find it when YouTube was last heard from."""
    loss: str = ""
    """Why YouTube no longer has the video."""

    @property
    def url(self) -> str | None:
        return self.video_id and f"https://www.youtube.com/watch?v={self.video_id}"
