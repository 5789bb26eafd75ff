"""Scenes with no sky of ours: under the ground, and in space."""

from collections.abc import Callable

import numpy as np

from inkreel.providers.images.matte import atmosphere, outdoor_layout, plants, sky, terrain
from inkreel.providers.images.matte.canvas import noise, resized
from inkreel.providers.images.matte.composition import Composition
from inkreel.providers.images.matte.palette import Palette
from inkreel.providers.images.matte.shapes import (
    Array,
    Sprite,
    SpritePart,
    jagged,
    mix,
    oval,
    pick,
    rect,
    rgb,
    smoothstep,
    stroke,
    symmetric,
    wave,
)

# The far light, the rock that it falls on, the rock in shadow, and the dark.
_UNDERGROUND = [
    "d8fff0 4fb0b0 1a4660 060c1a",
    "fff0c0 d9914a 5c3238 120a12",
    "e8e8ff 8a84d0 35306e 0a081c",
    "f4ffd0 8fae62 2c4c44 081210",
]


def _go_underground(shot: Composition) -> None:
    light, lit, shade, ink = (rgb(code) for code in pick(shot.rng, _UNDERGROUND).split())
    shot.palette = Palette(ink, shade, mix(lit, light, 0.6), light, lit, shade, ink, lit, 0.15)
    shot.is_overcast = shot.is_snowy = False
    shot.canvas.pixels[:] = light[:, None, None]


def _passage(shot: Composition) -> None:
    """Rings of rock or earth that wind away to a light."""
    rng, canvas = shot.rng, shot.canvas
    _go_underground(shot)
    is_cave = shot.place == "cave"
    shot.sun_x, shot.horizon = shot.focus, rng.uniform(0.5, 0.64)
    far = np.array([shot.focus, shot.horizon - 0.06])
    bend = rng.normal(0, (0.14 * min(shot.width, 1), 0.03))
    stretch = (rng.uniform(1.3, 1.8) if is_cave else rng.uniform(1, 1.4)) * min(1, shot.width / 1.1)
    mouth = rng.uniform(0.06, 0.2)
    angle = np.linspace(0, 2 * np.pi, 14 if is_cave else 20)
    for index, t in enumerate(np.linspace(0, 1, 8)):
        radius, depth = mouth * (0.66 / mouth) ** t, 0.97 - t**1.35 * 0.9
        centre = mix(far, np.array([shot.width / 2, 0.48]), t**1.5) + bend * np.sin(t * np.pi)
        reach = radius * (1 + rng.normal(0, 0.09 if is_cave else 0.035, len(angle)))
        reach[-1] = reach[0]
        floor = shot.horizon + (0.95 - shot.horizon) * t**1.6
        ring = centre + np.column_stack([np.cos(angle) * stretch, np.sin(angle)]) * reach[:, None]
        ring[:, 1] = np.minimum(ring[:, 1], floor + rng.normal(0, radius * 0.02, len(ring)))
        ring = jagged(rng, ring, 0.14 if is_cave else 0.1, 3)
        mask = canvas.mask([rect(-1, -1, shot.width + 1, 2)], holes=[ring])
        distance = (
            np.hypot((canvas.x - float(centre[0])) / stretch, canvas.y - float(centre[1])) / radius
        )
        inner, outer = (
            shot.palette.tone(terrain.ROCK, d)[:, None, None] for d in (depth - 0.1, depth - 0.04)
        )
        canvas.paint(
            mask, mix(inner, outer, np.clip(distance * 2 - 1.9, 0, 1)) * shot.mottle(mask, 0.05)
        )
        _facets(shot, ring, centre, radius, depth)
        canvas.fill(
            _hangings(shot, ring, centre, radius, is_cave=is_cave), mix(inner, outer, 0.4)[:, 0, 0]
        )
        for way in (-1, 1):
            x = float(centre[0]) + way * radius * stretch * rng.uniform(0.45, 0.8)
            shot.put(
                terrain.boulder(shot),
                x,
                floor + 0.01,
                radius * rng.uniform(0.08, 0.2),
                depth - 0.12,
            )
            if index > 2 and shot.chance(0.45):
                shot.put(
                    _crystals(shot) if is_cave else plants.mushrooms(rng),
                    x - way * radius * 0.18,
                    floor + 0.01,
                    radius * 0.16,
                    depth,
                )
        canvas.lighten(
            canvas.clip(
                canvas.spot(
                    float(far[0] + centre[0]) / 2, floor, radius * 0.9, 0.03 + radius * 0.2
                ),
                mask,
            ),
            shot.palette.horizon * 0.4,
        )
        if index == 5:
            stand = float(far[0] + centre[0]) / 2, floor
    canvas.glow(far[0], far[1], 0.55, shot.palette.horizon * 0.55)
    outdoor_layout.populate(shot, *stand, 0.27, 0.06)
    atmosphere.motes(shot, shot.palette.horizon * 0.6, 0.15, 0.85)


