"""A town, from one of its streets or across its roofs."""

import numpy as np

from inkreel.providers.images.matte import buildings, figures, outdoor_layout, terrain
from inkreel.providers.images.matte.composition import Composition
from inkreel.providers.images.matte.furniture import CLOTHS, FLAME, WOOD
from inkreel.providers.images.matte.palette import LAMPLIGHT
from inkreel.providers.images.matte.perspective import FLOOR, THINGS, WALLS, Frame, Stage
from inkreel.providers.images.matte.shapes import arch, mix, oval, pick, rect, rgb
from inkreel.providers.images.matte.sky import paint_sky

_FRONTS = ["d8b078", "b85c44", "e0d0b0", "7c9ca0", "d08850", "a86868", "8c9868"]


def paint_city(shot: Composition) -> None:
    if shot.is_glimpse or (not outdoor_layout.people(shot) and shot.chance(0.2)):
        _rooftops(shot)
    else:
        _street(shot)


def _rooftops(shot: Composition) -> None:
    paint_sky(shot)
    outdoor_layout.flock(shot, 0.6)
    for drop, height, depth in (
        (0, 0.1, 0.82),
        (0.08, 0.15, 0.62),
        (0.2, 0.21, 0.42),
        (0.36, 0.27, 0.22),
    ):
        terrain.skyline(shot, shot.horizon + drop, height, depth)
        x = shot.line()
        terrain.land(shot, x, x * 0 + shot.horizon + drop + 0.02, depth + 0.08, terrain.ROCK)
        shot.mist(shot.horizon + drop + 0.02, 0.08, depth * 0.5)
    terrain.skyline(shot, 1.1, 0.3, 0.04)


def _street(shot: Composition) -> None:
    rng, palette = shot.rng, shot.palette
    shot.horizon = rng.uniform(0.65, 0.72)
    is_square = shot.chance(0.4)
    half = (rng.uniform(9, 13) if is_square else rng.uniform(2.8, 6)) * min(1, shot.width**0.5)
    length = rng.uniform(23, 30) if is_square else 52
    yaw = shot.side * rng.uniform(0.03, 0.4) * min(shot.width / 1.7, 1)
    stage = Stage(shot, (rng.uniform(-1.2, 1.2), 1.7, 0), yaw, rng.uniform(0.85, 1.1))
    end = stage.locate(np.array([0, 0, 200]))[0]
    shot.sun_x = end + rng.uniform(-0.08, 0.08)
    paint_sky(shot)
    terrain.skyline(shot, shot.horizon, 0.16, 0.85)
    shot.put(
        buildings.chapel(rng, lit=shot.lamps_lit),
        end + rng.uniform(-0.08, 0.08),
        shot.horizon,
        rng.uniform(0.26, 0.4) + 0.22 * is_square,
        0.66,
    )
    stage.ambient = mix(palette.daylight, palette.sky, 0.3) * (0.62 if shot.lamps_lit else 0.8)
    stage.fog = mix(palette.haze, palette.horizon, 0.25)
    stage.fog_density = 0.05 if shot.weather == "fog" else 0.02 if shot.lamps_lit else 0.011
    _paving(stage, half)
    if not (shot.lamps_lit or shot.is_overcast):
        stage.light(np.array([shot.side * 30, 30, 25]), palette.light * 0.9, 60)
        stage.ambient = mix(stage.ambient * 0.7, palette.zenith, 0.2)
    bend = rng.uniform(-0.0022, 0.0022)
    for x in np.arange(-half - 5, half + 8, 5.2) if is_square else ():
        _house(stage, Frame.standing(x, length + 6), 2.6)
    for side in (-1, 1):
        z = rng.uniform(1, 3)
        while z < length:
            front = rng.uniform(4, 6.5)
            frame = Frame.standing(
                side * (half + rng.uniform(0, 0.5)) + bend * z**2, z + front / 2, -side * np.pi / 2
            )
            _house(stage, frame, front / 2)
            z += front
        for z in np.arange(rng.uniform(6, 12), min(length, 36), 12):
            _lamp(stage, np.array([side * min(half - 1.1, 5.5) + bend * z**2, 0, z]))
    cast = [(figure, 1.75) for figure in outdoor_layout.people(shot)]
    cast += [
        (figures.animal(kind), tall * 1.6)
        for kind, tall in figures.ANIMAL_HEIGHTS.items()
        if shot.has(kind)
    ]
    first = stage.floor_spot(shot.across(0.5 - shot.side * 0.06), rng.uniform(6.8, 9) * stage.focal)
    first[0] = np.clip(first[0], 1 - half, half - 2)
    for index, (sprite, size) in enumerate(cast):
        spot = first + np.array(
            [
                (index % 3) * (0.9 + size * 0.35 * (size > 2)) - index // 3 * 1.8,
                0,
                index * 0.3 + index // 3 * 4,
            ]
        )
        stage.begin(THINGS, spot)
        stage.shadow(Frame.standing(spot[0], spot[2]), 0.22, 0.15, 1.5)
        stage.sprite(sprite, spot, size, -1 if index % 2 else 1)
    stage.render()
    shot.mist(shot.horizon - 0.02, 0.12, 0.14)


