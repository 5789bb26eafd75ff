"""Scenes on dry land."""

from collections.abc import Callable

import numpy as np

from inkreel.providers.matte import buildings, plants, staffage, terrain, waterscapes
from inkreel.providers.matte.shapes import (
    Part, arch, jagged, mix, oval, pick, rect, rgb, smoothstep, stroke, wave,
)
from inkreel.providers.matte.shot import Shot
from inkreel.providers.matte.sky import paint_sky


def _distance(shot: Shot, *, firs: bool) -> None:
    paint_sky(shot)
    beyond, horizon = shot.scenery.beyond, shot.horizon
    if beyond in ("sea", "coast", "harbour", "lake", "river", "marsh"):
        if beyond not in ("sea", "coast"):
            terrain.backdrop(shot, low=True)
        waterscapes.water(shot, horizon, rough=beyond in ("sea", "coast"))
        shot.horizon += 0.05
        return
    terrain.backdrop(shot)
    if beyond == "city":
        terrain.skyline(shot, horizon + 0.02, 0.09, 0.7)
    x, y = terrain.crest(shot, horizon + 0.025, 0.025)
    terrain.land(shot, x, y, 0.66, shot.grass, horizon + 0.25)
    terrain.treeline(shot, x, y, 0.032, 0.66, firs=firs, cover=0.95 if beyond == "forest" else 0.5)
    shot.mist(horizon + 0.07, 0.05, 0.3)


def _countryside(shot: Shot) -> None:
    """Hills that roll up to a knoll, where the subject stands."""
    rng = shot.rng
    firs = shot.chance(0.7 if shot.is_snowy else 0.3)
    _distance(shot, firs=firs)
    staffage.flock(shot)
    room = 1 - shot.horizon
    subject = staffage.landmark(shot)
    nearness = rng.uniform(0.85, 1.3) * min(1, shot.width * 1.2)
    x, y = terrain.crest(shot, shot.horizon + room * 0.27, 0.03)
    rise = rng.uniform(0.08, 0.15) if shot.place == "castle" else rng.uniform(0.01, 0.06)
    summit = shot.horizon + room * 0.27 - rise
    y = mix(y, summit, smoothstep(0.62, 0.14, abs(x - shot.focus)))
    terrain.treeline(shot, x, y, 0.06, 0.54, firs=firs, cover=0.35)
    if subject:
        sprite, size = subject
        shot.put(sprite, shot.focus, summit + 0.004, size * nearness * (1.3 if shot.place in ("farm", "village") else 1), 0.4)
    knoll = terrain.land(shot, x, y, 0.46, shot.grass)
    beside = shot.focus + (shot.side * rng.uniform(0.24, 0.36) if subject else 0)
    staffage.grove(shot, knoll, beside, (0.16 if subject else 0.27) * nearness, firs=firs)
    has_way = shot.place in ("road", "village") or shot.scenery.beyond == "road" or shot.chance(0.4)
    width = 0.75 if shot.place == "road" else 0.4
    start = shot.focus if subject else shot.across(rng.uniform(0.35, 0.65))
    way = terrain.ribbon(shot, (start, knoll.at(start)), shot.across(0.5 + shot.side * 0.08), width) if has_way else None
    if way is not None:
        terrain.track(shot, way, knoll.mask, 0.5)
    shot.mist(shot.horizon + room * 0.5, 0.07, 0.2)
    field = shot.grass if shot.is_snowy else mix(shot.grass, rgb("d8b850"), rng.uniform(0, 0.5))
    near = terrain.hill(shot, shot.horizon + room * 0.56, 0.035, 0.27, field)
    foot = min(shot.horizon + room * 0.72, 0.89)
    stand = shot.across(0.5 + shot.side * rng.uniform(-0.08, 0.1))
    if way is not None:
        terrain.track(shot, way, near.mask, 0.5)
        stand = float(np.interp(foot, way[0, :, 1], way[:, :, 0].mean(0)))
    if shot.has("fence") or (shot.place in ("road", "farm", "meadow") and shot.chance(0.5)):
        gap = stand if way is None else float(np.interp(near.at(stand), way[0, :, 1], way[:, :, 0].mean(0)))
        left, right = (gap + 0.2, shot.width + 0.1) if shot.side > 0 else (-0.05, gap - 0.16)
        terrain.fence(shot, near, left, right, 0.055)
    terrain.tufts(shot, near, int(330 * shot.width), way)
    if shot.place == "graveyard":
        _graves(shot, near)
    if shot.place == "ruins" and not shot.is_glimpse:
        spot = shot.across(0.5 - shot.side * 0.42)
        shot.put(buildings.ruins(rng), spot, 1.0, 0.62 * min(shot.width, 1), 0.14)
    staffage.populate(shot, stand, foot, rng.uniform(0.14, 0.2), 0.14)
    terrain.foreground(shot, ["grass", "rocks"] if shot.place == "ruins" else ["firs" if firs else "tree"] * 2 + ["grass", "bushes"])


