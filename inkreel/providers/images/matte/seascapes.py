"""The sea and its shores."""

from collections.abc import Callable

import numpy as np

from inkreel.providers.images.matte import buildings, outdoor_layout, terrain
from inkreel.providers.images.matte.composition import Composition
from inkreel.providers.images.matte.foreground import foreground
from inkreel.providers.images.matte.palette import LAMPLIGHT
from inkreel.providers.images.matte.shapes import (
    jagged,
    mix,
    outline,
    oval,
    rect,
    rgb,
    rounded,
    smoothstep,
    stroke,
    wave,
)
from inkreel.providers.images.matte.sky import paint_sky
from inkreel.providers.images.matte.waters import jetty, swell, vessels, water


def _sea(shot: Composition) -> None:
    rng = shot.rng
    paint_sky(shot)
    if shot.scenery.beyond or shot.chance(0.4):
        _headland(
            shot, -shot.side, shot.across(0.3), rng.uniform(0.04, 0.1), shot.horizon + 0.003, 0.8
        )
    water(shot, shot.horizon, rough=True)
    shot.mist(shot.horizon, 0.04, 0.35)
    outdoor_layout.flock(shot, 0.6)
    stormy, room = shot.weather == "storm", 1 - shot.horizon
    if stormy:
        swell(shot, [shot.horizon + room * t for t in (0.06, 0.18)], 0.09)
    is_aboard = bool(outdoor_layout.people(shot)) and not shot.has("boat") and shot.chance(0.65)
    if not (shot.is_glimpse or is_aboard):
        vessels(shot, shot.focus, usual="ship" if shot.chance(0.7) else "boat")
    if stormy or shot.chance(0.5):
        swell(
            shot,
            [shot.horizon + room * t for t in ((0.45, 0.68, 0.92) if stormy else (0.74, 0.93))],
            0.09 if stormy else 0.04,
        )
    if is_aboard:
        _deck(shot)


def _deck(shot: Composition) -> None:
    """A ship's rail, mast and rigging, seen from on board."""
    rng, canvas, mast = shot.rng, shot.canvas, shot.across(0.5 + shot.side * 0.36)
    x = shot.line(int(shot.width * 22))
    rail = 0.8 + (x - shot.width / 2) * rng.uniform(-0.05, 0.05) - 0.03 * (x - shot.width / 2) ** 2
    feet = mast - shot.side * np.linspace(0.12, 0.34, 5) * min(shot.width, 1)
    shrouds = np.stack(
        [np.column_stack([feet, np.interp(feet, x, rail)]), np.tile((mast, -0.25), (5, 1))], 1
    )
    rungs = np.stack(
        [mix(shrouds[[0, -1], 0], shrouds[[0, -1], 1], t) for t in np.arange(0.05, 0.8, 0.05)]
    )
    sail = rounded(outline("-42,-5 -42,-5 42,-5 42,-5 44,14 38,30 38,30 0,17 -40,27 -40,27 -46,12"))
    canvas.fill(
        [sail * min(shot.width, 1) + np.array([mast, 0])], shot.palette.tone(rgb("e8d8b8"), 0.26)
    )
    wood = [
        stroke(np.column_stack([x, rail]), 0.016),
        rect(x - 0.005, rail, x + 0.005, rail + 0.1),
        stroke([(mast, 1), (mast, -0.1)], 0.05, 0.035),
        stroke(shrouds, 0.004),
        stroke(rungs, 0.002),
    ]
    mask = canvas.mask(wood)
    canvas.paint(mask, shot.palette.tone(buildings.TIMBER, 0.1))
    shot.rim(mask, mast, 0.0015, 0.35)
    terrain.land(shot, x, rail + 0.085, 0.14, buildings.TIMBER * 1.4)
    outdoor_layout.populate(
        shot, shot.across(0.5 - shot.side * rng.uniform(0, 0.15)), 0.94, 0.31, 0.04
    )


