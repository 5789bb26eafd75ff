"""Reading a brief, and choosing the function that paints its place."""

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

_COUNTRY = ("meadow", "road", "village", "farm", "castle", "ruins", "graveyard")
_OUTDOORS: dict[str, Callable[[Composition], None]] = {
    **dict.fromkeys(_COUNTRY, landscapes.paint_country),
    "sea": seascapes.paint_sea,
    "coast": seascapes.paint_coast,
    "lighthouse": seascapes.paint_coast,
    "harbour": seascapes.paint_harbour,
    "mountains": wilderness.paint_mountains,
    "desert": wilderness.paint_desert,
    "forest": wilderness.paint_forest,
    "lake": lakes.paint_lake,
    "marsh": lakes.paint_lake,
    "river": lakes.paint_river,
    "garden": gardens.paint_garden,
    "city": street.paint_city,
}
_WITHOUT_SKY: dict[str, Callable[[Composition], None]] = {
    "cave": caves_and_space.paint_passage,
    "tunnel": caves_and_space.paint_passage,
    "well": caves_and_space.paint_well,
    "space": caves_and_space.paint_space,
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
    comp = Composition(Canvas(round(height * aspect), height), rng, palette, scenery, mood)
    if place in INTERIORS:
        interiors.paint_interior(comp, _view_from_window(comp))
    elif place in _WITHOUT_SKY:
        _WITHOUT_SKY[place](comp)
    else:
        _paint_outdoors(comp)
    picture = Image.fromarray(atmosphere.apply_grade(comp, brief.style))
    size = (brief.width, brief.height)
    if picture.size == size:
        return picture
    return ImageOps.fit(picture, size, Image.Resampling.LANCZOS)


def _paint_outdoors(comp: Composition) -> None:
    _OUTDOORS[comp.place](comp)
    atmosphere.light_shafts(comp)
    atmosphere.paint_weather(comp)


def _view_from_window(comp: Composition) -> Array:
    usual = "sea" if comp.place == "cabin" else "meadow"
    beyond = comp.scenery.beyond or usual
    scenery = replace(comp.scenery, place=beyond, beyond=None, things=())
    canvas = Canvas(comp.canvas.rows // 2, comp.canvas.rows // 2)
    view = Composition(canvas, comp.rng, comp.palette, scenery, comp.mood, is_window_view=True)
    _paint_outdoors(view)
    return view.canvas.pixels
