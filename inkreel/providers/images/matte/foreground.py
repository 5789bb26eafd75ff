"""The dark foreground that frames a view."""

import numpy as np

from inkreel.providers.images.matte import plants
from inkreel.providers.images.matte.composition import Composition
from inkreel.providers.images.matte.shapes import oval, pick, rgb, smoothstep, wave
from inkreel.providers.images.matte.terrain import BLOSSOMS, boulder, tree


def foreground(shot: Composition, kinds: list[str]) -> None:
    """Frame the view with something dark and near, on the side away from the subject."""
    if shot.is_glimpse:
        return
    rng, canvas = shot.rng, shot.canvas
    kind = pick(rng, kinds)
    edge = shot.across(0.5 - shot.side * 0.5)
    x = shot.line()
    y = (
        1.02
        - 0.13 * smoothstep(shot.across(0.55), 0, abs(x - edge))
        - 0.05 * smoothstep(shot.across(0.7), shot.width, abs(x - edge))
    )
    y += 0.008 * wave(rng, x, 0.3)
    inward = shot.side * min(shot.width / 1.6, 1)
    if kind == "tree":
        shot.put(
            tree(shot, near=True),
            edge + inward * rng.uniform(0, 0.1),
            0.95,
            rng.uniform(0.85, 1.05) * min(shot.width * 1.1, 1),
            0.13,
        )
    elif kind == "firs":
        for offset, size, depth in ((0.3, 0.42, 0.17), (0.17, 0.66, 0.11), (0.02, 0.95, 0.05)):
            shot.put(
                tree(shot, fir=True),
                edge + inward * (offset + rng.normal(0, 0.025)),
                0.98,
                size * rng.uniform(0.85, 1.1),
                depth,
            )
    elif kind == "bushes":
        for offset, size in ((0.36, 0.11), (0.08, 0.22)):
            blossom = (
                rgb(pick(rng, BLOSSOMS)) if shot.place == "garden" and not shot.is_snowy else None
            )
            shot.put(
                plants.bush(rng, shot.leaves, blossom),
                edge + inward * offset,
                0.99,
                size * 1.15,
                0.16,
            )
    if kind == "rocks":
        for offset, size in ((0.48, 0.06), (0.28, 0.13), (0.04, 0.25), (shot.width - 0.05, 0.11)):
            shot.put(
                boulder(shot), edge + shot.side * offset, 1.01, size * rng.uniform(0.8, 1.2), 0.1
            )
        return
    colour = shot.palette.tone(shot.grass * 0.8, 0.17 if shot.is_snowy else 0.05)
    roots = rng.uniform(0, shot.width, int(shot.width * (40 if shot.is_snowy else 420)))
    feet = np.interp(roots, x, y) + 0.01
    tall = rng.uniform(0.015, 0.06, len(roots)) * (1 + 0.6 * wave(rng, roots, 0.25))
    shapes = [
        np.vstack([np.column_stack([x, y]), (x[-1], 1.1), (x[0], 1.1)]),
        plants.blades(rng, roots, feet, tall, 0.004),
    ]
    if kind == "reeds" or (kind == "grass" and not shot.is_snowy):
        stalks = edge + inward * abs(rng.normal(0, 0.24, 70))
        stems = plants.blades(
            rng,
            stalks,
            np.interp(stalks, x, y) + 0.02,
            rng.uniform(0.08, 0.32 if kind == "reeds" else 0.19, 70),
            0.005,
        )
        tips, slant = stems[::4, 4], stems[::4, 4] - stems[::4, 3]
        shapes += [
            stems,
            oval(
                tips[:, 0],
                tips[:, 1],
                0.016,
                0.0042 if kind == "reeds" else 0.0024,
                np.arctan2(slant[:, 1], slant[:, 0]),
                corners=10,
            ),
        ]
    canvas.fill(shapes, colour)
