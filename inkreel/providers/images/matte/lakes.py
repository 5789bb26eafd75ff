"""Lakes, marshes and rivers."""

from collections.abc import Callable

import numpy as np

from inkreel.providers.images.matte import buildings, outdoor_layout, plants, terrain
from inkreel.providers.images.matte.composition import Composition
from inkreel.providers.images.matte.foreground import foreground
from inkreel.providers.images.matte.shapes import mix, oval, smoothstep
from inkreel.providers.images.matte.sky import paint_sky
from inkreel.providers.images.matte.waters import jetty, surface_of, vessels, water
from inkreel.scenes.analysis.scenery import PEOPLE


def _lake(shot: Composition) -> None:
    rng = shot.rng
    shot.horizon = rng.uniform(0.5, 0.62)
    is_marsh = shot.place == "marsh"
    firs = not is_marsh and shot.chance(0.6)
    paint_sky(shot)
    if not is_marsh and shot.chance(0.5):
        terrain.mountain_range(shot, shot.horizon, rng.uniform(0.24, 0.38), 0.74, capped=True)
    else:
        terrain.backdrop(shot, low=is_marsh)
    x = shot.line()
    terrain.treeline(shot, x, x * 0 + shot.horizon, 0.035, 0.66, firs=firs, cover=0.8)
    shot.mist(shot.horizon, 0.04, 0.4)
    spit = smoothstep(-0.35, 0.3, (x - shot.focus) * shot.side)
    y = shot.horizon + 0.004 - spit * (0.012 if is_marsh else 0.035)
    wooded = (x - shot.focus) * shot.side > -0.05
    terrain.treeline(
        shot, x[wooded], y[wooded], 0.07 if is_marsh else 0.13, 0.48, firs=firs, cover=0.9
    )
    if subject := outdoor_layout.landmark(shot):
        shot.put(subject[0], shot.focus, shot.horizon - 0.015, subject[1] * 0.8, 0.42)
    terrain.land(shot, x, y, 0.44, shot.grass, shot.horizon + 0.01)
    water(shot, shot.horizon, rough=False)
    shot.mist(shot.horizon + 0.01, 0.04, 0.5 if is_marsh else 0.25)
    outdoor_layout.flock(shot)
    if is_marsh:
        _tussocks(shot)
    vessels(shot, shot.focus, usual="boat" if not is_marsh and shot.chance(0.35) else None)
    if shot.has(*PEOPLE) or (not is_marsh and shot.chance(0.2)):
        jetty(shot)
    else:
        foreground(shot, ["reeds"] if is_marsh else ["reeds", "firs" if firs else "tree", "rocks"])


def _tussocks(shot: Composition) -> None:
    rng = shot.rng
    for index, near in enumerate(np.linspace(0.08, 0.8, 11)):
        x, y = shot.across(rng.random()), shot.horizon + (1 - shot.horizon) * near
        wide, depth = 0.08 + near * 0.24, 0.55 - near * 0.5
        roots = x + rng.normal(0, wide * 0.38, 130).clip(-wide, wide)
        reeds = plants.blades(
            rng,
            roots,
            roots * 0 + y,
            rng.uniform(0.2, 1, 130) * (0.02 + near * 0.1),
            0.001 + near * 0.003,
        )
        colour = shot.palette.tone(mix(shot.grass, terrain.SAND, 0.3) * 0.7, depth)
        shot.canvas.fill([reeds * (1, -0.7) + np.array([0, y * 1.7])], colour, 0.35, blur=0.0015)
        shot.canvas.fill([reeds, oval(x, y, wide, wide * 0.03)], colour)
        if index in (2, 5):
            shot.put(plants.bare_tree(rng), x, y, 0.16 + near * 0.5, depth, afloat=True)
            shot.mist(y, 0.06, 0.3)


def _river(shot: Composition) -> None:
    rng, canvas = shot.rng, shot.canvas
    shot.horizon = rng.uniform(0.48, 0.6)
    firs = shot.chance(0.35)
    paint_sky(shot)
    terrain.backdrop(shot)
    x, level = shot.line(), shot.horizon + 0.01
    if shot.scenery.beyond == "city":
        terrain.skyline(shot, level, 0.15, 0.62)
    else:
        terrain.treeline(shot, x, x * 0 + level, 0.055, 0.66, firs=firs, cover=0.7)
    band = canvas.band(level, 1)
    surface = surface_of(shot, band, level, rough=False)
    banks = terrain.ribbon(
        shot,
        (shot.sun_x, level - 0.01),
        shot.across(0.5),
        rng.uniform(1.0, 1.5) * min(shot.width / 1.4, 1),
    )
    plain = canvas.fade(
        band,
        shot.palette.tone(shot.grass, 0.64),
        shot.palette.tone(shot.grass * 0.85, 0.16),
        level,
        1,
    )
    canvas.paint(band, plain * shot.mottle(band, 0.05))
    stream = canvas.mask([terrain.between(banks)])
    canvas.paint(canvas.clip(band, stream), surface)
    canvas.paint(canvas.edge(stream, 0, -0.006), shot.palette.tone(plants.BARK, 0.35), 0.7)
    shot.mist(level + 0.01, 0.05, 0.35)
    outdoor_layout.flock(shot)
    terrain.tufts(
        shot, terrain.Ground(x, x * 0 + level + 0.1, 0.28, band), int(300 * shot.width), banks
    )
    subject = outdoor_layout.landmark(shot)
    for index in (22, 32, 42, 52, 62):
        (left, y), (right, _) = banks[:, index]
        near = (y - level) / (1 - level)
        depth = 0.56 - near * 0.55
        for edge, outward in ((left, -1), (right, 1)):
            if subject and index == 32 and outward == shot.side:
                shot.put(
                    subject[0], edge + outward * 0.3, y - subject[1] * 0.1, subject[1] * 0.8, depth
                )
            elif index < 60 and not (subject and outward == shot.side):
                shot.put(
                    terrain.tree(shot, fir=firs),
                    edge + outward * rng.uniform(0.12, 0.6),
                    y,
                    (0.08 + near * 0.6) * rng.uniform(0.75, 1.15),
                    depth,
                )
            shot.put(
                terrain.boulder(shot)
                if shot.is_snowy or shot.chance(0.4)
                else plants.bush(rng, shot.leaves),
                edge + outward * 0.025,
                y + 0.005,
                0.012 + near * 0.05,
                depth,
            )
        if index == 52 and (shot.has("bridge") or shot.chance(0.2)):
            shot.put(
                buildings.bridge(3),
                (left + right) / 2,
                y,
                (right - left) * 0.56,
                depth,
                afloat=True,
            )
    (left, y), (right, _) = banks[:, 68]
    if shot.has("boat", "ship"):
        shot.put(
            buildings.boat(rng, sail=shot.has("ship")), (left + right) / 2, y, 0.2, 0.2, afloat=True
        )
    bank = right + 0.12 if right < shot.width - left else left - 0.12
    outdoor_layout.populate(shot, bank, y, 0.16, 0.14)
    foreground(shot, ["reeds", "grass", "rocks"])


SCENES: dict[str, Callable[[Composition], None]] = {"lake": _lake, "marsh": _lake, "river": _river}