def _graves(shot: Shot, ground: terrain.Ground) -> None:
    for nearness, count in ((0.03, 9), (0.3, 6), (0.75, 3)):
        for x in (np.arange(count) + shot.rng.uniform(0.15, 0.85, count)) * shot.width / count:
            y = ground.at(x) + (1 - ground.at(x)) * nearness + 0.005
            shot.put(buildings.gravestone(shot.rng), x, y, 0.055 + 0.15 * nearness, 0.3 - 0.25 * nearness)
        shot.mist(ground.at(shot.width / 2) + 0.2 * nearness, 0.05, 0.16)


def _mountains(shot: Shot) -> None:
    rng = shot.rng
    shot.horizon = rng.uniform(0.58, 0.68)
    paint_sky(shot)
    terrain.mountain_range(shot, shot.horizon - 0.02, rng.uniform(0.24, 0.32), 0.88, capped=False)
    terrain.mountain_range(shot, shot.horizon + 0.06, rng.uniform(0.4, 0.52), 0.66, capped=True)
    shot.mist(shot.horizon + 0.05, 0.1, 0.7)
    staffage.flock(shot)
    subject = staffage.landmark(shot)
    for index, depth in enumerate((0.6, 0.46, 0.32)):
        x, y = terrain.crest(shot, shot.horizon + 0.05 + index * 0.085, 0.025)
        y += (-1) ** index * shot.side * (x - shot.width / 2) * rng.uniform(0.06, 0.17)
        if subject and index == 1:
            shot.put(subject[0], shot.focus, float(np.interp(shot.focus, x, y)), subject[1] * 0.75, 0.42)
        terrain.land(shot, x, y, depth, shot.grass if shot.is_snowy else shot.leaves)
        terrain.treeline(shot, x, y, 0.035 + index * 0.025, depth, firs=True, cover=0.75)
        shot.mist(shot.horizon + 0.14 + index * 0.09, 0.07, 0.4 - index * 0.1)
    _lookout(shot, terrain.SNOW if shot.is_snowy else terrain.ROCK)
    terrain.foreground(shot, ["firs", "firs", "rocks"])


def _lookout(shot: Shot, colour: np.ndarray) -> None:
    if shot.is_glimpse:
        return
    top, side, x = shot.rng.uniform(0.8, 0.87), shot.side, shot.focus
    corners = [(x - side * 0.36, 1.05), (x - side * 0.2, top + 0.06), (x - side * 0.17, top)]
    line = np.vstack([jagged(shot.rng, corners, 0.18, 3), jagged(shot.rng, [corners[-1], (x + side * 0.2, top), (x + side * shot.width * 0.5, top + 0.04)], 0.03, 3)])[::side]
    terrain.land(shot, line[:, 0], line[:, 1], 0.13, colour)
    staffage.populate(shot, x, top + 0.008, 0.15, 0.08)


