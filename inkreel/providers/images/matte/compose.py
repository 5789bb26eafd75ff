"""Reads a brief, and has the right kind of scene painted and finished."""

import zlib
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PIL import Image, ImageOps

from inkreel.providers.images.matte import (
    atmosphere,
    caves_and_space,
    gardens,
    interiors,
    lakes,
    landscapes,
    seascapes,
    street,
    wilderness,
)
from inkreel.providers.images.matte.canvas import Canvas
from inkreel.providers.images.matte.composition import Composition
from inkreel.providers.images.matte.palette import HOUR_OF_MOOD, choose_palette
from inkreel.providers.images.matte.shapes import Array, pick
from inkreel.providers.protocols import PictureBrief
from inkreel.scenes.analysis.scenery import INTERIORS, read_description, read_moods

_OUTDOORS: dict[str, Callable[[Composition], None]] = {
    **landscapes.SCENES,
    **seascapes.SCENES,
    **wilderness.SCENES,
    **lakes.SCENES,
    "garden": gardens.paint_garden,
    "city": street.paint_city,
}
_ASPECTS = (0.55, 2.5)
_HEIGHTS = (360, 2560)


def compose(brief: PictureBrief) -> Image.Image:
    rng = np.random.default_rng([brief.seed % 2**64, zlib.crc32(ascii(brief.description).encode())])
    scenery = read_description(brief.description)
    mood = next(iter(read_moods(brief.mood) + read_moods(brief.description)), "calm")
    place = scenery.place or pick(rng, ["meadow", "lake", "forest", "mountains", "road"])
    hour = scenery.hour or HOUR_OF_MOOD[mood]
    scenery = replace(scenery, place=place, hour=hour)
    palette = choose_palette(hour, scenery.weather, mood, rng)

    # Scenes are composed for ordinary shapes and sizes; any other frame is cut from one of those.
    aspect = float(np.clip(brief.width / brief.height, *_ASPECTS))
    height = int(np.clip(max(brief.height, brief.width / aspect), *_HEIGHTS))
    shot = Composition(Canvas(round(height * aspect), height), rng, palette, scenery, mood)
    if place in INTERIORS:
        interiors.paint_interior(shot, _view_from_window(shot))
    elif place in caves_and_space.SCENES:
        caves_and_space.SCENES[place](shot)
    else:
        _paint_outdoors(shot)
    picture = Image.fromarray(atmosphere.develop(shot, brief.style))
    size = (brief.width, brief.height)
    return (
        picture if picture.size == size else ImageOps.fit(picture, size, Image.Resampling.LANCZOS)
    )


def _paint_outdoors(shot: Composition) -> None:
    _OUTDOORS[shot.place](shot)
    atmosphere.light_shafts(shot)
    atmosphere.fill_the_air(shot)


def _view_from_window(shot: Composition) -> Array:
    usual = "sea" if shot.place == "cabin" else "meadow"
    beyond = shot.scenery.beyond or usual
    scenery = replace(shot.scenery, place=beyond, beyond=None, things=())
    side = shot.canvas.rows // 2
    view = Composition(
        Canvas(side, side), shot.rng, shot.palette, scenery, shot.mood, is_glimpse=True
    )
    _paint_outdoors(view)
    return view.canvas.pixels