def _paving(stage: Stage, half: float) -> None:
    shot, floor = stage.shot, Frame.level(0)
    stage.panel(floor, [rect(-200, 0, 200, 400)], terrain.SNOW if shot.is_snowy else rgb("948c88"))
    if not shot.is_snowy:
        z, x = np.mgrid[3:20:0.36, 1.4 - half : half - 1.6 : 0.42]
        x = x + np.arange(len(x))[:, None] % 2 * 0.21
        cobbles = oval(x, z, 0.19, 0.15, corners=8)
        draw = shot.rng.random(x.shape) + (z / 20) ** 2 * 0.6
        stage.tint(floor, [cobbles[draw < 0.35]], 1.18)
        stage.tint(floor, [cobbles[(draw > 0.35) & (draw < 0.7)]], 0.84)
    kerbs = np.array([1.2 - half, half - 1.3])
    stage.tint(floor, [rect(kerbs, 1, kerbs + 0.1, 24)], 0.7)


def _house(stage: Stage, frame: Frame, half: float) -> None:
    shot, rng = stage.shot, stage.shot.rng
    floors = int(rng.integers(2, 5))
    height, colour = floors * 2.6 + 0.6, rgb(pick(rng, _FRONTS))
    stage.begin(FLOOR, frame.origin)
    stage.box(
        frame, (half * 0.3, half * 0.3 + 0.7), (height, height + 3), (-1.6, -0.9), colour * 0.6
    )
    peak = rng.uniform(1.8, 3)
    near = -half if (stage.eye - frame.origin) @ frame.axes[0] < 0 else half
    slope = Frame(
        frame.at(near, height),
        np.array(
            [frame.at(0, height + peak) - frame.at(near, height), -frame.axes[2], frame.axes[0]]
        ),
    )
    stage.later(
        lambda: stage.canvas.fill(
            stage.project([slope.lift(rect(0, 0, 1, 7))]),
            shot.palette.tone(
                terrain.SNOW if shot.is_snowy else rgb("6a3c34"), 0.2 + frame.origin[2] / 90
            ),
        )
    )
    stage.box(frame, (-half, half), (0, height), (-7, 0), colour)
    stage.panel(
        frame,
        [np.array([(-half, height - 0.02), (0, height + peak), (half, height - 0.02)])],
        colour,
    )
    bands = np.arange(1, floors + 1) * 2.6 + 0.35
    stage.tint(frame, [rect(-half, bands, half, bands + 0.16), rect(-half, 0, half, 0.6)], 0.68)
    grid = np.meshgrid(np.linspace(-half, half, 7)[1::2], np.arange(floors) * 2.6 + 1.1)
    u, v = (np.delete(axis, 1) for axis in grid)  # the door takes one place
    stage.panel(frame, [rect(u - 0.5, v - 0.12, u + 0.5, v + 1.5)], mix(colour, 1, 0.35))
    stage.panel(frame, [arch(0, 0, 0.58, 2.4)], mix(WOOD, rgb(pick(rng, CLOTHS)), 0.5) * 0.6)
    panes = np.stack(
        [
            rect(u + du, v + dv, u + du + 0.35, v + dv + 0.65)
            for du in (-0.39, 0.04)
            for dv in (0, 0.72)
        ],
        1,
    )
    lit = rng.random(len(u)) < (0.42 if shot.lamps_lit else 0)
    stage.panel(frame, [panes[~lit]], mix(rgb("1c2430"), shot.palette.sky, 0.25))
    glowing = stage.project([frame.lift(panes[lit])])
    stage.later(
        lambda: shot.shine(
            glowing, LAMPLIGHT * np.array([1, 0.95, 0.85]), min(frame.origin[2] / 30, 1.5)
        )
    )
    if shot.chance(0.35):
        sign = Frame(frame.at(half * 0.6), frame.axes[[2, 1, 0]])
        board = [rect(0, 3.5, 1.2, 3.55), oval(0.7, 3.05, 0.38, 0.32), rect(0.68, 3.3, 0.72, 3.5)]
        stage.panel(sign, board, WOOD * 0.5)
    stage.begin(WALLS)


def _lamp(stage: Stage, foot: np.ndarray) -> None:
    shot = stage.shot
    lit = shot.lamps_lit or shot.weather in ("fog", "rain")
    stage.begin(THINGS, foot)
    stage.sprite(buildings.lamp_post(lit=lit), foot, 3.6)
    x, y, scale = stage.locate(foot)
    if lit and scale:
        stage.light(
            foot + np.array([0, 3.2, 0]), FLAME * (1.35 if shot.lamps_lit else 0.5), 2.3, halo=2.4
        )
        wet = 0.7 if shot.weather in ("rain", "storm") else 0.25
        stage.later(
            lambda: shot.canvas.lighten(
                shot.canvas.spot(x, y + scale * 1.1, scale * 0.55, scale * 1.7), FLAME * wet
            )
        )
