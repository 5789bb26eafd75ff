"""The layers of a landscape: ranges, hills, woods, ways and skylines."""

from typing import NamedTuple

import numpy as np

from inkreel.providers.images.matte import plants
from inkreel.providers.images.matte.canvas import Mask
from inkreel.providers.images.matte.composition import Composition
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
    stroke,
    wave,
)

ROCK, SAND, SNOW = rgb("7d7a80"), rgb("e3bf86"), rgb("f4f8ff")
BLOSSOMS = ["f2e6d0", "f0b840", "e0503c", "d98ac0", "9a8ae0"]


class Ground(NamedTuple):
    """A painted layer, on whose crest things can stand."""

    x: Array
    y: Array
    depth: float
    mask: Mask

    def at(self, x: float) -> float:
        return float(np.interp(x, self.x, self.y))


def land(
    shot: Composition, x: Array, y: Array, depth: float, colour: Array, bottom: float = 1.02
) -> Ground:
    canvas, palette = shot.canvas, shot.palette
    polygon = np.vstack(
        [np.column_stack([x, np.minimum(y, bottom)]), (x[-1], bottom), (x[0], bottom)]
    )
    mask = canvas.mask([polygon])
    upper = palette.tone(np.minimum(colour * 1.1, 1), depth)
    lower = palette.tone(colour * 0.72, depth + (0.1 if depth > 0.55 else -0.06))
    field = canvas.fade(mask, upper, lower, float(y.min()), min(float(np.median(y)) + 0.16, bottom))
    canvas.paint(mask, field * shot.mottle(mask, 0.045 * (1 - depth)))
    shot.rim(mask, shot.width / 2, 0.002, 0.25)
    return Ground(x, y, depth, mask)


def crest(shot: Composition, level: float, swell: float) -> tuple[Array, Array]:
    x = shot.line()
    tilt = shot.rng.uniform(-0.7, 0.7) * swell * (x - shot.width / 2)
    return x, level + swell * wave(shot.rng, x, shot.rng.uniform(1.1, 2.2)) + tilt


def hill(
    shot: Composition, level: float, swell: float, depth: float, colour: Array, bottom: float = 1.02
) -> Ground:
    return land(shot, *crest(shot, level, swell), depth, colour, bottom)


def mountain_range(
    shot: Composition, base: float, height: float, depth: float, *, capped: bool
) -> None:
    rng, canvas, palette = shot.rng, shot.canvas, shot.palette
    count = int(shot.width / (height * 1.25)) + 2
    for x in rng.permutation(
        np.linspace(0, shot.width, count) + rng.normal(0, height * 0.25, count)
    ):
        # The range dips under the sun, so that a low one still shows.
        tall = (
            height
            * rng.uniform(0.6, 1.1)
            * (1 - 0.55 * np.exp(-(((x - shot.sun_x) / shot.across(0.17)) ** 2)))
        )
        sun, peak = shot.toward_sun(x), (x, base - tall)
        reach = tall * rng.uniform(1.3, 2.0, 2)
        lit, dark = (
            jagged(
                rng,
                [
                    peak,
                    (x + way * far * 0.36, base - tall * rng.uniform(0.45, 0.6)),
                    (x + way * far, base + 0.02),
                ],
                0.13,
            )
            for way, far in zip((sun, -sun), reach, strict=True)
        )
        mask = canvas.mask([np.vstack([dark[::-1], lit])])
        spine = jagged(
            rng,
            [
                peak,
                (x + sun * tall * 0.1, base - tall * 0.6),
                (x - sun * tall * rng.uniform(0, 0.5), base + 0.02),
            ],
            0.26,
        )
        gullies = [
            np.vstack(
                [
                    jagged(rng, [top, top + np.array([-sun * 0.1, 0.42]) * tall], 0.2, 3),
                    jagged(rng, [top + np.array([sun * 0.04, 0.3]) * tall, top], 0.15, 2),
                ]
            )
            for top in lit[rng.integers(4, 24, 4)]
        ]
        face = canvas.clip(canvas.mask([np.vstack([spine[::-1], lit])], holes=gullies), mask)
        foot = palette.tone(ROCK, depth + 0.1)
        shades = [
            (mask, mix(palette.tone(ROCK * 0.6, depth - 0.14), palette.zenith, 0.22)),
            (face, mix(palette.tone(ROCK, depth - 0.08), palette.horizon, 0.24)),
        ]
        for part, colour in shades:
            canvas.paint(part, canvas.fade(part, colour, foot, base - tall * 0.7, base))
        if capped and tall > height * 0.45:
            xs = np.linspace(x - tall, x + tall, 17)
            line = np.column_stack(
                [xs, base - tall * (0.6 + rng.uniform(0, 0.13, 17) * (-1) ** np.arange(17))]
            )
            cap = canvas.mask(
                [
                    np.vstack(
                        [
                            jagged(rng, line, 0.25, 2),
                            (x + tall, peak[1] - 0.05),
                            (x - tall, peak[1] - 0.05),
                        ]
                    )
                ]
            )
            canvas.paint(
                canvas.clip(cap, mask), mix(palette.tone(SNOW, depth), palette.sky, 0.45), 0.85
            )
            canvas.paint(
                canvas.clip(cap, face),
                mix(palette.horizon, palette.light, 0.25 if shot.is_night else 0.6),
                0.9,
            )


