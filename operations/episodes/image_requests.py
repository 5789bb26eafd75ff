"""The request from which a scene's picture is painted."""

from dataclasses import replace

from sqlmodel import Session, select

from inkreel.assets import key_of
from inkreel.providers.media_requests import MediaRequest
from inkreel.providers.protocols import PictureBrief
from models.tables import Picture
from operations.episodes.state import EpisodeState, SceneState


def picture_request(
    session: Session,
    state: EpisodeState,
    target: SceneState,
    looks: tuple[str, ...],
    taken: set[str | None],
) -> MediaRequest:
    """Return a request whose picture is not rejected, and not among the neighbours' `taken`."""
    scene, size = target.scene, (state.video.width, state.video.height)
    seed = int(key_of(scene.picture_description, scene.number, scene.picture_take)[:7], 16)
    style = state.project.visual_style
    brief = PictureBrief(scene.picture_description, scene.mood, style, *size, seed, looks)
    while True:
        request = MediaRequest(state.episode.providers["painter"], brief)
        rejected = select(Picture.id).filter_by(key=request.key, rejected=True)
        if request.key not in taken and not session.exec(rejected).first():
            return request
        brief = replace(brief, seed=brief.seed + 1)