def _desert(shot: Shot) -> None:
    rng, canvas, palette = shot.rng, shot.canvas, shot.palette
    paint_sky(shot)
    for x in rng.uniform(0, shot.width, int(rng.integers(1, 5))):
        wide, tall = rng.uniform(0.05, 0.16), rng.uniform(0.08, 0.2)
        corners = np.array([(-2.2, 0.2), (-1, -0.4), (-0.85, -1), (0.8, -0.97), (1, -0.42), (2.3, 0.2)])
        mesa = jagged(rng, corners * (wide, tall) + np.array([x, shot.horizon]), 0.07, 3)
        mask, depth = canvas.mask([mesa]), rng.uniform(0.62, 0.8)
        canvas.paint(mask, palette.tone(rgb("a85a3c"), depth))
        canvas.paint(canvas.edge(mask, shot.toward_sun(x) * wide * 0.4, 0), palette.horizon, 0.25)
    shot.mist(shot.horizon, 0.07, 0.5)
    subject = staffage.landmark(shot)
    for index, depth in enumerate((0.75, 0.6, 0.45, 0.32, 0.2)):
        x = shot.line(400)
        length = 0.5 + index * 0.32
        phase = (x + rng.uniform(0, 3)) / length
        swell = 0.025 + index * 0.02
        y = shot.horizon + (1 - shot.horizon) * (index / 4.6) ** 1.3 + swell * (abs(np.sin(phase * np.pi)) ** 1.15 - 0.6) + 0.012 * wave(rng, x, 1.3)
        if subject and index == 2:
            shot.put(subject[0], shot.focus, float(np.interp(shot.focus, x, y)) + 0.01, subject[1] * 0.8, 0.45)
        dune = terrain.land(shot, x, y, depth, rgb("f0b870"))
        lees, t = [], np.linspace(0, 1, 24)
        for peak in x[1:][np.diff(np.floor(phase)) > 0]:
            away = -shot.toward_sun(peak)
            spine = np.column_stack([peak + away * length * (0.3 * t**2 - 0.09 * np.sin(t * 5.5)), dune.at(peak) + t * swell * 3])
            lees.append(np.vstack([spine, (peak + away * length * 0.55, dune.at(peak) + swell), (peak + away * length * 0.4, dune.at(peak) - 0.05), (peak, dune.at(peak) - 0.05)]))
        canvas.paint(canvas.clip(canvas.mask(lees), dune.mask), palette.tone(rgb("8a4a40"), depth), 0.6)
        if index == 3:
            if shot.has("palms", "tree"):
                for offset in (0.2, 0.28, 0.33):
                    spot = shot.focus + shot.side * offset
                    shot.put(plants.palm(rng, shot.leaves), spot, dune.at(spot) + 0.01, rng.uniform(0.2, 0.32), 0.25)
            staffage.populate(shot, shot.focus, dune.at(shot.focus) + 0.02, 0.1, 0.18)