def _headland(
    shot: Composition, side: int, reach: float, height: float, foot: float, depth: float
) -> terrain.Ground:
    """A cliff that juts in from one edge of the picture."""
    rng, canvas, palette = shot.rng, shot.canvas, shot.palette
    edge = shot.across(0.5 + side * 0.5) + side * 0.05
    tip = edge - side * (reach + 0.05)
    top = jagged(
        rng,
        [
            (edge, foot - height * rng.uniform(1.15, 1.6)),
            (tip + side * reach * 0.45, foot - height * 1.02),
            (tip, foot - height * 0.92),
        ],
        0.06,
        3,
    )
    face = jagged(
        rng,
        [
            top[-1],
            (tip - side * height * 0.25, foot - height * 0.5),
            (tip - side * height * 0.5, foot - height * 0.3),
            (tip - side * height * 0.9, foot),
        ],
        0.2,
    )
    mask = canvas.mask([np.vstack([top, face, (edge, foot + height * 0.1)])])
    canvas.paint(
        mask,
        canvas.fade(
            mask,
            palette.tone(terrain.ROCK * 0.75, depth),
            palette.tone(terrain.ROCK * 0.45, depth - 0.04),
            foot - height,
            foot,
        ),
    )
    ribs = []
    for x in tip + side * reach * rng.uniform(-0.05, 1, 12):
        start, end = (
            (x, foot - height * rng.uniform(0.6, 1)),
            (x - side * height * rng.uniform(0.15, 0.4), foot + height * 0.1),
        )
        ribs.append(
            np.vstack(
                [
                    jagged(rng, [start, end], 0.16, 3),
                    jagged(
                        rng,
                        [(end[0] + side * height * 0.16, end[1] - height * 0.2), start],
                        0.14,
                        3,
                    ),
                ]
            )
        )
    canvas.paint(
        canvas.clip(canvas.mask(ribs), mask),
        mix(palette.tone(terrain.ROCK, depth), palette.horizon, 0.2),
        0.5,
    )
    turf = canvas.edge(mask, 0, -height * 0.12).times(
        smoothstep(foot - height * 0.6, foot - height * 0.8, canvas.y[mask.rows])
    )
    canvas.paint(turf, palette.tone(shot.grass * 0.85, depth))
    shot.rim(mask, tip, 0.002, 0.4)
    along = rng.random(90)
    surf = oval(
        face[-1, 0] + (edge - face[-1, 0]) * along,
        foot + height * 0.1 * along + rng.uniform(0, 0.006, 90),
        rng.uniform(0.02, 0.12, 90) * height,
        height * 0.006,
        corners=8,
    )
    canvas.fill([surf], palette.horizon, 0.6)
    top = top[::-side]
    return terrain.Ground(top[:, 0], top[:, 1], depth, mask)


def _coast(shot: Composition) -> None:
    rng, side = shot.rng, shot.side
    paint_sky(shot)
    _headland(
        shot,
        side,
        shot.across(rng.uniform(0.45, 0.6)),
        rng.uniform(0.04, 0.08),
        shot.horizon + 0.003,
        0.82,
    )
    water(shot, shot.horizon, rough=True)
    shot.mist(shot.horizon, 0.05, 0.35)
    outdoor_layout.flock(shot, 0.7)
    room = 1 - shot.horizon
    reach = abs(shot.across(0.5 + side * 0.5) - shot.focus) + 0.08
    height, foot = rng.uniform(0.15, 0.24), shot.horizon + room * rng.uniform(0.2, 0.36)
    for offset in rng.uniform(0.2, 0.45, 3):
        shot.put(
            terrain.boulder(shot),
            shot.focus - side * offset,
            foot + rng.uniform(-0.03, 0.03),
            rng.uniform(0.012, 0.04),
            0.42,
            afloat=True,
        )
    cliff = _headland(shot, side, reach, height, foot, 0.42)
    if subject := outdoor_layout.landmark(shot):
        x = shot.focus + side * (0.03 if shot.place == "lighthouse" else 0.14)
        half = max(float(abs(shape[..., 0]).max()) for part in subject[0] for shape in part.shapes)
        ledge = abs(x - shot.focus) + 0.1
        size = min(subject[1] * rng.uniform(0.85, 1.15), cliff.at(x) - 0.1, ledge / half)
        shot.put(subject[0], x, cliff.at(x) - size * 0.03, size, 0.36, facing=-side)
        if "lighthouse" in (shot.place, shot.scenery.beyond) and shot.lamps_lit:
            _beam(shot, x, cliff.at(x) - size * 0.885)
    vessels(shot, shot.across(0.5 - side * 0.27), usual=None)
    if shot.weather == "storm":
        swell(shot, [shot.horizon + room * t for t in (0.42, 0.62, 0.85)], 0.07)
    if shot.chance(0.6) or outdoor_layout.people(shot):
        _beach(shot)
    foreground(shot, ["tree"] if shot.has("palms") else ["rocks", "rocks", "grass"])


