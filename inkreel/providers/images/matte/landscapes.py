"""Open country, and what is built in it."""

from collections.abc import Callable

import numpy as np

from inkreel.providers.images.matte import buildings, outdoor_layout, terrain, waters
from inkreel.providers.images.matte.composition import Composition
from inkreel.providers.images.matte.foreground import foreground
from inkreel.providers.images.matte.shapes import mix, oval, pick, rgb, smoothstep
from inkreel.providers.images.matte.sky import paint_sky


def _distance(shot: Composition, *, firs: bool) -> None:
    paint_sky(shot)
    beyond, horizon = shot.scenery.beyond, shot.horizon
    if beyond in ("sea", "coast", "harbour", "lake", "river", "marsh"):
        if beyond not in ("sea", "coast"):
            terrain.backdrop(shot, low=True)
        waters.water(shot, horizon, rough=beyond in ("sea", "coast"))
        shot.horizon += 0.05
        return
    terrain.backdrop(shot)
    if beyond == "city":
        terrain.skyline(shot, horizon + 0.02, 0.09, 0.7)
    x, y = terrain.crest(shot, horizon + 0.025, 0.025)
    terrain.land(shot, x, y, 0.66, shot.grass, horizon + 0.25)
    terrain.treeline(shot, x, y, 0.032, 0.66, firs=firs, cover=0.95 if beyond == "forest" else 0.5)
    shot.mist(horizon + 0.07, 0.05, 0.3)


def _countryside(shot: Composition) -> None:
    """Hills that roll up to a knoll, where the subject stands."""
    rng = shot.rng
    firs = shot.chance(0.7 if shot.is_snowy else 0.3)
    _distance(shot, firs=firs)
    outdoor_layout.flock(shot)
    room = 1 - shot.horizon
    subject = outdoor_layout.landmark(shot)
    nearness = rng.uniform(0.85, 1.3) * min(1, shot.width * 1.2)
    x, y = terrain.crest(shot, shot.horizon + room * 0.27, 0.03)
    rise = rng.uniform(0.08, 0.15) if shot.place == "castle" else rng.uniform(0.01, 0.06)
    summit = shot.horizon + room * 0.27 - rise
    y = mix(y, summit, smoothstep(0.62, 0.14, abs(x - shot.focus)))
    terrain.treeline(shot, x, y, 0.06, 0.54, firs=firs, cover=0.35)
    if subject:
        sprite, size = subject
        shot.put(
            sprite,
            shot.focus,
            summit + 0.004,
            size * nearness * (1.3 if shot.place in ("farm", "village") else 1),
            0.4,
        )
    knoll = terrain.land(shot, x, y, 0.46, shot.grass)
    beside = shot.focus + (shot.side * rng.uniform(0.24, 0.36) if subject else 0)
    outdoor_layout.grove(shot, knoll, beside, (0.16 if subject else 0.27) * nearness, firs=firs)
    has_way = shot.place in ("road", "village") or shot.scenery.beyond == "road" or shot.chance(0.4)
    width = 0.75 if shot.place == "road" else 0.4
    start = shot.focus if subject else shot.across(rng.uniform(0.35, 0.65))
    way = (
        terrain.ribbon(shot, (start, knoll.at(start)), shot.across(0.5 + shot.side * 0.08), width)
        if has_way
        else None
    )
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
        gap = (
            stand
            if way is None
            else float(np.interp(near.at(stand), way[0, :, 1], way[:, :, 0].mean(0)))
        )
        left, right = (gap + 0.2, shot.width + 0.1) if shot.side > 0 else (-0.05, gap - 0.16)
        terrain.fence(shot, near, left, right, 0.055)
    terrain.tufts(shot, near, int(330 * shot.width), way)
    if shot.place == "graveyard":
        _graves(shot, near)
    if shot.place == "ruins" and not shot.is_glimpse:
        spot = shot.across(0.5 - shot.side * 0.48)
        shot.put(buildings.ruins(rng), spot, 1.0, 0.66 * min(shot.width, 1), 0.14)
    outdoor_layout.populate(shot, stand, foot, rng.uniform(0.14, 0.2), 0.14)
    foreground(
        shot,
        ["grass", "rocks"]
        if shot.place == "ruins"
        else ["firs" if firs else "tree"] * 2 + ["grass", "bushes"],
    )