def backdrop(shot: Composition, *, low: bool = False) -> None:
    """What stands on the horizon."""
    rng, horizon = shot.rng, shot.horizon
    if shot.scenery.beyond == "mountains" or shot.chance(0.08 if low else 0.2):
        tall = shot.scenery.beyond == "mountains"
        height = rng.uniform(0.26, 0.36) if tall else rng.uniform(0.13, 0.22)
        mountain_range(shot, horizon, height, 0.8, capped=tall or shot.is_snowy)
    else:
        hill(
            shot,
            horizon - (0.03 if low else 0.07),
            0.025 if low else 0.045,
            0.92,
            shot.leaves,
            horizon + 0.1,
        )
    hill(shot, horizon - 0.02, 0.022, 0.8, shot.leaves, horizon + 0.15)
    shot.mist(horizon, 0.06, 0.45)


def treeline(
    shot: Composition,
    x: Array,
    y: Array,
    size: float,
    depth: float,
    *,
    firs: bool,
    cover: float = 0.5,
) -> None:
    """Copses along a crest; `cover` is the share of it that they take."""
    rng = shot.rng
    spots = rng.uniform(x[0], x[-1], int((x[-1] - x[0]) / size * 7) + 1)
    thickness = wave(rng, spots, 0.7) + (cover - 0.5) * 2
    spots, thickness = spots[thickness > 0], thickness[thickness > 0]
    heights = size * rng.uniform(0.55, 1.1, len(spots)) * np.clip(0.5 + thickness, 0, 1.1)
    feet = np.interp(spots, x, y) + size * 0.1
    if firs:
        scale = heights[:, None, None] * np.array([1.1, -1.25])
        shapes = [plants.pines(rng, len(spots)) * scale + np.column_stack([spots, feet])[:, None]]
    else:
        angle = rng.uniform(-0.5, 3.6, (16, len(spots)))
        crown = feet - heights * 0.36
        puffs = oval(
            spots + np.cos(angle) * heights * 0.33,
            crown - np.sin(angle) * heights * 0.36,
            heights * rng.uniform(0.05, 0.13, angle.shape),
            corners=8,
        )
        shapes = [oval(spots, crown, heights * 0.36, heights * 0.4, corners=12), puffs]
    mask = shot.canvas.mask(shapes)
    shot.canvas.paint(
        mask, shot.palette.tone(shot.leaves * 0.7, depth)[:, None, None] * shot.mottle(mask, 0.04)
    )
    lit = shot.canvas.edge(mask, shot.toward_sun(shot.width / 2) * size * 0.07, -size * 0.07)
    shot.canvas.paint(
        lit, shot.palette.tone(SNOW if shot.is_snowy else shot.grass * 1.1, depth + 0.05), 0.6
    )