def _beam(shot: Composition, x: float, y: float) -> None:
    canvas = shot.canvas
    far = x - shot.side * 1.4
    aim = y + shot.rng.uniform(-0.12, 0.05)
    mask = canvas.mask(
        [np.array([(x, y - 0.006), (far, aim - 0.13), (far, aim + 0.13), (x, y + 0.006)])],
        blur=0.005,
    )
    canvas.lighten(
        mask.times(smoothstep(1.4, -0.3, abs(canvas.x[:, mask.columns] - x))), rgb("ffe6a8") * 0.55
    )
    canvas.glow(x, y, 0.14, LAMPLIGHT)


def _beach(shot: Composition) -> None:
    rng, x = shot.rng, shot.line()
    level = shot.horizon + (1 - shot.horizon) * 0.66
    y = (
        level
        + shot.side * (x - shot.width / 2) * rng.uniform(-0.07, 0.07)
        + 0.015 * wave(rng, x, 0.8)
    )
    for gap in (0.05, 0.028, 0.006):
        line = y - gap + 0.005 * wave(rng, x, 0.2)
        thick = np.maximum(0.002 + 0.004 * wave(rng, x, 0.3, 4), 0) + (0.012 if gap < 0.01 else 0)
        foam = np.vstack([np.column_stack([x, line]), np.column_stack([x, line + thick])[::-1]])
        shot.canvas.fill([foam], mix(shot.palette.horizon, shot.palette.light, 0.4), 0.6)
    sand = terrain.land(shot, x, y, 0.24, terrain.SNOW if shot.is_snowy else terrain.SAND)
    shot.canvas.paint(shot.canvas.edge(sand.mask, 0, -0.022), shot.palette.sky, 0.3)
    stand = shot.across(0.5 - shot.side * 0.05)
    outdoor_layout.populate(shot, stand, min(sand.at(stand) + 0.04, 0.93), 0.17, 0.1)


def _harbour(shot: Composition) -> None:
    rng = shot.rng
    shot.horizon = rng.uniform(0.58, 0.66)
    paint_sky(shot)
    terrain.backdrop(shot, low=True)
    x = shot.line()
    inland = smoothstep(-0.15, shot.across(0.55), (x - shot.width / 2) * shot.side)
    rise = rng.uniform(0.1, 0.24)
    for tier, depth in ((1, 0.66), (0.5, 0.52), (0.04, 0.36)):
        y = shot.horizon + 0.004 - inland * rise * tier - 0.012 * (inland > 0)
        slope = terrain.land(
            shot,
            x,
            y,
            depth + 0.05,
            shot.grass if tier > 0.1 else buildings.STONE * 0.6,
            shot.horizon + 0.01,
        )
        if tier > 0.1:
            terrain.treeline(
                shot, x[inland > 0.05], y[inland > 0.05], 0.05, depth + 0.04, firs=False
            )
        for spot in np.arange(0.1 * tier, shot.width / 2, 0.1 + 0.07 * tier):
            here = shot.width / 2 + shot.side * (spot + rng.normal(0, 0.015))
            home = buildings.house(
                rng, lit=shot.lamps_lit and shot.chance(0.55), snowy=shot.is_snowy
            )
            shot.put(
                home,
                here,
                slope.at(here) - 0.002,
                rng.uniform(0.055, 0.085) * (1 - 0.3 * tier),
                depth,
            )
    shot.put(
        buildings.lighthouse(lit=shot.lamps_lit),
        shot.width / 2 - shot.side * 0.11,
        shot.horizon - 0.008,
        0.13,
        0.48,
    )
    water(shot, shot.horizon, rough=False)
    outdoor_layout.flock(shot, 0.9)
    for spot in rng.uniform(0.1, 0.9, 3):
        shot.put(
            buildings.boat(rng, sail=True),
            shot.across(spot),
            shot.horizon + rng.uniform(0.02, 0.06),
            rng.uniform(0.06, 0.1),
            0.42,
            afloat=True,
        )
    vessels(shot, shot.focus, usual="ship")
    jetty(shot)


SCENES: dict[str, Callable[[Composition], None]] = {
    "sea": _sea,
    "coast": _coast,
    "lighthouse": _coast,
    "harbour": _harbour,
}
