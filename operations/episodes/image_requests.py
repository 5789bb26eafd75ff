"""The order that a scene's picture is painted from."""

from dataclasses import replace

from sqlmodel import Session, select

from inkreel.assets import key_of
from inkreel.providers.media_requests import MediaRequest
from inkreel.providers.protocols import PictureBrief
from models.tables import Picture
from operations.episodes.state import EpisodeState, SceneState


def order_picture(
    session: Session,
    state: EpisodeState,
    wanting: SceneState,
    looks: tuple[str, ...],
    taken: set[str | None],
) -> MediaRequest:
    """`taken` are the keys of its neighbours' pictures."""
    scene, size = wanting.scene, (state.video.width, state.video.height)
    seed = int(key_of(scene.picture_description, scene.number, scene.picture_take)[:7], 16)
    style = state.project.visual_style
    brief = PictureBrief(scene.picture_description, scene.mood, style, *size, seed, looks)
    while True:
        order = MediaRequest(state.episode.providers["painter"], brief)
        rejected = select(Picture.id).filter_by(key=order.key, rejected=True)
        if order.key not in taken and not session.exec(rejected).first():
            return order
        brief = replace(brief, seed=brief.seed + 1)