def _forest(shot: Shot) -> None:
    """Rank behind rank of trunks, parting for a lit glade."""
    rng, canvas, palette = shot.rng, shot.canvas, shot.palette
    shot.horizon = rng.uniform(0.6, 0.7)
    shot.shafts = rng.uniform(0.55, 0.9)
    glade = shot.sun_x = shot.across(rng.uniform(0.3, 0.7))
    firs = shot.is_snowy or shot.chance(0.3)
    paint_sky(shot)
    canvas.paint(canvas.band(0, 1), mix(palette.haze, palette.horizon, 0.5), 0.25 if firs else 0.6)
    canvas.glow(glade, shot.horizon - 0.2, 0.75, palette.light * (0.4 if shot.is_night else 0.7))
    way = terrain.ribbon(shot, (glade, shot.horizon), shot.across(rng.uniform(0.4, 0.6)), 0.55)
    subject = staffage.landmark(shot)
    for index, depth in enumerate((0.86, 0.7, 0.53, 0.36, 0.2, 0.05)):
        level = shot.horizon + (1.02 - shot.horizon) * (index / 5) ** 1.6
        x, y = terrain.crest(shot, level, 0.008 + index * 0.005)
        count = max(int(shot.width * (13, 9, 6, 4, 2.4, 1.4)[index]), 2)
        spots = (np.arange(count) + rng.uniform(0, 1, count)) * shot.width / count
        spots = spots[abs(spots - glade) > (0.02 + index * 0.075) * min(shot.width / 1.4, 1)]
        if firs and index < 5:
            tall = (0.26 + index * 0.17) * rng.uniform(0.7, 1.15, len(spots))
            if index < 3:
                terrain.treeline(shot, x, y, 0.14 + index * 0.04, depth + 0.03, firs=True, cover=0.8)
            for spot, size in zip(spots, tall, strict=True):
                if index > 1:
                    shot.put(plants.pine(rng, shot.leaves, snowy=shot.is_snowy), spot, float(np.interp(spot, x, y)) + 0.02, size, depth)
        else:
            _trunks(shot, spots, level + 0.03, 0.011 * 1.52**index, depth)
            if not (shot.is_gloomy or firs) and index:
                _canopy(shot, glade, 0.36 - index * 0.062, depth)
        ground = terrain.land(shot, x, y, depth + 0.03, shot.grass * 0.9, min(level + 0.25, 1.02))
        terrain.track(shot, way, ground.mask, 0.85)
        if index == 2 and subject:
            shot.put(subject[0], glade + 0.1 * shot.side, level + 0.02, subject[1] * 1.1, 0.4)
        if index >= 2 and not shot.is_snowy:
            for spot in spots[:: 2 if index < 4 else 1] + rng.normal(0, 0.04):
                shot.put(plants.bush(rng, shot.leaves), spot, ground.at(spot) + 0.02, 0.022 * index * rng.uniform(0.7, 1.2), depth)
        if index < 4:
            shot.mist(level, 0.12, 0.3 - index * 0.05)
        if index == 4:
            terrain.tufts(shot, ground, int(150 * shot.width), way)
            stand = float(np.interp(level + 0.01, way[0, :, 1], way[:, :, 0].mean(0)))
            staffage.populate(shot, stand, level + 0.01, 0.19, 0.12)


def _trunks(shot: Shot, spots: np.ndarray, foot: float, girth: float, depth: float) -> None:
    rng, shapes = shot.rng, []
    t = np.linspace(0, 1, 30)
    crooked = 0.035 if shot.is_gloomy else 0.012
    for spot in spots:
        x = spot + rng.normal(0, 0.04) * t + crooked * wave(rng, t, 0.9)
        y = foot - t * (foot + 0.05)
        half = girth * rng.uniform(0.6, 1.3) * (0.5 - 0.17 * t + 0.7 * np.exp(-t * 18))
        shapes.append(np.vstack([np.column_stack([x - half, y]), np.column_stack([x + half, y])[::-1]]))
        for fork in rng.integers(11, 26, 3):
            way, reach = pick(rng, [-1, 1]), rng.uniform(0.1, 0.24) + girth
            line = np.column_stack([x[fork] + way * reach * t**0.8 + crooked * t * wave(rng, t, 0.6), y[fork] - reach * 1.3 * t**1.2])
            twig = line[14] + (line[:16] - line[0]) * (1.1, 0.25)
            shapes += [stroke(line, half[fork] * 0.9, 0.001), stroke(twig, half[fork] * 0.35, 0.0005)]
    mask = shot.canvas.mask(shapes)
    shot.canvas.paint(mask, shot.palette.tone(plants.BARK, depth)[:, None, None] * shot.mottle(mask, 0.03))
    for way in (-1, 1):
        facing = (shot.canvas.x[:, mask.columns] - shot.sun_x) * way < 0
        lit = shot.canvas.edge(mask, way * girth * 0.16, 0).times(facing)
        shot.canvas.paint(lit, shot.palette.horizon, 0.2)


def _canopy(shot: Shot, glade: float, down_to: float, depth: float) -> None:
    count = int(22 * shot.width)
    x = shot.rng.uniform(0, shot.width, count)
    y = down_to * shot.rng.uniform(-0.1, 1.3, count) * smoothstep(-0.1, 0.55, abs(x - glade)) - 0.02
    leaves = plants.foliage(shot.rng, np.column_stack([x, 1 - y]), 0.075 - 0.02 * depth, shot.leaves, 60)
    shot.put(leaves[: 2 if depth > 0.5 else 3], 0, 1, 1, depth, facing=1)


