"""Rooms: a camera, a shell of walls, and a fitting for each bay."""

from typing import NamedTuple

import numpy as np

from inkreel.providers.images.matte import furniture
from inkreel.providers.images.matte.composition import Composition
from inkreel.providers.images.matte.furniture import CLOTHS, LINEN, WOOD
from inkreel.providers.images.matte.perspective import FLOOR, THINGS, WALLS, Frame, Stage
from inkreel.providers.images.matte.room_layout import furnish, hang_lantern
from inkreel.providers.images.matte.shapes import Array, arch, mix, oval, pick, rect, rgb
from inkreel.providers.images.matte.wall_fixtures import FixtureBuilder, masonry


class _Plan(NamedTuple):
    size: tuple[float, float, float]
    """Width, height and length."""
    walls: str
    fittings: str
    """Always there, the first in the best place."""
    fillers: str


_PLANS = {
    "room": _Plan(
        (5.8, 3.2, 6), "paper", "window hearth", "dresser picture bookcase door clock window"
    ),
    "kitchen": _Plan(
        (5.6, 2.9, 5.8), "timber", "window hearth dresser", "door dresser barrels window"
    ),
    "library": _Plan(
        (6, 3.7, 6.4), "paper", "window bookcase bookcase", "bookcase hearth bookcase bookcase"
    ),
    "bedroom": _Plan((5.4, 3, 5.6), "paper", "bed window", "dresser door picture window"),
    "inn": _Plan(
        (7, 3, 7.2), "timber", "hearth window dresser", "barrels window door stairs dresser"
    ),
    "cabin": _Plan((5.2, 2.6, 5.2), "planks", "window window", "dresser barrels picture door"),
    "cellar": _Plan((5.6, 3.3, 7), "stone", "window barrels", "sconce door barrels stairs"),
    "hall": _Plan((4.4, 4, 12), "paper", "door door", "door picture door window door"),
    "church": _Plan((7.4, 7, 14), "stone", "", "window"),
}
_FITTING_FOR = {
    "fire": "hearth",
    "books": "bookcase",
    "door": "door",
    "clock": "clock",
    "stairs": "stairs",
}
_PAPERS = ["5f8a80", "a86454", "c8a868", "6a80a8", "8a9a68", "94708c", "d0bc9c"]
_BAY = 1.85


def paint_interior(shot: Composition, view: Array) -> None:
    rng, palette, plan = shot.rng, shot.palette, _PLANS[shot.place]
    width, height, length = np.array(plan.size) * rng.uniform(0.95, 1.12, 3)
    is_long = length > 10
    shot.horizon = rng.uniform(0.54, 0.64) if is_long else rng.uniform(0.43, 0.52)
    yaw = shot.side * (
        rng.uniform(0, 0.42)
        if is_long
        else pick(rng, [0.04, 0.25, 0.4, 0.55]) + rng.uniform(0, 0.08)
    )
    eye = (
        -yaw * width * (0.55 if is_long else 0.45),
        rng.uniform(1.25, 1.6) + 0.5 * (shot.place == "church"),
        rng.uniform(0, 0.9),
    )
    is_close = not is_long and shot.chance(0.4)
    if is_close:
        shot.horizon, yaw = rng.uniform(0.42, 0.48), yaw * 0.8
        eye = (
            -yaw * 2.8 + rng.uniform(-0.3, 0.3),
            rng.uniform(1.2, 1.4),
            length - rng.uniform(3.7, 4.2),
        )
    stage = Stage(
        shot, eye, yaw * min(shot.width / 1.4, 1), rng.uniform(1.0, 1.25) * min(1, shot.width**0.6)
    )
    stage.subject_distance = 3.0 if is_close else 3.8
    stage.corners = np.array([-width / 2, 0, -3]), np.array([width / 2, height, length])
    level = 0.44 if shot.lamps_lit or shot.place in ("cellar", "church") else 0.66
    # Shadows lean to blue, against the warmth of sun and flame.
    cast = mix(mix(palette.sky, palette.zenith, 0.5), rgb("7080c0"), 0.35)
    stage.ambient = (
        mix(cast / cast.max(), 1, 0.15 if shot.lamps_lit else 0.55)
        * level
        * (0.85 if shot.is_gloomy else 1)
    )
    stage.ambient *= 0.8 if is_close else 1
    stage.fog, stage.fog_density = mix(palette.shade, palette.haze, 0.4), 0.018

    arched = plan.walls == "stone" or (plan.walls == "paper" and shot.chance(0.35))
    fitter = FixtureBuilder(
        stage, view, height, rgb(pick(rng, CLOTHS)), arched, rng.uniform(-0.6, 0.6)
    )
    walls = [
        (Frame.standing(0, length), width / 2),
        (Frame.standing(-width / 2, length / 2 - 1, np.pi / 2), length / 2 + 1),
        (Frame.standing(width / 2, length / 2 - 1, -np.pi / 2), length / 2 + 1),
    ]
    _shell(stage, plan, walls, height)
    taken = _fit_out(fitter, plan, walls)
    if is_long:
        _nave(stage, width, height, length)
    furnish(fitter, taken, width, length)
    stage.render()