def _facets(shot: Composition, ring: Array, centre: Array, radius: float, depth: float) -> None:
    """Broken faces of stone along a ring, which catch the light from beyond it."""
    rng = shot.rng
    starts = rng.integers(len(ring) - 7, size=22)
    rims = ring[starts[:, None] + np.arange(7)]
    peaks = centre + (rims[:, 2:5:2] - centre) * rng.uniform(1.03, 1.13, (22, 2, 1))
    shot.canvas.fill(
        [np.concatenate([rims, peaks[:, ::-1]], 1)],
        shot.palette.tone(terrain.ROCK, depth + 0.06),
        0.7,
    )
    x, y = (centre + (ring[starts] - centre) * rng.uniform(1.1, 1.3, (22, 1))).T
    pebbles = oval(
        x, y, radius * rng.uniform(0.015, 0.05, 22), radius * 0.018, rng.random(22), corners=7
    )
    shot.canvas.fill([pebbles], shot.palette.tone(terrain.ROCK, depth - 0.2), 0.6)


def _crystals(shot: Composition) -> Sprite:
    shard = symmetric("0,100 11,78 8,0")
    shards = [
        shard @ np.array([[1, 0], [lean, 1]]) * shot.rng.uniform(0.5, 1.1)
        for lean in (0.05, -0.6, 0.55)
    ]
    return [SpritePart(shards, mix(shot.palette.haze, shot.palette.light, 0.3), glows=True)]


def _hangings(
    shot: Composition, ring: Array, centre: Array, radius: float, *, is_cave: bool
) -> list[Array]:
    """Stalactites in a cave, and roots in a tunnel."""
    rng, t = shot.rng, np.linspace(0, 1, 12)
    roof = ring[ring[:, 1] < centre[1] - radius * 0.45]
    shapes = []
    for x, y in roof[rng.integers(len(roof), size=13)]:
        length = radius * rng.uniform(0.08, 0.45)
        sway = wave(rng, t, 0.7) * t * length * (0.015 if is_cave else 0.14)
        line = np.column_stack([x + sway, y - radius * 0.05 + t * length])
        if is_cave:  # its root narrows into the roof, so that no cut edge shows
            shapes.append(oval(x, line[0, 1], length * 0.15, length * 0.3))
        shapes.append(stroke(line, length * (0.3 if is_cave else 0.075), 0.0005))
    return shapes


def _well(shot: Composition) -> None:
    """Courses of stone that spiral away along a shaft."""
    rng, canvas = shot.rng, shot.canvas
    _go_underground(shot)
    far, twist = np.array([shot.focus, rng.uniform(0.3, 0.6)]), rng.uniform(0, 7)
    courses, stones = 24, 20
    centres = [
        mix(far, np.array([shot.width / 2, 0.5]), t**2)
        + 0.07 * t * np.array([np.cos(twist + t * 3), np.sin(twist + t * 3)])
        for t in np.linspace(0, 1, courses + 1)
    ]
    radii = 0.06 * (shot.width / 0.06 * 0.75 + 6) ** np.linspace(0, 1, courses + 1)
    canvas.paint(
        canvas.mask([rect(-1, -1, 4, 2)], holes=[oval(far[0], far[1], 0.06, corners=48)]),
        shot.palette.ink,
    )
    canvas.glow(far[0], far[1], 0.6, shot.palette.haze)
    for course in range(courses):
        depth = (1 - course / courses) ** 1.15
        angle = (
            (np.arange(stones)[:, None] + course * 0.5 + np.linspace(0.03, 0.97, 5))
            * 2
            * np.pi
            / stones
        )
        around = np.stack([np.cos(angle), np.sin(angle)], -1)
        inner = centres[course] + around * radii[course] * 1.008
        outer = centres[course + 1] + around * radii[course + 1] * rng.uniform(
            0.985, 0.998, (stones, 1, 1)
        )
        blocks = np.concatenate([inner, outer[:, ::-1]], 1)
        for block, lip, facing in zip(blocks, inner, np.cos(angle[:, 2] - twist), strict=True):
            shade = depth + 0.08 * facing + rng.normal(0, 0.025)
            canvas.fill([block], shot.palette.tone(terrain.ROCK, shade))
            if course > 8:
                canvas.fill(
                    [stroke(lip, radii[course] * 0.012)],
                    shot.palette.tone(terrain.ROCK, shade + 0.16),
                    0.7,
                )
    canvas.glow(far[0], far[1], 0.4, shot.palette.light * 0.8)
    for sprite in outdoor_layout.people(shot)[:1]:
        tumble = np.array([[0.8, 0.6], [-0.6, 0.8]])
        falling = [
            part._replace(shapes=[shape @ tumble for shape in part.shapes]) for part in sprite
        ]
        shot.put(falling, far[0] - shot.side * 0.08, far[1] + 0.17, 0.32, 0.08)
    atmosphere.motes(shot, shot.palette.horizon * 0.7, 0.05, 0.95)