def tree(shot: Composition, *, fir: bool = False, near: bool = False) -> Sprite:
    if shot.has("palms"):
        return plants.palm(shot.rng, shot.leaves)
    if fir:
        return plants.pine(shot.rng, shot.leaves, snowy=shot.is_snowy)
    if shot.is_snowy or shot.is_gloomy or shot.place in ("graveyard", "marsh"):
        return plants.bare_tree(shot.rng)
    return plants.broadleaf(shot.rng, shot.leaves, near=near)


def ribbon(shot: Composition, start: tuple[float, float], end_x: float, width: float) -> Array:
    """Return both banks of a road or river that winds from a far point to the bottom edge."""
    t = np.linspace(0, 1, 90)
    y = start[1] + (1.03 - start[1]) * t**1.7
    bends = np.sin(t * shot.rng.uniform(6, 10) + shot.rng.uniform(0, 7)) * shot.rng.uniform(
        0.1, 0.22
    )
    x = start[0] + (end_x - start[0]) * t + bends * t**0.7 * min(shot.width, 1.2)
    half = width * (0.012 + t**1.9) / 2
    return np.stack(
        [
            np.column_stack([x + way * half * (1 + 0.1 * wave(shot.rng, t, 0.15)), y])
            for way in (-1, 1)
        ]
    )


def between(banks: Array) -> Array:
    return np.vstack([banks[0], banks[1][::-1]])


def track(shot: Composition, banks: Array, within: Mask, far: float) -> None:
    canvas, palette = shot.canvas, shot.palette
    colour = rgb("9aa4bc") if shot.is_snowy else rgb("dcc496")
    mask = canvas.clip(canvas.mask([between(banks)]), within)
    distant = mix(palette.tone(colour, far), palette.horizon, 0.3)
    field = canvas.fade(mask, distant, palette.tone(colour, 0.17), float(banks[0, 0, 1]), 1)
    canvas.paint(mask, field * shot.mottle(mask, 0.04))
    ruts = [
        between(np.stack([mix(banks[0], banks[1], t), mix(banks[0], banks[1], t + 0.06)]))
        for t in (0.24, 0.68)
    ]
    canvas.scale(canvas.clip(canvas.mask(ruts, blur=0.002), within), 0.88)


def tufts(shot: Composition, ground: Ground, count: int, avoid: Array | None = None) -> None:
    """Grass and flowers strewn over a layer, larger as they come nearer."""
    if shot.is_snowy:
        count //= 8
    rng = shot.rng
    x = rng.uniform(0, shot.width, count)
    top = np.interp(x, ground.x, ground.y)
    y = top + (1.02 - top) * rng.random(count) ** 1.4 + 0.004
    if avoid is not None:
        left, right = (np.interp(y, bank[:, 1], bank[:, 0]) for bank in avoid)
        x, y = (values[(x < left) | (x > right)] for values in (x, y))
    size = np.maximum(y - shot.horizon, 0.02) * 0.075
    for turn, gain in enumerate((0.62, 1.2)):
        xs, ys, sizes = (np.repeat(values[turn::2], 4) for values in (x, y, size))
        grass = plants.blades(
            rng,
            xs + rng.normal(0, 0.2, len(xs)) * sizes,
            ys,
            sizes * rng.uniform(0.4, 1.1, len(xs)),
            0.002,
        )
        colour = rgb("8a7a60") if shot.is_snowy else shot.grass
        shot.canvas.fill([grass], shot.palette.tone(colour * gain, ground.depth - 0.03), 0.6)
    if not shot.is_snowy and (
        shot.has("flowers") or shot.place == "garden" or (not shot.is_gloomy and shot.chance(0.4))
    ):
        for _ in range(2):
            patch = wave(rng, x + y * 3, 0.8) > 0.15
            heads = oval(
                x[patch] + rng.normal(0, 0.01, patch.sum()),
                (y - size * 0.7)[patch],
                size[patch] * 0.15,
                size[patch] * 0.11,
                corners=8,
            )
            shot.canvas.fill([heads], shot.palette.tone(rgb(pick(rng, BLOSSOMS)), 0.3))