def _shell(stage: Stage, plan: _Plan, walls: list[tuple[Frame, float]], height: float) -> None:
    shot, rng = stage.shot, stage.shot.rng
    half, length = walls[0][1], float(walls[0][0].origin[2])
    colour = {
        "paper": rgb(pick(rng, _PAPERS)),
        "timber": rgb(pick(rng, ["d8c4a0", "d8b070", "b8bca0", "d0a488"])),
        "planks": rgb("80664c"),
        "stone": rgb("b8a488"),
    }[plan.walls]
    floor, ceiling, area = Frame.level(0), Frame.level(height), rect(-half, -2, half, length)
    shot.canvas.pixels[:] = shot.palette.ink[:, None, None]
    stage.panel(ceiling, [area], mix(colour, LINEN, 0.4) * 0.7)
    is_tiled = plan.walls == "stone" or (shot.place in ("hall", "kitchen") and shot.chance(0.6))
    stage.panel(floor, [area], rgb("b8a890") if is_tiled else WOOD * 1.15)
    if is_tiled:
        size = half / 4
        u, v = np.meshgrid(
            np.arange(8) * size - half, length - np.arange(1, length / size + 1) * size
        )
        tiles = rect(u + 0.01, v + 0.01, u + size - 0.01, v + size - 0.01)
        dark = (
            np.indices(u.shape).sum(0) % 2 == 0
            if shot.place != "cellar"
            else rng.random(u.shape) < 0.6
        )
        stage.tint(floor, [tiles[dark]], 0.5 if shot.place == "hall" else 0.78)
    else:
        boards = np.arange(-half, half - 0.1, 0.24)
        stage.tint(
            floor,
            [
                rect(boards, -2, np.minimum(boards + 0.24, half), length)[
                    rng.random(len(boards)) < 0.45
                ]
            ],
            0.88,
        )
        stage.tint(floor, [rect(boards, -2, boards + 0.008, length)], 0.68)
    pattern = pick(rng, ["stripes", "sprigs", "plain"])
    for frame, reach in walls:
        stage.panel(frame, [rect(-reach, 0, reach, height)], colour)
        _finish_wall(stage, frame, reach, height, plan.walls, pattern)
    if (
        plan.walls != "stone"
        and shot.place != "hall"
        and (plan.walls != "paper" or shot.chance(0.4))
    ):
        for z in np.arange(length - 0.2, 1, -1.15):
            stage.box(
                Frame.standing(0, z),
                (-half, half),
                (height - 0.17, height),
                (-0.08, 0.08),
                WOOD * 0.65,
            )


def _finish_wall(
    stage: Stage, frame: Frame, half: float, height: float, kind: str, pattern: str
) -> None:
    rng = stage.shot.rng
    if kind == "stone":
        for gain in (0.86, 1.1):
            stage.tint(frame, [masonry(rng, half, height, height / 12, 0.4)], gain)
    elif kind == "planks":
        v = np.arange(0, height, 0.22)
        stage.tint(frame, [rect(-half, v, half, v + 0.014)], 0.62)
    elif kind == "timber":
        u = np.linspace(-half + 0.08, half - 0.08, max(round(2 * half / _BAY), 1) + 1)
        stage.panel(
            frame,
            [
                rect(u - 0.08, 0, u + 0.08, height),
                rect(-half, height - 0.3, half, height),
                rect(-half, 0, half, 0.7),
            ],
            WOOD * 0.68,
        )
    else:
        if pattern == "stripes":
            u = np.arange(-half, half - 0.1, 0.24)
            stage.tint(frame, [rect(u, 0.9, u + 0.1, height)], 0.91)
        elif pattern == "sprigs":
            v, u = np.mgrid[1.1 : height - 0.1 : 0.22, 0.1 - half : half - 0.2 : 0.3]
            stage.tint(
                frame,
                [oval(u + np.arange(len(u))[:, None] % 2 * 0.15, v, 0.035, 0.06, corners=4)],
                1.16,
            )
        stage.panel(
            frame,
            [rect(-half, 0, half, 0.92), rect(-half, height - 0.14, half, height)],
            WOOD * 0.85,
        )
        u = np.arange(0.08 - half, half - 0.5, 0.6)
        stage.tint(frame, [rect(u, 0.2, u + 0.48, 0.76), rect(-half, 0.84, half, 0.86)], 0.76)