def _graves(shot: Composition, ground: terrain.Ground) -> None:
    for nearness, count in ((0.03, 9), (0.3, 6), (0.75, 3)):
        for x in (np.arange(count) + shot.rng.uniform(0.15, 0.85, count)) * shot.width / count:
            y = ground.at(x) + (1 - ground.at(x)) * nearness + 0.005
            shot.put(
                buildings.gravestone(shot.rng), x, y, 0.055 + 0.15 * nearness, 0.3 - 0.25 * nearness
            )
        shot.mist(ground.at(shot.width / 2) + 0.2 * nearness, 0.05, 0.16)


def _crest(shot: Composition) -> None:
    """Seen from low down: a near ridge, and all on it large against the sky."""
    rng = shot.rng
    shot.horizon = rng.uniform(0.74, 0.8)
    firs = shot.chance(0.25)
    _distance(shot, firs=firs)
    outdoor_layout.flock(shot, 0.6)
    x, y = terrain.crest(shot, 0.87, 0.012)
    y -= rng.uniform(0.06, 0.13) * smoothstep(shot.across(0.75), 0, abs(x - shot.focus))
    scale, spot = min(1, shot.width), shot.focus + shot.side * 0.12 * min(1, shot.width)
    foot = float(np.interp(spot, x, y))
    if subject := outdoor_layout.landmark(shot):
        size = min(subject[1] * rng.uniform(1.6, 2), 0.54) * scale
        shot.put(subject[0], spot, foot + 0.012, size, 0.27)
    else:
        shot.put(
            terrain.tree(shot, fir=firs, near=True),
            spot,
            foot + 0.01,
            rng.uniform(0.5, 0.66) * scale,
            0.2,
        )
    ridge = terrain.land(shot, x, y, 0.2, shot.grass)
    if shot.has("fence") or shot.place == "road" or shot.chance(0.3):
        left = -0.05 if shot.side > 0 else shot.across(0.72)
        terrain.fence(shot, ridge, left, left + shot.across(0.36), 0.075)
    terrain.tufts(shot, ridge, int(500 * shot.width))
    stand = shot.across(0.5 - shot.side * rng.uniform(0.02, 0.1))
    outdoor_layout.populate(shot, stand, ridge.at(stand) + 0.012, rng.uniform(0.17, 0.24), 0.08)
    foreground(shot, ["grass"])


def _avenue(shot: Composition) -> None:
    """A straight way between two rows of trees."""
    rng = shot.rng
    shot.horizon = rng.uniform(0.58, 0.66)
    shot.sun_x, shot.shafts = shot.focus, 0.5
    firs = shot.chance(0.2)
    _distance(shot, firs=firs)
    level = shot.horizon + 0.03
    if subject := outdoor_layout.landmark(shot):
        shot.put(subject[0], shot.focus, level, subject[1] * 0.7, 0.5)
    x = shot.line()
    terrain.land(shot, x, x * 0 + level, 0.5, shot.grass)
    field = terrain.hill(shot, level + 0.07, 0.006, 0.3, shot.grass)
    t = np.linspace(0, 1, 40)
    middle, y = shot.focus + (shot.width / 2 - shot.focus) * 1.4 * t, level + (1.03 - level) * t
    half = 0.008 + t * 0.42 * min(shot.width, 1)
    way = np.stack([np.column_stack([middle + side * half, y]) for side in (-1, 1)])
    terrain.track(shot, way, shot.canvas.band(level, 1), 0.55)
    terrain.tufts(shot, field, int(260 * shot.width), way)
    for index in (3, 5, 8, 13, 21, 33):
        near, size = t[index], 0.04 + t[index] * 1.25
        for side in (-1, 1):
            spot = middle[index] + side * (half[index] * rng.uniform(1.7, 2.1) + 0.03)
            shade = oval(
                spot - side * size * 0.1, y[index] + size * 0.02, size * 0.34, size * 0.022
            )
            shot.canvas.scale(shot.canvas.mask([shade], blur=0.004), 0.72)
            shot.put(
                terrain.tree(shot, fir=firs, near=near > 0.5),
                spot,
                y[index],
                size,
                0.58 - near * 0.58,
            )
        if index == 21:
            outdoor_layout.populate(shot, middle[index], y[index], 0.22, 0.1)


