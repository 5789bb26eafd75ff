"""Arranges a room's furniture, people and animals so that none hides another."""

import numpy as np

from inkreel.providers.images.matte import figures, furniture, outdoor_layout
from inkreel.providers.images.matte.furniture import CLOTHS, WOOD
from inkreel.providers.images.matte.perspective import FLOOR, THINGS, Frame, Stage
from inkreel.providers.images.matte.shapes import Array, pick, rect, rgb
from inkreel.providers.images.matte.wall_fixtures import FixtureBuilder


def hang_lantern(stage: Stage, below: Array, ceiling: float, height: float) -> None:
    stage.panel(
        Frame.standing(below[0], below[2]),
        [rect(-0.008, height + 0.36, 0.008, ceiling)],
        WOOD * 0.2,
    )
    furniture.burn(stage, furniture.lantern(), below + np.array([0, height, 0]), 0.38, 0.85)


def _hiding(stage: Stage, spot: Array, room: float, others: list[tuple[Array, float]]) -> float:
    """Return how much a thing here would overlap the others, or leave the picture."""
    x, _, scale = stage.locate(spot)
    half = room * scale * 0.6
    overlap = 3 * max(abs(x - stage.shot.width / 2) + half * 1.6 - stage.shot.width * 0.46, 0)
    for other, size in others:
        other_x, _, other_scale = stage.locate(other)
        overlap += max(half + size * other_scale * 0.6 - abs(x - other_x), 0)
    return overlap


def furnish(fitter: FixtureBuilder, taken: list[Array], width: float, length: float) -> None:
    stage, shot, rng = fitter.stage, fitter.stage.shot, fitter.stage.shot.rng
    place = shot.place
    showing = [(spot, 1.0) for spot in fitter.centrepieces]

    def free_spot(
        room: float, near: float = 3.3, far: float = 5.2, *, needed: bool = True
    ) -> Array | None:
        options = []
        for _ in range(40):
            spot = stage.floor_spot(
                shot.across(rng.uniform(0.14, 0.86)),
                rng.uniform(near, far) * stage.focal * stage.subject_distance / 4.2,
            )
            if place == "church":
                spot[0] = rng.uniform(-0.4, 0.4)
            inside = abs(spot[0]) < width / 2 - room * 0.7 and spot[2] < length - room * 0.5
            if inside and all(np.linalg.norm(spot - other) > room for other in taken):
                options.append(spot)
        if not options:
            return None
        spot = min(options[:12], key=lambda option: _hiding(stage, option, room, showing))
        if not needed and _hiding(stage, spot, room, showing) > 0.14:
            return None
        taken.append(spot)
        showing.append((spot, room))
        return spot

    stage.begin(FLOOR)
    if place in ("room", "library", "bedroom"):
        furniture.rug(stage, rng.uniform(-0.5, 0.5), length - 2.2, rgb(pick(rng, CLOTHS)))
    lit = shot.lamps_lit or shot.has("candle", "lantern") or place == "cellar"
    standing = outdoor_layout.people(shot)
    has_table = place not in ("hall", "church", "bedroom", "cellar") or (
        shot.has("table") and place != "church"
    )
    for index in range(has_table * (2 if place == "inn" and stage.subject_distance > 3 else 1)):
        if (spot := free_spot(1.25)) is None:
            continue
        frame = Frame.standing(
            spot[0], spot[2], rng.uniform(-0.2, 0.2) - np.arcsin(stage.view[2, 0]) * 0.6
        )
        furniture.table(stage, frame, lit=lit)
        sits = index == 0 and not shot.has("child") and shot.chance(0.7)
        for side in (-1, 1):
            seat = frame.at(side * 0.98)
            taken.append(seat)
            if sits and standing:
                standing.pop()
                stage.begin(THINGS, seat)
                stage.shadow(frame.shifted(side * 0.9), 0.25, 0.15, 0.9)
                stage.sprite(
                    figures.sitter(rng, skirt=outdoor_layout.wears_skirt(shot, len(standing))),
                    seat,
                    1.72,
                    -side,
                )
            elif shot.chance(0.7):
                furniture.chair(
                    stage, Frame.standing(seat[0], seat[2], -side * rng.uniform(0.7, 1.2))
                )
    for index, figure in enumerate(standing):
        if (spot := free_spot(0.6, 4.0, 7 if length > 10 else 5.5)) is not None:
            stage.begin(THINGS, spot)
            stage.shadow(Frame.standing(spot[0], spot[2]), 0.17, 0.1, 1.4)
            stage.sprite(
                figure,
                spot,
                1.72 - 0.06 * (index % 2),
                1 if stage.locate(spot)[0] < shot.width / 2 else -1,
            )
    if place in ("room", "library") and (spot := free_spot(0.95, needed=False)) is not None:
        inward = 1 if stage.locate(spot)[0] < shot.width / 2 else -1
        furniture.armchair(
            stage,
            Frame.standing(spot[0], spot[2], inward * 0.4 - np.arcsin(stage.view[2, 0])),
            fitter.cloth,
        )
    if (shot.has("chest") or place in ("cabin", "cellar", "bedroom")) and (
        spot := free_spot(0.9, needed=shot.has("chest"))
    ) is not None:
        furniture.chest(stage, Frame.standing(spot[0], spot[2], rng.uniform(-0.4, 0.4)))
    for kind in ("cat", "dog", "rabbit"):
        if shot.has(kind) and (spot := free_spot(0.5)) is not None:
            stage.begin(THINGS, spot)
            stage.shadow(Frame.standing(spot[0], spot[2]), 0.15, 0.08, 0.3)
            stage.sprite(
                figures.animal(kind), spot, figures.ANIMAL_HEIGHTS[kind] * 1.5, pick(rng, [-1, 1])
            )
    if (
        lit
        and length < 10
        and (place in ("inn", "cabin") or len(stage.lights) < 3 or not has_table)
    ):
        spot = stage.floor_spot(
            shot.across(0.5 - shot.side * rng.uniform(0, 0.2)), stage.subject_distance
        )
        stage.begin(THINGS, spot)
        hang_lantern(stage, spot, fitter.height, min(fitter.height - 0.65, 2.05))
