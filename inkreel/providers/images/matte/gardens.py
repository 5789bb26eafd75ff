"""Gardens."""

import numpy as np

from inkreel.providers.images.matte import buildings, outdoor_layout, plants, terrain
from inkreel.providers.images.matte.composition import Composition
from inkreel.providers.images.matte.foreground import foreground
from inkreel.providers.images.matte.shapes import (
    Sprite,
    SpritePart,
    arch,
    limb,
    oval,
    pick,
    rect,
    rgb,
    rounded,
    symmetric,
)
from inkreel.providers.images.matte.sky import paint_sky


def paint_garden(shot: Composition) -> None:
    rng = shot.rng
    shot.horizon = rng.uniform(0.46, 0.66)
    layout = pick(rng, ["walled", "formal", "shady"])
    paint_sky(shot)
    outdoor_layout.flock(shot)
    back = shot.horizon + 0.07
    x = shot.line()
    for size, depth in ((0.2, 0.8), (0.15, 0.64)):
        terrain.treeline(shot, x, x * 0 + back - 0.03, size, depth, firs=False, cover=0.8)
        shot.mist(back - 0.04, 0.08, 0.3)
    if subject := outdoor_layout.landmark(shot):
        shot.put(
            subject[0], shot.focus + shot.side * 0.25, back - 0.04, max(subject[1], 0.25), 0.48
        )
    for spot in rng.uniform(0, shot.width, int(rng.integers(1, 4))):
        shot.put(terrain.tree(shot), spot, back, rng.uniform(0.26, 0.44), 0.5)
    if layout == "walled":
        _garden_wall(shot, back)
    else:
        terrain.treeline(shot, x, x * 0 + back, 0.07, 0.45, firs=layout == "formal", cover=0.9)
    lawn = terrain.land(shot, x, x * 0 + back, 0.34, shot.grass)
    if layout == "shady":
        _shady_lawn(shot, lawn)
        return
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
                shot.put(
                    plants.bush(rng, shot.leaves, blossom),
                    edge + outward * size * (step + rng.uniform(0.2, 1)),
                    y,
                    size,
                    0.36 - 0.14 * nearness,
                )
        if nearness == 0.2 and layout == "formal":
            shot.put(
                _centrepiece(shot),
                (left + right) / 2 + shot.side * 0.12,
                y + 0.03,
                rng.uniform(0.3, 0.38) * min(shot.width, 1),
                0.2,
            )
        if nearness == 0.45:
            outdoor_layout.populate(shot, (left + right) / 2 - shot.side * 0.06, y + 0.02, 0.2, 0.2)
    foreground(shot, ["tree", "bushes", "grass"])


def _shady_lawn(shot: Composition, lawn: terrain.Ground) -> None:
    """A bench under a great tree, behind tall flowers."""
    rng, canvas, x = shot.rng, shot.canvas, shot.focus + shot.side * 0.15 * min(shot.width, 1)
    terrain.tufts(shot, lawn, int(420 * shot.width))
    canvas.scale(canvas.mask([oval(x, 0.85, 0.45, 0.04)], blur=0.012), 0.62)
    shot.put(
        terrain.tree(shot, near=True),
        x,
        0.84,
        rng.uniform(0.8, 0.95) * min(shot.width * 1.2, 1),
        0.24,
    )
    slats, legs = np.array([0.42, 0.62, 0.76, 0.9]), np.array([-0.8, 0.72])
    bench = [rect(-0.9, slats, 0.9, slats + 0.08), rect(legs, 0, legs + 0.08, 1)]
    shot.put([SpritePart(bench, rgb("f2ead8"))], x - shot.side * 0.14, 0.865, 0.1, 0.24)
    outdoor_layout.populate(shot, shot.across(0.5 - shot.side * 0.14), 0.87, 0.25, 0.14)
    for _ in range(0 if shot.is_snowy else 3):
        roots = shot.across(0.5) + rng.choice([-1, 1], 22) * shot.width * rng.uniform(0.2, 0.52, 22)
        stems = plants.blades(rng, roots, roots * 0 + 1.02, rng.uniform(0.06, 0.22, 22), 0.005)
        canvas.fill([stems], shot.palette.tone(shot.leaves, 0.14))
        (tip_x, tip_y), around = stems[:, 4].T, np.arange(5)[:, None] * 1.257 + rng.random(22)
        petals = oval(
            tip_x + np.cos(around) * 0.008,
            tip_y + np.sin(around) * 0.007,
            0.007,
            0.005,
            around,
            corners=10,
        )
        canvas.fill([petals], shot.palette.tone(rgb(pick(rng, terrain.BLOSSOMS)), 0.27))
        canvas.fill([oval(tip_x, tip_y, 0.0035)], shot.palette.tone(rgb("f0b840"), 0.25))


def _garden_wall(shot: Composition, foot: float) -> None:
    """A wall or clipped hedge, with an arch where the path goes through."""
    rng = shot.rng
    is_hedge = shot.chance(0.5)
    colour = shot.leaves * 0.7 if is_hedge else rgb("b07a5c")
    posts = np.arange(-8, 9) * 1.3 + 0.65
    span = np.vstack([arch(0, -0.1, 0.5, 1.3), arch(0, -0.1, 0.33, 1.12)[::-1]])
    wall = [
        rect(-12, -0.1, -0.4, 0.5),
        rect(0.4, -0.1, 12, 0.5),
        span,
        rect(posts - 0.09, 0, posts + 0.09, 0.66),
        oval(posts, 0.74, 0.1),
    ]
    angle = rng.uniform(0, np.pi, 10)
    climbers = np.column_stack([np.cos(angle) * 0.45, 0.8 + np.sin(angle) * 0.45])
    ivy = np.column_stack(
        [rng.uniform(0.7, 7, 24) * np.tile([1, -1], 12), rng.uniform(0.2, 0.5, 24)]
    )
    sprite = [
        SpritePart(wall, colour),
        *plants.foliage(rng, np.vstack([climbers, ivy]), 0.14, shot.leaves, 24),
    ]
    shot.put(sprite, shot.focus, foot, rng.uniform(0.15, 0.32), 0.38)


def _centrepiece(shot: Composition) -> Sprite:
    """A fountain or a summerhouse."""
    if shot.chance(0.5):
        posts = np.array([-0.42, -0.17, 0.14, 0.39])
        rails = np.arange(-0.42, 0.42, 0.05)
        frame = [
            rect(posts, 0, posts + 0.03, 0.62),
            rect(-0.48, 0, 0.48, 0.05),
            rect(-0.42, 0.22, 0.42, 0.24),
            rect(rails, 0, rails + 0.012, 0.22),
        ]
        roof = [rounded(symmetric("0,104 4,90 24,80 38,64 56,60 56,58 0,58")), oval(0, 1.02, 0.022)]
        return [SpritePart(frame, rgb("f2ead8")), SpritePart(roof, rgb("4d7a78"))]
    stone = rounded(
        symmetric(
            "0,74 4,72 3,62 18,62 16,56 4,54 4,42 34,42 30,34 7,30 6,14 62,15 62,15 58,0 58,0"
        ),
        times=1,
    )
    jets = [
        limb(course, 0.012, 0.004) * (side, 1)
        for side in (-1, 1)
        for course in ("0,72 4,100 20,92 27,43", "17,61 22,58 23,43", "33,41 42,36 44,15")
    ]
    return [
        SpritePart([stone], buildings.STONE * 1.15),
        SpritePart([] if shot.is_snowy else jets, rgb("e0f4ff")),
    ]