def _patchwork(shot: Composition) -> None:
    """Seen from a height: fields and hedges, fold after fold."""
    rng, canvas = shot.rng, shot.canvas
    shot.horizon = rng.uniform(0.36, 0.44)
    firs = shot.chance(0.3)
    _distance(shot, firs=firs)
    subject = outdoor_layout.landmark(shot)
    way = terrain.ribbon(
        shot,
        (shot.across(0.5 - shot.side * 0.15), shot.horizon + 0.05),
        shot.across(0.5 - shot.side * 0.2),
        0.16,
    )
    for index, depth in enumerate((0.6, 0.52, 0.43, 0.34)):
        level = shot.horizon + 0.08 + index * 0.075 + index**2 * 0.012
        x, y = terrain.crest(shot, level, 0.022 + index * 0.007)
        terrain.treeline(shot, x, y, 0.03 + index * 0.014, depth, firs=firs, cover=0.45)
        if subject and index == 2:
            spot = shot.across(0.5 - shot.side * 0.08)
            shot.put(
                subject[0],
                spot,
                float(np.interp(spot, x, y)) + 0.005,
                subject[1] * 0.8,
                depth - 0.05,
            )
        fold = terrain.land(shot, x, y, depth, shot.grass, min(level + 0.3, 1.02))
        for left in np.arange(rng.uniform(-0.5, 0), shot.width, 0.36 + index * 0.1):
            slant, wide = rng.uniform(-0.5, 0.5), rng.uniform(0.15, 0.3) + index * 0.05
            plot = np.array(
                [
                    (left, level - 0.1),
                    (left + wide, level - 0.1),
                    (left + wide * 1.3 + slant, level + 0.3),
                    (left + slant, level + 0.3),
                ]
            )
            crop = (
                shot.grass * 0.88
                if shot.is_snowy
                else rgb(pick(rng, ["e0c050", "c8b060", "4c8048", "a8804c"]))
            )
            canvas.paint(
                canvas.clip(canvas.mask([plot]), fold.mask), shot.palette.tone(crop, depth), 0.7
            )
        if shot.place in ("road", "village"):
            terrain.track(shot, way, fold.mask, 0.65)
        shot.mist(level + 0.08, 0.06, 0.18)
    x = shot.line()
    brow = terrain.land(
        shot,
        x,
        1.03 - 0.19 * smoothstep(shot.across(0.8), 0.1, abs(x - shot.focus - shot.side * 0.2)),
        0.15,
        shot.grass,
    )
    terrain.tufts(shot, brow, int(260 * shot.width))
    outdoor_layout.populate(shot, shot.focus, brow.at(shot.focus) + 0.03, 0.22, 0.07)
    foreground(shot, ["grass", "firs" if firs else "bushes"])


def _open_country(shot: Composition) -> None:
    views = [_countryside]
    if not (shot.is_glimpse or shot.place == "graveyard"):
        views += [_crest, _patchwork]
        views += [_avenue] if shot.place in ("road", "castle") else [_countryside]
    pick(shot.rng, views)(shot)


SCENES: dict[str, Callable[[Composition], None]] = dict.fromkeys(
    ["meadow", "road", "village", "farm", "castle", "ruins", "graveyard"], _open_country
)
