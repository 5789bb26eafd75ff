"""Putting a video in its playlist, whose title must not tell of it before its time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from inkreel.youtube.choices import Privacy
from models.tables.youtube import FinishingStep, VideoUpload

if TYPE_CHECKING:
    from inkreel.youtube.client import YouTube


def add_to_playlist(youtube: YouTube, upload: VideoUpload, video: str) -> str | None:
    """Return a warning if the playlist hides a video that is, or will be, public.

    YouTube cannot schedule a playlist, so a new one waits until a scheduled video is out.
    """
    if not (playlist := youtube.find_playlist(upload.playlist)):
        if upload.publish_at:
            return None
        playlist = youtube.make_playlist(upload.playlist, upload.privacy)
    youtube.add_to_playlist(video, playlist.id)
    comes_out = upload.publish_at or upload.privacy is Privacy.PUBLIC
    if comes_out and playlist.privacy is not Privacy.PUBLIC:
        said = f"The playlist “{upload.playlist}” is {playlist.privacy}."
        return f"{said} Change that in YouTube Studio."
    return None


def with_playlist(upload: VideoUpload) -> list[str]:
    """Return what a scheduled video is owed once it has come out."""
    owed = {*upload.owed, FinishingStep.PLAYLIST} if upload.playlist else set(upload.owed)
    return [touch for touch in FinishingStep if touch in owed]
