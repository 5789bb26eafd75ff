"""Getting an upload's bytes to YouTube as exactly one video, whatever is cut off or killed.

The session's address is saved before the first byte leaves, and `may_have_arrived` before the
last. A new session is opened only once the old one is known to have made no video: by its own
answer, or, if YouTube has forgotten it, by the absence of its mark among the channel's videos.
"""

import secrets
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from inkreel import files
from inkreel.assets import key_of_file
from inkreel.errors import Conflict, InvalidInput
from inkreel.integrity import is_whole
from inkreel.providers.clients.retries import TransientError, with_retries
from inkreel.youtube.client import SessionExpired, YouTube
from inkreel.youtube.listing import VideoListing
from models.tables.youtube import VideoUpload
from operations.episodes.state import read_state
from operations.runs.context import RunContext
from operations.youtube.accounts import connected, require_account
from operations.youtube.records import get_upload, update_upload
from operations.youtube.sources import UploadSource, source_of, upload_files_of

T = TypeVar("T")

_RETRIES = 7
_UNVERIFIED_SECONDS = 15 * 60


def upload_of(ctx: RunContext) -> VideoUpload:
    if "upload_id" not in ctx.run.parameters:
        raise InvalidInput("An upload is started with `inkreel publish`, or in the app.")
    return get_upload(ctx.workspace, ctx.run.parameters["upload_id"])


def check_channel(ctx: RunContext) -> None:
    """Check, before rendering, that the channel will take the video, or has it already."""
    upload = upload_of(ctx)
    if upload.loss:
        raise Conflict(f"The video is gone from YouTube: {upload.loss}.")
    if require_account(ctx.workspace, upload.material.channel).channel_id != upload.channel_id:
        raise Conflict("This upload is for another channel than the one you are signed in to.")
    if upload.video_id:
        return
    with connected(ctx.workspace, upload.material.channel) as youtube:
        channel = with_upload_retries(ctx, youtube.channel)
        with_upload_retries(ctx, lambda: _bytes_received(ctx, youtube))
    is_long = upload.seconds > _UNVERIFIED_SECONDS
    if is_long and not channel.takes_long_videos and not upload_of(ctx).video_id:
        raise Conflict(
            f"“{channel.title}” may not upload videos of more than 15 minutes. "
            "Verify the channel at youtube.com/verify, and try again."
        )


def needs_packing(ctx: RunContext) -> bool:
    upload = upload_of(ctx)
    return not upload.video_id and not is_whole(upload_files_of(ctx.workspace, upload).video)


def pack(ctx: RunContext) -> None:
    upload = upload_of(ctx)
    requested_source(ctx, upload).pack(upload_files_of(ctx.workspace, upload))


def requested_source(ctx: RunContext, upload: VideoUpload) -> UploadSource:
    state = read_state(ctx.workspace, upload.episode_id)
    source = source_of(state, upload.material, upload.scene_number, upload.sentence, upload.seconds)
    if source.key != upload.source_key:
        raise Conflict(f"{state.label} has changed since its upload was asked for. Ask again.")
    return source


def send(ctx: RunContext) -> None:
    upload = upload_of(ctx)
    path = upload_files_of(ctx.workspace, upload).video
    file_key, size, furthest = key_of_file(path), path.stat().st_size, 0

    def send_the_rest(youtube: YouTube) -> None:
        arrived, upload = _bytes_received(ctx, youtube), upload_of(ctx)
        if upload.video_id:
            return
        if arrived is None or upload.file_key != file_key:
            arrived, mark = 0, f"inkreel{secrets.token_hex(8)}"
            fresh = {"session": None, "may_have_arrived": False, "file_key": file_key}
            upload = update_upload(ctx.workspace, upload.id, **fresh, size=size, mark=mark)
        listing = VideoListing(**upload.listing)
        marked = replace(listing, tags=[*listing.tags, upload.mark])
        chunk_bytes = 1024 * ctx.workspace.settings.youtube_chunk_kib
        video_id = youtube.send(path, marked, chunk_bytes, before_chunk, upload.session, arrived)
        _record_video(ctx, video_id)

    def before_chunk(session: str, arrived: int, is_last: bool) -> None:
        nonlocal furthest
        furthest = max(furthest, arrived)
        ctx.pause(0)
        ctx.progress(arrived, size)
        certain = {"may_have_arrived": True} if is_last else {}
        update_upload(ctx.workspace, upload.id, session=session, **certain)

    def send_until_stalled(youtube: YouTube) -> None:
        """An error that follows progress uses up no retry, or a long upload could never end."""
        before = furthest
        try:
            send_the_rest(youtube)
        except TransientError as error:
            if furthest == before or error.wait:
                raise
            ctx.pause(1)

    with connected(ctx.workspace, upload.material.channel) as youtube:
        while not upload_of(ctx).video_id:
            with_upload_retries(ctx, lambda: send_until_stalled(youtube))


def with_upload_retries(ctx: RunContext, request: Callable[[], T]) -> T:
    """Try again after transient errors, waiting twice as long each time: two minutes in all."""
    return with_retries(request, ctx.provider_context, _RETRIES)


def _bytes_received(ctx: RunContext, youtube: YouTube) -> int | None:
    """Return the bytes that the open session has, if one is open. A finished video is recorded."""
    upload = upload_of(ctx)
    if not upload.session:
        return None
    try:
        answer = youtube.probe(upload.session, upload.size)
    except SessionExpired:
        recent = youtube.recent_videos(youtube.channel()) if upload.may_have_arrived else []
        if not (answer := next((v.id for v in recent if upload.mark in v.tags), "")):
            update_upload(ctx.workspace, upload.id, session=None, may_have_arrived=False)
            return None
    if isinstance(answer, str):
        _record_video(ctx, answer)
        return None
    if upload.may_have_arrived and not is_whole(upload_files_of(ctx.workspace, upload).video):
        # It did not arrive and cannot be continued, so a newer version may take its place.
        update_upload(ctx.workspace, upload.id, may_have_arrived=False)
    return answer


def _record_video(ctx: RunContext, video_id: str) -> None:
    upload = update_upload(ctx.workspace, upload_of(ctx).id, video_id=video_id, session=None)
    files.try_delete(upload_files_of(ctx.workspace, upload).video)
