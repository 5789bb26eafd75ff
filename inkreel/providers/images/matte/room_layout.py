"""Arranging a room's furniture, people and animals so that none hides another."""

from dataclasses import dataclass

import numpy as np

from inkreel.providers.images.matte import figures, furniture, outdoor_layout
from inkreel.providers.images.matte.furniture import CLOTHS, WOOD
from inkreel.providers.images.matte.perspective import FLOOR, THINGS, Frame, World
from inkreel.providers.images.matte.shapes import Array, Sprite, pick, rect, rgb
from inkreel.providers.images.matte.wall_fixtures import FixtureBuilder


def hang_lantern(world: World, below: Array, ceiling: float, height: float) -> None:
    chain = rect(-0.008, height + 0.36, 0.008, ceiling)
    world.panel(Frame.standing_at(below), [chain], WOOD * 0.2)
    furniture.place_flame(world, furniture.lantern(), below + np.array([0, height, 0]), 0.38, 0.85)


@dataclass
class _Floor:
    """Finds free spots on a room's floor."""

    world: World
    width: float
    length: float
    taken: list[Array]
    on_show: list[tuple[Array, float]]
    """The spot and size of each thing that should stay visible."""

    def claim(
        self, size: float, near: float = 3.3, far: float = 5.2, *, needed: bool = True
    ) -> Array | None:
        """Take the spot that hides least. Unless `needed`, take none that hides much."""
        world, comp = self.world, self.world.comp
        options = []
        for _ in range(40):
            x = comp.across(comp.rng.uniform(0.14, 0.86))
            distance = comp.rng.uniform(near, far) * world.focal * world.subject_distance / 4.2
            spot = world.floor_spot(x, distance)
            if comp.place == "church":
                spot[0] = comp.rng.uniform(-0.4, 0.4)
            inside = abs(spot[0]) < self.width / 2 - size * 0.7 and spot[2] < self.length - size / 2
            if inside and all(np.linalg.norm(spot - other) > size for other in self.taken):
                options.append(spot)
        if not options:
            return None
        spot = min(options[:12], key=lambda option: self._overlap(option, size))
        if not needed and self._overlap(spot, size) > 0.14:
            return None
        self.taken.append(spot)
        self.on_show.append((spot, size))
        return spot

    def _overlap(self, spot: Array, size: float) -> float:
        """Return how much a thing here would overlap the others, or leave the picture."""
        x, _, scale = self.world.locate(spot)
        half, width = size * scale * 0.6, self.world.comp.width
        overlap = 3 * max(abs(x - width / 2) + half * 1.6 - width * 0.46, 0)
        for other, other_size in self.on_show:
            other_x, _, other_scale = self.world.locate(other)
            overlap += max(half + other_size * other_scale * 0.6 - abs(x - other_x), 0)
        return overlap


def furnish(builder: FixtureBuilder, taken: list[Array], width: float, length: float) -> None:
    world, comp, rng = builder.world, builder.world.comp, builder.world.comp.rng
    place = comp.place
    floor = _Floor(world, width, length, taken, [(spot, 1.0) for spot in builder.centrepieces])
    world.begin_group(FLOOR)
    if place in ("room", "library", "bedroom"):
        furniture.rug(world, rng.uniform(-0.5, 0.5), length - 2.2, rgb(pick(rng, CLOTHS)))
    lit = comp.lamps_lit or comp.has("candle", "lantern") or place == "cellar"
    standing = outdoor_layout.people(comp)
    usually_has_table = place not in ("hall", "bedroom", "cellar")
    has_table = place != "church" and (usually_has_table or comp.has("table"))
    if has_table:
        _table_and_seats(floor, standing, lit=lit, may_seat=not comp.has("child"))
    if place == "inn" and world.subject_distance > 3:
        _table_and_seats(floor, standing, lit=lit, may_seat=False)
    for index, figure in enumerate(standing):
        if (spot := floor.claim(0.6, 4.0, 7 if length > 10 else 5.5)) is not None:
            height = 1.72 - 0.06 * (index % 2)
            world.stand(figure, spot, height, _inward(world, spot), shadow=(0.17, 0.1, 1.4))
    if place in ("room", "library") and (spot := floor.claim(0.95, needed=False)) is not None:
        turn = _inward(world, spot) * 0.4 - np.arcsin(world.view[2, 0])
        furniture.armchair(world, Frame.standing_at(spot, turn), builder.cloth)
    has_chest = comp.has("chest") or place in ("cabin", "cellar", "bedroom")
    if has_chest and (spot := floor.claim(0.9, needed=comp.has("chest"))) is not None:
        furniture.chest(world, Frame.standing_at(spot, rng.uniform(-0.4, 0.4)))
    for kind in filter(comp.has, ("cat", "dog", "rabbit")):
        if (spot := floor.claim(0.5)) is not None:
            height, facing = figures.ANIMAL_HEIGHTS[kind] * 1.5, pick(rng, [-1, 1])
            world.stand(figures.animal(kind), spot, height, facing, shadow=(0.15, 0.08, 0.3))
    is_dim = place in ("inn", "cabin") or len(world.lights) < 3 or not has_table
    if lit and length < 10 and is_dim:
        x = comp.across(0.5 - comp.side * rng.uniform(0, 0.2))
        spot = world.floor_spot(x, world.subject_distance)
        world.begin_group(THINGS, spot)
        hang_lantern(world, spot, builder.height, min(builder.height - 0.65, 2.05))


def _table_and_seats(floor: _Floor, standing: list[Sprite], *, lit: bool, may_seat: bool) -> None:
    """Place a table with its chairs. People who sit down are removed from `standing`."""
    world, comp, rng = floor.world, floor.world.comp, floor.world.comp.rng
    if (spot := floor.claim(1.25)) is None:
        return
    frame = Frame.standing_at(spot, rng.uniform(-0.2, 0.2) - np.arcsin(world.view[2, 0]) * 0.6)
    furniture.table(world, frame, lit=lit)
    sits = may_seat and comp.chance(0.7)
    for side in (-1, 1):
        seat = frame.at(side * 0.98)
        floor.taken.append(seat)
        if sits and standing:
            standing.pop()
            world.begin_group(THINGS, seat)
            world.shadow(frame.shifted(side * 0.9), 0.25, 0.15, 0.9)
            sitter = figures.sitter(rng, skirt=outdoor_layout.wears_skirt(comp, len(standing)))
            world.sprite(sitter, seat, 1.72, -side)
        elif comp.chance(0.7):
            furniture.chair(world, Frame.standing_at(seat, -side * rng.uniform(0.7, 1.2)))


def _inward(world: World, spot: Array) -> int:
    return 1 if world.locate(spot)[0] < world.comp.width / 2 else -1
