"""Puts the things that a description names into an outdoor scene."""

from inkreel.providers.images.matte import buildings, figures, plants, terrain
from inkreel.providers.images.matte.composition import Composition
from inkreel.providers.images.matte.shapes import Sprite, moved, oval, rgb
from inkreel.scenes.analysis.scenery import PEOPLE


def landmark(shot: Composition) -> tuple[Sprite, float] | None:
    """Return the building that the scene calls for, and its height in the middle distance."""
    rng, lit = shot.rng, shot.lamps_lit
    for name in (shot.place, shot.scenery.beyond, *shot.scenery.things):
        match name:
            case "castle":
                return buildings.castle(rng, lit=lit), 0.33
            case "ruins":
                return buildings.ruins(rng), 0.27
            case "lighthouse":
                return buildings.lighthouse(lit=lit), 0.32
            case "graveyard" | "chapel":
                return buildings.chapel(rng, lit=lit), 0.27
            case "tower":
                return buildings.tower(rng, lit=lit), 0.29
            case "windmill":
                return buildings.windmill(rng, lit=lit), 0.25
            case "village":
                return _village(shot), 0.21
            case "farm" | "house":
                return buildings.house(rng, lit=lit, snowy=shot.is_snowy), 0.13
    return None


def _village(shot: Composition) -> Sprite:
    rng = shot.rng
    sprite = moved(buildings.chapel(rng, lit=shot.lamps_lit), 0.1, 0.04)
    for x in (-1.15, 1.1, -0.72, 0.62, -0.3, 0.3):
        home = buildings.house(rng, lit=shot.lamps_lit and shot.chance(0.8), snowy=shot.is_snowy)
        sprite += moved(
            home, x + rng.normal(0, 0.05), -0.03 - 0.04 * abs(x), rng.uniform(0.27, 0.38)
        )
    return sprite


def wears_skirt(shot: Composition, index: int) -> bool:
    """A lone figure of whom nothing is said wears a coat or a cloak, and could be anyone."""
    return (shot.has("woman") and index == 0) or (shot.has("pair", "crowd") and shot.chance(0.4))


def people(shot: Composition) -> list[Sprite]:
    count = 6 if shot.has("crowd") else 2 if shot.has("pair") else int(shot.has("figure", "woman"))
    carries = shot.has("lantern") or (shot.is_night and shot.chance(0.5))
    group = [
        figures.person(shot.rng, skirt=wears_skirt(shot, index), lantern=carries and index == 0)
        for index in range(count)
    ]
    if shot.has("child"):
        group.append(figures.person(shot.rng, child=True, lantern=carries and not group))
    return group


def populate(shot: Composition, x: float, y: float, size: float, depth: float) -> None:
    """Stand people, animals and small things around (x, y); `size` is a person's height."""
    rng = shot.rng
    cast = [(sprite, 0.42) for sprite in people(shot)]
    for kind, height in figures.ANIMAL_HEIGHTS.items():
        if shot.has(kind):
            for _ in range(3 if kind == "sheep" else 1):
                cast.append((moved(figures.animal(kind), 0, size=height), height * 1.3 + 0.15))
    if shot.has("fire"):
        cast.insert(min(len(cast), 1), (moved(buildings.fire(rng), 0, size=0.42), 0.9))
    if shot.has("table", "teapot"):
        cast.append((moved(buildings.tea_table(), 0, size=0.52), 1.6))
    if shot.has("mushrooms"):
        cast.append((moved(plants.mushrooms(rng), 0, size=0.4), 0.7))
    if shot.has("lantern") and not shot.has(*PEOPLE):
        cast.append((moved(buildings.lamp_post(lit=True), 0, size=1.7), 0.5))
    middle = x
    x -= sum(room for _, room in cast) * size / 2
    for sprite, room in cast:
        x += room * size / 2
        foot = y + rng.uniform(0, 0.07) * size
        shadow = oval(x - shot.toward_sun(x) * size * 0.12, foot, room * size * 0.6, size * 0.025)
        shot.canvas.scale(shot.canvas.mask([shadow], blur=0.002), 0.68)
        if any(part.glows for part in sprite):
            shot.canvas.lighten(shot.canvas.spot(x, foot, size * 1.6, size * 0.4), rgb("b0682a"))
        facing = 0 if len(cast) == 1 else 1 if x < middle else -1
        is_pale = float(sprite[-1].colour.min()) > 0.7  # wool and linen keep their light
        shot.put(sprite, x, foot, size, max(depth, 0.28) if is_pale else depth, facing=facing)
        x += room * size / 2


def flock(shot: Composition, likelihood: float = 0.35) -> None:
    rng = shot.rng
    if shot.has("birds") or (
        not shot.is_night and not shot.is_overcast and shot.chance(likelihood)
    ):
        x, y = shot.across(rng.uniform(0.3, 0.7)), shot.horizon * rng.uniform(0.35, 0.55)
        shot.put(figures.birds(rng, int(rng.integers(4, 10))), x, y, 0.16, 0.35)


def grove(shot: Composition, ground: terrain.Ground, x: float, size: float, *, firs: bool) -> None:
    for offset, scale in ((-0.5, 0.62), (0.55, 0.75), (0, 1))[int(shot.rng.integers(3)) :]:
        spot = x + offset * size
        shot.put(
            terrain.tree(shot, fir=firs),
            spot,
            ground.at(spot) + size * 0.05,
            size * scale,
            ground.depth - 0.03,
        )