def _garden(shot: Shot) -> None:
    rng = shot.rng
    shot.horizon = rng.uniform(0.54, 0.64)
    paint_sky(shot)
    staffage.flock(shot)
    back = shot.horizon + 0.07
    x = shot.line()
    for size, depth in ((0.2, 0.8), (0.15, 0.64)):
        terrain.treeline(shot, x, x * 0 + back - 0.03, size, depth, firs=False, cover=0.8)
        shot.mist(back - 0.04, 0.08, 0.3)
    if subject := staffage.landmark(shot):
        shot.put(subject[0], shot.focus + shot.side * 0.25, back - 0.04, max(subject[1], 0.25), 0.48)
    for spot in (shot.focus - 0.45, shot.focus + 0.5):
        shot.put(terrain.tree(shot), spot + rng.normal(0, 0.06), back, rng.uniform(0.34, 0.48), 0.46)
    _garden_wall(shot, back)
    lawn = terrain.land(shot, x, x * 0 + back, 0.34, shot.grass)
    way = terrain.ribbon(shot, (shot.focus, back - 0.05), shot.across(0.5), 0.55)
    terrain.track(shot, way, lawn.mask, 0.45)
    terrain.tufts(shot, lawn, int(260 * shot.width), way)
    for nearness in (0.03, 0.2, 0.45, 0.8):
        y = back + (1 - back) * nearness
        left, right = (float(np.interp(y, bank[:, 1], bank[:, 0])) for bank in way)
        for edge, outward in ((left, -1), (right, 1)):
            for step in (1, 3.4) if nearness > 0.1 else (2, 5, 8):
                size = (0.05 + 0.11 * nearness) * rng.uniform(0.7, 1.2)
                blossom = None if shot.is_snowy else rgb(pick(rng, terrain.BLOSSOMS))
                shot.put(plants.bush(rng, shot.leaves, blossom), edge + outward * size * (step + rng.uniform(0.2, 1)), y, size, 0.38 - 0.26 * nearness)
        if nearness == 0.45:
            staffage.populate(shot, (left + right) / 2, y + 0.02, 0.2, 0.2)
    terrain.foreground(shot, ["tree", "bushes", "grass"])


def _garden_wall(shot: Shot, foot: float) -> None:
    """A wall or clipped hedge, with an arch where the path goes through."""
    rng = shot.rng
    is_hedge = shot.chance(0.5)
    colour = shot.leaves * 0.7 if is_hedge else rgb("b07a5c")
    posts = np.arange(-8, 9) * 1.3 + 0.65
    span = np.vstack([arch(0, -0.1, 0.5, 1.3), arch(0, -0.1, 0.33, 1.12)[::-1]])
    wall = [rect(-12, -0.1, -0.4, 0.5), rect(0.4, -0.1, 12, 0.5), span, rect(posts - 0.09, 0, posts + 0.09, 0.66), oval(posts, 0.74, 0.1)]
    angle = rng.uniform(0, np.pi, 10)
    climbers = np.column_stack([np.cos(angle) * 0.45, 0.8 + np.sin(angle) * 0.45])
    ivy = np.column_stack([rng.uniform(0.7, 7, 24) * np.tile([1, -1], 12), rng.uniform(0.2, 0.5, 24)])
    sprite = [Part(wall, colour), *plants.foliage(rng, np.vstack([climbers, ivy]), 0.14, shot.leaves, 24)]
    shot.put(sprite, shot.focus, foot, rng.uniform(0.15, 0.2), 0.42)


SCENES: dict[str, Callable[[Shot], None]] = {
    **dict.fromkeys(["meadow", "road", "village", "farm", "castle", "ruins", "graveyard"], _countryside),
    "mountains": _mountains,
    "desert": _desert,
    "forest": _forest,
    "garden": _garden,
}