def _fit_out(fitter: FixtureBuilder, plan: _Plan, walls: list[tuple[Frame, float]]) -> list[Array]:
    """Give the most wanted fittings the bays that show best. Return the floor spots now taken."""
    stage, shot, rng = fitter.stage, fitter.stage.shot, fitter.stage.shot.rng
    bays = []
    for frame, half in walls:
        count = max(int(2 * half / _BAY), 1)
        if shot.place in ("church", "hall") and frame is walls[0][0]:
            (fitter.altar if shot.place == "church" else pick(rng, [fitter.window, fitter.door]))(
                frame
            )
            continue
        for u in (np.arange(count) + 0.5) * 2 * half / count - half:
            bay = frame.shifted(u)
            (left, _, near), (right, _, far) = (stage.locate(bay.at(end, 1)) for end in (-0.8, 0.8))
            if near and far and max(left, right) > 0 and min(left, right) < shot.width:
                off_centre = abs((left + right) / 2 / shot.width - 0.5)
                bays.append(
                    (min(abs(right - left), 0.3) - off_centre**2 * 1.2 + rng.uniform(0, 0.12), bay)
                )
    wanted = plan.fittings.split()
    if shot.place != "bedroom" and shot.chance(0.5):
        wanted[:2] = wanted[:2][::-1]
    named = [
        fitting
        for thing, fitting in _FITTING_FOR.items()
        if shot.has(thing) and fitting not in wanted
    ]
    if shot.place == "room" and not shot.has("fire") and shot.chance(0.4):
        wanted.remove("hearth")
    fillers = [str(name) for name in rng.permutation(plan.fillers.split()) if name not in named]
    queue = wanted[:2] + named + wanted[2:] + (fillers or ["picture"]) * len(bays)
    taken: list[Array] = []
    for (_, bay), name in zip(sorted(bays, key=lambda bay: -bay[0]), queue, strict=False):
        if shot.place == "church" and round(float(bay.origin[2]) / _BAY) % 2:
            continue
        depth = {
            "bed": 2.0,
            "hearth": 0.6,
            "stairs": 0.8,
            "barrels": 0.9,
            "dresser": 0.4,
            "bookcase": 0.3,
        }.get(name, 0)
        claims = [bay.at(0, 0, w) for w in np.arange(depth, 0, -0.6)]
        if any(np.linalg.norm(claim - spot) < 1.25 for claim in claims for spot in taken):
            name, claims = "picture", []
        stage.begin(WALLS)
        getattr(fitter, name)(bay)
        taken += claims
    return taken


def _nave(stage: Stage, width: float, height: float, length: float) -> None:
    """Arches that march down a long room, with pews or hanging lamps."""
    is_church = stage.shot.place == "church"
    half, pier = width / 2, 0.55 if is_church else 0.16
    opening = arch(0, 0, half - pier, height - 0.15, pointed=is_church)
    rib = np.vstack([opening, (-half, 0), (-half, height), (half, height), (half, 0)])
    is_plain = not is_church and stage.shot.chance(0.4)
    bay = (length + 2) / int((length + 2) / _BAY)
    for z in np.arange(length - bay, 2.5, -2 * bay):
        frame = Frame.standing(0, z)
        stage.begin(THINGS, frame.origin)
        for w, gain in (
            () if is_plain else ((-0.16, 0.6), (-0.05, 0.68), (0.05, 0.76), (0.16, 0.95))
        ):
            stage.panel(frame, [rib], rgb("d0b898") * gain, w)
        for x in (-1.9, 1.9) if is_church else (0,):
            hang_lantern(
                stage, frame.at(x, 0, 0.6), height - abs(x) * 0.6, 3.2 if is_church else 2.75
            )
    if is_church:
        for z in np.arange(length - 4, 4, -1.15):
            for side in (-1, 1):
                furniture.pew(stage, Frame.standing(side * (half / 2 + 0.15), z), half / 2 - 0.75)
    stage.begin(FLOOR)
    if is_church or stage.shot.chance(0.5):
        stage.panel(Frame.level(0), [rect(-0.65, 0, 0.65, length)], rgb("8a2c2c"))
