"""Giving an uploaded video its captions, thumbnail and playlist, and only then letting it out."""

from datetime import timedelta
from functools import partial
from pathlib import Path

from agents.base import News
from inkreel.errors import Conflict
from inkreel.integrity import is_whole
from inkreel.youtube.choices import Privacy
from inkreel.youtube.client import YouTube
from inkreel.youtube.slots import is_free
from inkreel.youtube.transport import Declined
from models.tables.columns import now
from models.tables.youtube import Touch, VideoUpload
from operations.runs.context import Job
from operations.runs.notifications import file_news
from operations.youtube.accounts import connected
from operations.youtube.playlists import add_to_playlist, with_playlist
from operations.youtube.records import find_upload, free_slot, update_upload
from operations.youtube.sources import parcel_of
from operations.youtube.upload import ordered_source, patiently, upload_of
from operations.youtube.video_status import keep_link_true

_TOO_NEAR = timedelta(minutes=1)
_UNVERIFIED = " Custom thumbnails need a channel that is verified at youtube.com/verify."


def finish(job: Job) -> None:
    """What YouTube declines stays owed, with a warning, and the next run tries it again."""
    upload = upload_of(job)
    owed = [touch for touch in Touch if touch in upload.owed]
    with connected(job.workspace, upload.material.channel) as youtube:
        for done, touch in enumerate(owed):
            job.pause(0)
            job.progress(done, len(owed))
            try:
                patiently(job, partial(_give, job, youtube, touch))
            except (Declined, Conflict) as refusal:
                if touch is Touch.VISIBILITY:
                    raise
                is_forbidden = isinstance(refusal, Declined) and refusal.reason == "forbidden"
                advice = _UNVERIFIED * (touch is Touch.THUMBNAIL and is_forbidden)
                job.warn(f"The video did not get its {touch}. {refusal}{advice}")
            else:
                with job.workspace.db.write() as session:
                    upload = find_upload(session, upload.id)
                    upload.owed = [other for other in upload.owed if other != touch]
    if not {Touch.CAPTIONS, Touch.THUMBNAIL} & set(upload.owed):
        parcel_of(job.workspace, upload).discard()


def _give(job: Job, youtube: YouTube, touch: Touch) -> None:
    upload = upload_of(job)
    video = upload.video_id
    assert video
    parcel = parcel_of(job.workspace, upload)
    match touch:
        case Touch.CAPTIONS:
            captions = _packed(job, upload, parcel.captions)
            youtube.add_captions(video, upload.listing["language"], captions)
        case Touch.THUMBNAIL:
            youtube.set_thumbnail(video, _packed(job, upload, parcel.thumbnail))
        case Touch.PLAYLIST:
            if warning := add_to_playlist(youtube, upload, video):
                job.warn(warning)
        case Touch.VISIBILITY:
            _release(job, youtube, upload, video)
        case _:
            youtube.reword(video, **{touch.value: upload.listing[touch]})


def _packed(job: Job, upload: VideoUpload, path: Path) -> bytes:
    if not is_whole(path):  # a backup holds no parcels
        ordered_source(job, upload).pack(parcel_of(job.workspace, upload))
    return path.read_bytes()


def _release(job: Job, youtube: YouTube, upload: VideoUpload, video: str) -> None:
    if due := upload.publish_at:
        recent = youtube.recent_videos(youtube.channel())
        if any(v.id == video and v.privacy is Privacy.PUBLIC for v in recent):
            # An earlier run scheduled it and was cut off, and its time has come since.
            out = {"privacy": Privacy.PUBLIC, "publish_at": None, "owed": with_playlist(upload)}
            upload = update_upload(job.workspace, upload.id, **out)
            keep_link_true(job.workspace, upload, is_public=True)
            return
        taken = [v.publish_at for v in recent if v.publish_at and v.id != video]
        is_missed = due <= now() + _TOO_NEAR
        if upload.takes_slot and (is_missed or not is_free(due, taken)):
            with job.workspace.db.write() as session:
                upload = find_upload(session, upload.id)
                upload.publish_at = free_slot(job.workspace, session, upload, *taken)
            job.note("Its slot was taken or has passed, so it takes the next free one.")
        elif is_missed:
            said = f"“{upload.listing['title']}” reached YouTube after its time, and stays private."
            job.warn(said)
            file_news(job.workspace, "teo", [News(f"youtube-late:{video}-{due:%Y%m%d%H%M}", said)])
            upload = update_upload(job.workspace, upload.id, publish_at=None)
    youtube.release(video, upload.privacy, upload.publish_at)
    keep_link_true(job.workspace, upload, is_public=upload.privacy is Privacy.PUBLIC)
