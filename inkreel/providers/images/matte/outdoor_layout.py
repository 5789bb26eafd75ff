"""Placing the buildings, people and animals that a description names in an outdoor scene."""

from typing import NamedTuple

from inkreel.providers.images.matte import buildings, figures, plants, terrain
from inkreel.providers.images.matte.composition import Composition
from inkreel.providers.images.matte.shapes import Sprite, moved, oval, rgb
from inkreel.scenes.analysis.scenery import PEOPLE

_ADULTS = {"crowd": 6, "pair": 2, "figure": 1, "woman": 1}


class Landmark(NamedTuple):
    sprite: Sprite
    height: float
    """In the middle distance."""


def landmark(comp: Composition) -> Landmark | None:
    """Return the building that the scene calls for, if any."""
    rng, lit = comp.rng, comp.lamps_lit
    for name in (comp.place, comp.scenery.beyond, *comp.scenery.things):
        match name:
            case "castle":
                return Landmark(buildings.castle(rng, lit=lit), 0.33)
            case "ruins":
                return Landmark(buildings.ruins(rng), 0.27)
            case "lighthouse":
                return Landmark(buildings.lighthouse(lit=lit), 0.32)
            case "graveyard" | "chapel":
                return Landmark(buildings.chapel(rng, lit=lit), 0.27)
            case "tower":
                return Landmark(buildings.tower(rng, lit=lit), 0.29)
            case "windmill":
                return Landmark(buildings.windmill(rng, lit=lit), 0.25)
            case "village":
                return Landmark(_village(comp), 0.21)
            case "farm" | "house":
                return Landmark(buildings.house(rng, lit=lit, snowy=comp.is_snowy), 0.13)
    return None


def _village(comp: Composition) -> Sprite:
    rng = comp.rng
    sprite = moved(buildings.chapel(rng, lit=comp.lamps_lit), 0.1, 0.04)
    for x in (-1.15, 1.1, -0.72, 0.62, -0.3, 0.3):
        home = buildings.house(rng, lit=comp.lamps_lit and comp.chance(0.8), snowy=comp.is_snowy)
        spot = x + rng.normal(0, 0.05)
        sprite += moved(home, spot, -0.03 - 0.04 * abs(x), rng.uniform(0.27, 0.38))
    return sprite


def wears_skirt(comp: Composition, index: int) -> bool:
    """A lone figure of whom nothing is said wears a coat or a cloak, and could be anyone."""
    return (comp.has("woman") and index == 0) or (comp.has("pair", "crowd") and comp.chance(0.4))


def people(comp: Composition) -> list[Sprite]:
    count = next((count for thing, count in _ADULTS.items() if comp.has(thing)), 0)
    carries = comp.has("lantern") or (comp.is_night and comp.chance(0.5))
    group = [
        figures.person(comp.rng, skirt=wears_skirt(comp, index), lantern=carries and index == 0)
        for index in range(count)
    ]
    if comp.has("child"):
        group.append(figures.person(comp.rng, child=True, lantern=carries and not group))
    return group


def populate(comp: Composition, x: float, y: float, size: float, depth: float) -> None:
    """Stand people, animals and small things around (x, y); `size` is a person's height."""
    rng = comp.rng
    cast = [(sprite, 0.42) for sprite in people(comp)]
    for kind, height in figures.ANIMAL_HEIGHTS.items():
        if comp.has(kind):
            for _ in range(3 if kind == "sheep" else 1):
                cast.append((moved(figures.animal(kind), 0, size=height), height * 1.3 + 0.15))
    if comp.has("fire"):
        cast.insert(min(len(cast), 1), (moved(buildings.fire(rng), 0, size=0.42), 0.9))
    if comp.has("table", "teapot"):
        cast.append((moved(buildings.tea_table(), 0, size=0.52), 1.6))
    if comp.has("mushrooms"):
        cast.append((moved(plants.mushrooms(rng), 0, size=0.4), 0.7))
    if comp.has("lantern") and not comp.has(*PEOPLE):
        cast.append((moved(buildings.lamp_post(lit=True), 0, size=1.7), 0.5))
    middle = x
    x -= sum(width for _, width in cast) * size / 2
    for sprite, width in cast:
        x += width * size / 2
        foot = y + rng.uniform(0, 0.07) * size
        shadow = oval(x - comp.toward_sun(x) * size * 0.12, foot, width * size * 0.6, size * 0.025)
        comp.canvas.scale(comp.canvas.mask([shadow], blur=0.002), 0.68)
        if any(part.glows for part in sprite):
            comp.canvas.lighten(comp.canvas.spot(x, foot, size * 1.6, size * 0.4), rgb("b0682a"))
        inward = 1 if x < middle else -1
        facing = inward if len(cast) > 1 else 0
        is_pale = float(sprite[-1].colour.min()) > 0.7  # wool and linen keep their light
        comp.put(sprite, x, foot, size, max(depth, 0.28) if is_pale else depth, facing=facing)
        x += width * size / 2


def flock(comp: Composition, likelihood: float = 0.35) -> None:
    rng = comp.rng
    is_fair = not comp.is_night and not comp.is_overcast
    if comp.has("birds") or (is_fair and comp.chance(likelihood)):
        x, y = comp.across(rng.uniform(0.3, 0.7)), comp.horizon * rng.uniform(0.35, 0.55)
        comp.put(figures.birds(rng, int(rng.integers(4, 10))), x, y, 0.16, 0.35)


def grove(comp: Composition, ground: terrain.Ground, x: float, size: float, *, firs: bool) -> None:
    for offset, scale in ((-0.5, 0.62), (0.55, 0.75), (0, 1))[int(comp.rng.integers(3)) :]:
        spot = x + offset * size
        foot = ground.at(spot) + size * 0.05
        comp.put(terrain.tree(comp, fir=firs), spot, foot, size * scale, ground.depth - 0.03)
