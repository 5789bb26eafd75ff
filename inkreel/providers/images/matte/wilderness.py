"""Mountains, desert and forest."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from inkreel.providers.images.matte import outdoor_layout, plants, terrain
from inkreel.providers.images.matte.composition import Composition
from inkreel.providers.images.matte.foreground import foreground
from inkreel.providers.images.matte.shapes import jagged, mix, pick, rgb, smoothstep, stroke, wave
from inkreel.providers.images.matte.sky import paint_sky


def _mountains(shot: Composition) -> None:
    rng = shot.rng
    shot.horizon = rng.uniform(0.58, 0.68)
    paint_sky(shot)
    terrain.mountain_range(shot, shot.horizon - 0.02, rng.uniform(0.24, 0.32), 0.88, capped=False)
    terrain.mountain_range(shot, shot.horizon + 0.06, rng.uniform(0.5, 0.58), 0.66, capped=True)
    shot.mist(shot.horizon + 0.06, 0.09, 0.5)
    outdoor_layout.flock(shot)
    subject = outdoor_layout.landmark(shot)
    for index, depth in enumerate((0.6, 0.46, 0.32)):
        x, y = terrain.crest(shot, shot.horizon + 0.05 + index * 0.085, 0.025)
        y += (-1) ** index * shot.side * (x - shot.width / 2) * rng.uniform(0.06, 0.17)
        if subject and index == 1:
            shot.put(
                subject[0], shot.focus, float(np.interp(shot.focus, x, y)), subject[1] * 0.75, 0.42
            )
        terrain.land(shot, x, y, depth, shot.grass if shot.is_snowy else shot.leaves)
        terrain.treeline(shot, x, y, 0.035 + index * 0.025, depth, firs=True, cover=0.75)
        shot.mist(shot.horizon + 0.14 + index * 0.09, 0.07, 0.4 - index * 0.1)
    _lookout(shot, terrain.SNOW if shot.is_snowy else terrain.ROCK)
    foreground(shot, ["firs", "firs", "rocks"])


def _lookout(shot: Composition, colour: np.ndarray) -> None:
    if shot.is_glimpse:
        return
    top, side, x = shot.rng.uniform(0.8, 0.87), shot.side, shot.focus
    corners = [(x - side * 0.36, 1.05), (x - side * 0.2, top + 0.06), (x - side * 0.17, top)]
    line = np.vstack(
        [
            jagged(shot.rng, corners, 0.18, 3),
            jagged(
                shot.rng,
                [corners[-1], (x + side * 0.2, top), (x + side * shot.width * 0.5, top + 0.04)],
                0.03,
                3,
            ),
        ]
    )[::side]
    ledge = terrain.land(shot, line[:, 0], line[:, 1], 0.15, colour)
    turf = shot.canvas.edge(ledge.mask, 0, -0.014)
    shot.canvas.paint(turf, shot.palette.tone(shot.grass, 0.2))
    for offset in (0.16, 0.24, 0.4):
        shot.put(
            terrain.boulder(shot),
            x + side * offset,
            top + 0.03,
            shot.rng.uniform(0.025, 0.06),
            0.17,
        )
    outdoor_layout.populate(shot, x, top + 0.008, 0.15, 0.08)


def _desert(shot: Composition) -> None:
    rng, canvas, palette = shot.rng, shot.canvas, shot.palette
    paint_sky(shot)
    for x in rng.uniform(0, shot.width, int(rng.integers(1, 5))):
        wide, tall = rng.uniform(0.05, 0.16), rng.uniform(0.08, 0.2)
        corners = np.array(
            [(-2.2, 0.2), (-1, -0.4), (-0.85, -1), (0.8, -0.97), (1, -0.42), (2.3, 0.2)]
        )
        mesa = jagged(rng, corners * (wide, tall) + np.array([x, shot.horizon]), 0.07, 3)
        mask, depth = canvas.mask([mesa]), rng.uniform(0.62, 0.8)
        canvas.paint(mask, palette.tone(rgb("a85a3c"), depth))
        canvas.paint(canvas.edge(mask, shot.toward_sun(x) * wide * 0.4, 0), palette.horizon, 0.25)
    shot.mist(shot.horizon, 0.07, 0.5)
    subject = outdoor_layout.landmark(shot)
    for index, depth in enumerate((0.75, 0.6, 0.45, 0.32, 0.2)):
        x = shot.line(400)
        length = 0.5 + index * 0.32
        phase = (x + rng.uniform(0, 3)) / length
        swell = 0.025 + index * 0.02
        y = (
            shot.horizon
            + (1 - shot.horizon) * (index / 4.6) ** 1.3
            + swell * (abs(np.sin(phase * np.pi)) ** 1.15 - 0.6)
            + 0.012 * wave(rng, x, 1.3)
        )
        if subject and index == 2:
            shot.put(
                subject[0],
                shot.focus,
                float(np.interp(shot.focus, x, y)) + 0.01,
                subject[1] * 0.8,
                0.45,
            )
        dune = terrain.land(shot, x, y, depth, rgb("f0b870"))
        lees, t = [], np.linspace(0, 1, 24)
        for peak in x[1:][np.diff(np.floor(phase)) > 0]:
            away = -shot.toward_sun(peak)
            spine = np.column_stack(
                [
                    peak + away * length * (0.3 * t**2 - 0.09 * np.sin(t * 5.5)),
                    dune.at(peak) + t * swell * 3,
                ]
            )
            lees.append(
                np.vstack(
                    [
                        spine,
                        (peak + away * length * 0.55, dune.at(peak) + swell),
                        (peak + away * length * 0.4, dune.at(peak) - 0.05),
                        (peak, dune.at(peak) - 0.05),
                    ]
                )
            )
        canvas.paint(
            canvas.clip(canvas.mask(lees), dune.mask), palette.tone(rgb("8a4a40"), depth), 0.6
        )
        if index == 3:
            if shot.has("palms", "tree"):
                for offset in (0.2, 0.28, 0.33):
                    spot = shot.focus + shot.side * offset
                    shot.put(
                        plants.palm(rng, shot.leaves),
                        spot,
                        dune.at(spot) + 0.01,
                        rng.uniform(0.2, 0.32),
                        0.25,
                    )
            outdoor_layout.populate(shot, shot.focus, dune.at(shot.focus) + 0.01, 0.13, 0.1)


def _forest(shot: Composition) -> None:
    """Rank behind rank of trunks, parting for a lit glade."""
    rng, canvas, palette = shot.rng, shot.canvas, shot.palette
    shot.horizon = rng.uniform(0.6, 0.7)
    shot.shafts = rng.uniform(0.45, 0.7)
    glade = shot.sun_x = shot.across(rng.uniform(0.3, 0.7))
    firs = shot.is_snowy or (shot.chance(0.3) and not shot.has("autumn"))
    if not (shot.lamps_lit or shot.is_snowy):  # daylight comes through the leaves
        through = mix(shot.leaves, palette.light, 0.35)
        shot.palette = palette = replace(
            palette,
            haze=mix(palette.haze, through, 0.6),
            horizon=mix(palette.horizon, rgb("f4eca0"), 0.5),
        )
    paint_sky(shot)
    canvas.paint(
        canvas.band(0, 1), mix(palette.haze, palette.horizon, 0.25), 0.25 if firs else 0.85
    )
    canvas.glow(
        glade,
        shot.horizon - 0.2,
        0.8,
        mix(palette.light, palette.horizon, 0.5) * (0.35 if firs else 0.55),
    )
    way = terrain.ribbon(shot, (glade, shot.horizon), shot.across(rng.uniform(0.4, 0.6)), 0.55)
    subject = outdoor_layout.landmark(shot)
    for index, depth in enumerate((0.86, 0.7, 0.53, 0.36, 0.2, 0.05)):
        level = shot.horizon + (1.02 - shot.horizon) * (index / 5) ** 1.6
        x, y = terrain.crest(shot, level, 0.008 + index * 0.005)
        count = max(int(shot.width * (13, 9, 6, 4, 2.4, 1.4)[index]), 2)
        spots = (np.arange(count) + rng.uniform(0, 1, count)) * shot.width / count
        spots = spots[abs(spots - glade) > (0.02 + index * 0.075) * min(shot.width / 1.4, 1)]
        if index == 5:  # the nearest trees only frame the view
            spots = shot.across(0.5) + np.array([-1, 1]) * shot.width * rng.uniform(0.38, 0.52, 2)
        if firs:
            tall = (0.26 + index * 0.17 + (index == 5) * 0.2) * rng.uniform(0.7, 1.15, len(spots))
            if index < 3:
                terrain.treeline(
                    shot, x, y, 0.14 + index * 0.04, depth + 0.03, firs=True, cover=0.8
                )
            for spot, size in zip(spots, tall, strict=True):
                if index > 1:
                    shot.put(
                        plants.pine(rng, shot.leaves, snowy=shot.is_snowy),
                        spot,
                        float(np.interp(spot, x, y)) + 0.02,
                        size,
                        depth,
                    )
        else:
            _trunks(shot, spots, level + 0.03, 0.011 * 1.52**index, depth)
            if not shot.is_gloomy:
                _canopy(shot, glade, 0.42 - index * 0.07, depth)
        ground = terrain.land(shot, x, y, depth + 0.03, shot.grass * 0.9, min(level + 0.25, 1.02))
        terrain.track(shot, way, ground.mask, 0.85)
        if index == 2 and subject:
            shot.put(subject[0], glade + 0.1 * shot.side, level + 0.02, subject[1] * 1.1, 0.4)
        if index >= 2 and not shot.is_snowy:
            for spot in spots[:: 2 if index < 4 else 1] + rng.normal(0, 0.04):
                left, right = (np.interp(level, bank[:, 1], bank[:, 0]) for bank in way)
                if left - 0.1 < spot < right + 0.1:
                    continue
                shot.put(
                    plants.bush(rng, shot.leaves),
                    spot,
                    ground.at(spot) + 0.02,
                    0.022 * index * rng.uniform(0.7, 1.2),
                    depth,
                )
        if index < 4:
            shot.mist(level, 0.12, 0.3 - index * 0.05)
        if index == 4:
            terrain.tufts(shot, ground, int(150 * shot.width), way)
            stand = float(np.interp(level + 0.01, way[0, :, 1], way[:, :, 0].mean(0)))
            outdoor_layout.populate(shot, stand, level + 0.01, 0.19, 0.12)


def _trunks(shot: Composition, spots: np.ndarray, foot: float, girth: float, depth: float) -> None:
    rng, shapes = shot.rng, []
    t = np.linspace(0, 1, 30)
    crooked = 0.035 if shot.is_gloomy else 0.012
    for spot in spots:
        x = spot + rng.normal(0, 0.04) * t + crooked * wave(rng, t, 0.9)
        y = foot - t * (foot + 0.05)
        half = girth * rng.uniform(0.6, 1.3) * (0.5 - 0.17 * t + 0.7 * np.exp(-t * 18))
        shapes.append(
            np.vstack([np.column_stack([x - half, y]), np.column_stack([x + half, y])[::-1]])
        )
        for fork in rng.integers(11, 26, 3):
            way, reach = pick(rng, [-1, 1]), rng.uniform(0.1, 0.24) + girth
            line = np.column_stack(
                [
                    x[fork] + way * reach * t**0.8 + crooked * t * wave(rng, t, 0.6),
                    y[fork] - reach * 1.3 * t**1.2,
                ]
            )
            twig = line[14] + (line[:16] - line[0]) * (1.1, 0.25)
            shapes += [
                stroke(line, half[fork] * 0.9, 0.001),
                stroke(twig, half[fork] * 0.35, 0.0005),
            ]
    mask = shot.canvas.mask(shapes)
    shot.canvas.paint(
        mask, shot.palette.tone(plants.BARK, depth)[:, None, None] * shot.mottle(mask, 0.03)
    )
    for way in (-1, 1):
        facing = (shot.canvas.x[:, mask.columns] - shot.sun_x) * way < 0
        lit = shot.canvas.edge(mask, way * girth * 0.16, 0).times(facing)
        shot.canvas.paint(lit, shot.palette.horizon, 0.2)


def _canopy(shot: Composition, glade: float, down_to: float, depth: float) -> None:
    count = int(22 * shot.width)
    x = shot.rng.uniform(0, shot.width, count)
    y = down_to * shot.rng.uniform(-0.1, 1.3, count) * smoothstep(-0.3, 0.5, abs(x - glade)) - 0.02
    leaves = plants.foliage(
        shot.rng, np.column_stack([x, 1 - y]), 0.065 - 0.015 * depth, shot.leaves, 70
    )
    shot.put(leaves[: 1 if depth > 0.6 else 3], 0, 1, 1, depth, facing=1)


SCENES: dict[str, Callable[[Composition], None]] = {
    "mountains": _mountains,
    "desert": _desert,
    "forest": _forest,
}