def _space(shot: Composition) -> None:
    rng, canvas = shot.rng, shot.canvas
    _go_underground(shot)
    canvas.pixels[:] = rgb("070818")[:, None, None]
    sky.milky_way(shot, 1, 0.36)
    sky.stars(shot, 1.6, 1300)
    canvas.glow(shot.sun_x, shot.sun_y, 0.6, shot.palette.haze * 0.6)
    canvas.glow(shot.sun_x, shot.sun_y, 0.06, shot.palette.light * 1.6)
    _planet(shot, shot.across(0.5 - shot.side * 0.36), rng.uniform(0.45, 0.65), 0.035, ringed=False)
    _planet(
        shot,
        shot.focus + shot.side * 0.1,
        rng.uniform(0.35, 0.5),
        rng.uniform(0.17, 0.3) * min(shot.width, 1),
        ringed=shot.chance(0.55),
    )
    if shot.chance(0.6) or outdoor_layout.people(shot):
        for level, depth in ((0.8, 0.45), (0.87, 0.25), (0.94, 0.08)):
            corners = np.column_stack([shot.line(7), level + rng.normal(0, 0.02, 7)])
            ridge = jagged(rng, corners, 0.12)
            ground = terrain.land(shot, ridge[:, 0], ridge[:, 1], depth, terrain.ROCK)
            if depth == 0.25:
                outdoor_layout.populate(
                    shot, shot.width / 2, ground.at(shot.width / 2) + 0.02, 0.12, 0.05
                )


def _planet(shot: Composition, x: float, y: float, radius: float, *, ringed: bool) -> None:
    rng, canvas = shot.rng, shot.canvas
    pale, deep = (
        rgb(code) for code in pick(rng, ["f0d0a0 b0603c", "b8e8f0 2f62b0", "f0b8a0 8a3c50"]).split()
    )
    tilt = rng.uniform(-0.4, 0.4)
    rings = [
        oval(x, y, radius * scale, radius * scale * 0.22, tilt, corners=120)
        for scale in (1.4, 1.72, 1.78, 2.0)
    ]

    def paint_rings(half: slice) -> None:
        bands = [np.vstack([rings[i][half], rings[i + 1][half][::-1]]) for i in (0, 2)]
        canvas.fill(bands if ringed else [], pale * 0.85, 0.7)

    for ring in range(4):
        rings[ring] = np.vstack([rings[ring], rings[ring][:1]])
    paint_rings(slice(60, None))
    canvas.lighten(
        canvas.mask(
            [oval(x + shot.toward_sun(x) * radius * 0.04, y, radius, corners=64)],
            blur=radius * 0.06,
        ),
        pale * 0.6,
    )
    disc = canvas.mask([oval(x, y, radius, corners=120)])
    dx, dy = (canvas.x[:, disc.columns] - x) / radius, (canvas.y[disc.rows] - y) / radius
    bulge = np.sqrt(np.maximum(1 - dx**2 - dy**2, 0))
    swirl = resized(noise(rng, 128, 128, (9, 3)), *disc.alpha.shape)
    belts = 0.5 + 0.3 * np.sin((dy - dx * tilt - bulge * 0.15) * 13 + swirl * 0.9) + 0.1 * swirl
    lit = smoothstep(-0.15, 0.9, dx * shot.toward_sun(x) * 0.8 - dy * 0.3 + bulge * 0.35)
    canvas.paint(
        disc,
        mix(deep[:, None, None], pale[:, None, None], belts) * lit
        + rgb("0a0c20")[:, None, None] * (1 - lit),
    )
    paint_rings(slice(0, 61))


SCENES: dict[str, Callable[[Composition], None]] = {
    "cave": _passage,
    "tunnel": _passage,
    "well": _well,
    "space": _space,
}