def boulder(shot: Composition, colour: Array = ROCK) -> Sprite:
    rng = shot.rng
    top = (rng.uniform(-0.3, 0.2), rng.uniform(0.8, 1))
    left = jagged(rng, [(-1, -0.1), (-0.75, rng.uniform(0.4, 0.7)), top], 0.12, 2)
    right = jagged(rng, [top, (0.6, rng.uniform(0.5, 0.8)), (1.1, -0.1)], 0.12, 2)
    face = np.vstack([right, jagged(rng, [(0.5, -0.1), (0.1, 0.45), top], 0.2, 2)])
    return [
        SpritePart([np.vstack([left, right])], colour * 0.55),
        SpritePart([face], SNOW if shot.is_snowy else colour),
    ]


def fence(shot: Composition, ground: Ground, left: float, right: float, height: float) -> None:
    x = np.arange(left, right, height * 1.1)
    if len(x) < 2:
        return
    feet = np.column_stack([x, np.interp(x, ground.x, ground.y) + height * 0.2])
    tops = feet + shot.rng.normal((0, -height), height * 0.06, feet.shape)
    rails = [stroke(mix(feet, tops, t), height * 0.06) for t in (0.45, 0.8)]
    mask = shot.canvas.mask([stroke(np.stack([feet, tops], 1), height * 0.11), *rails])
    shot.canvas.paint(mask, shot.palette.tone(plants.BARK, ground.depth - 0.05))
    shot.rim(mask, left, 0.0015, 0.4)


def skyline(shot: Composition, base: float, height: float, depth: float) -> None:
    """The roofs, spires and domes of a town, as one silhouette."""
    rng = shot.rng
    shapes, panes = [], []
    x = -0.05
    while x < shot.width:
        wide, tall = height * rng.uniform(0.25, 0.6), height * rng.uniform(0.3, 0.75)
        top, middle, kind = base - tall, x + wide / 2, rng.random()
        shapes += [
            rect(x, top, x + wide, base + 0.03),
            rect(x + wide * 0.2, top - height * 0.16, x + wide * 0.3, top),
        ]
        if kind < 0.1:
            spire = np.array(
                [
                    (-0.22, 0),
                    (-0.22, -0.35),
                    (-0.15, -0.38),
                    (0, -0.95),
                    (0.15, -0.38),
                    (0.22, -0.35),
                    (0.22, 0),
                ]
            )
            shapes.append(spire * (wide, height) + np.array([middle, top]))
        elif kind < 0.16:
            shapes += [
                oval(middle, top, wide * 0.48, wide * 0.62),
                stroke([(middle, top), (middle, top - wide * 1.1)], wide * 0.2, 0),
            ]
        else:
            hip = wide * pick(rng, [0.15, 0.5])
            shapes.append(
                np.array(
                    [
                        (x, top),
                        (x + hip, top - height * 0.16),
                        (x + wide - hip, top - height * 0.16),
                        (x + wide, top),
                    ]
                )
            )
        for _ in range(3):
            px, py = (
                x + wide * pick(rng, [0.15, 0.45, 0.75]),
                top + height * 0.1 * int(rng.integers(1, 4)),
            )
            panes.append(rect(px, py, px + height * 0.025, py + height * 0.045))
        x += wide * 0.92
    mask = shot.canvas.mask(shapes)
    upper, lower = (shot.palette.tone(rgb("7a6660"), d) for d in (depth, depth + 0.1))
    shot.canvas.paint(mask, shot.canvas.fade(mask, upper, lower, base - height, base))
    shot.rim(mask, shot.width / 2, 0.0015, 0.35)
    if shot.lamps_lit:
        shot.shine(panes, rgb("ffc46b"), depth)
