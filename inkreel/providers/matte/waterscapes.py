"""Scenes by and on the water."""

from collections.abc import Callable

import cv2
import numpy as np

from inkreel.providers.matte import buildings, plants, staffage, terrain
from inkreel.providers.matte.canvas import Mask, noise
from inkreel.providers.matte.palette import LAMPLIGHT
from inkreel.providers.matte.shapes import (
    Array, jagged, mix, oval, rect, rgb, smoothstep, stroke, wave,
)
from inkreel.providers.matte.shot import Shot
from inkreel.providers.matte.sky import paint_sky

_DEEP = rgb("1f5f78")


def water(shot: Shot, shore: float, *, rough: bool) -> None:
    """Flood all below `shore`, mirroring what is painted above it."""
    band = shot.canvas.band(shore, 1)
    shot.canvas.paint(band, _surface(shot, band, shore, rough=rough))


def _surface(shot: Shot, band: Mask, shore: float, *, rough: bool) -> Array:
    canvas, palette = shot.canvas, shot.palette
    below = np.maximum(canvas.y[band.rows] - np.float32(shore), 0)
    near = below / np.float32(1 - shore)
    distance = 1 / (near + 0.16)
    tile = noise(shot.rng, 512, 256, (70, 14), 2)
    u, v = 128 + (canvas.x - shot.width / 2) * distance * 75, distance * 135 + canvas.x * 0
    ripples = cv2.remap(tile, u, v, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    sway = ripples * (0.15 + near) * (0.04 if rough else 0.007)
    x = (canvas.x + sway) * canvas.rows
    y = np.clip(shore - below + sway * (1.5 if rough else 0.5), 0, shore - 0.004).astype(np.float32) * canvas.rows
    mirror = np.stack([cv2.remap(plane, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT) for plane in canvas.pixels])
    body = mix(palette.tone(_DEEP, 0.55)[:, None, None], palette.tone(_DEEP, 0.2)[:, None, None], near)
    murk = np.clip((0.5 if rough else 0.18) + near * 0.32 + ripples * (0.11 if rough else 0.03), 0, 1)
    surface = mix(mirror, body, murk)
    if not shot.is_overcast and shot.weather != "fog":
        lane = np.exp(-(((canvas.x - shot.sun_x) / (0.04 + near * 0.16)) ** 2))
        glitter = smoothstep(0, 0.45, ripples + lane * 1.7 - 1.9) * lane
        surface = mix(surface, palette.light[:, None, None], glitter * (0.8 if rough else 0.4) + lane * 0.1)
    return surface


def _vessels(shot: Shot, x: float, *, usual: str | None) -> None:
    rng, room = shot.rng, 1 - shot.horizon
    kind = "ship" if shot.has("ship") else "boat" if shot.has("boat") else usual
    near = rng.uniform(0.25, 0.5)
    y = shot.horizon + room * near
    if kind == "ship":
        size = (0.14 + near * 0.62) * min(shot.width, 1) * (1 if shot.place == "sea" else 0.7)
        sprite = buildings.ship(rng, lit=shot.lamps_lit, furled=shot.place == "harbour")
        shot.put(sprite, x, y, size, 0.3, afloat=True)
    elif kind:
        sail = shot.place not in ("river", "marsh") and shot.chance(0.6)
        shot.put(buildings.boat(rng, sail=sail), x, y, 0.07 + near * 0.22, 0.27, afloat=True)


def _swell(shot: Shot, levels: list[float], height: float) -> None:
    rng, canvas, palette = shot.rng, shot.canvas, shot.palette
    for level in levels:
        near = (level - shot.horizon) / (1 - shot.horizon)
        x = shot.line(400)
        phase = x / (0.16 + near * 0.5) + rng.uniform(0, 3) + 0.35 * wave(rng, x, 0.9)
        tall = height * (0.25 + near)
        y = level + tall * (np.sqrt(np.sin(phase * np.pi) ** 2 + 0.02) - 0.7 + 0.5 * wave(rng, x, 1.1) + 0.05 * wave(rng, x, 0.05))
        bottom = level + tall * 2 + 0.05
        mask = canvas.mask([np.vstack([np.column_stack([x, y]), (x[-1], bottom), (x[0], bottom)])])
        depth = 0.5 - 0.36 * near
        colour = canvas.fade(mask, palette.tone(rgb("3f9aa0"), depth + 0.06), palette.tone(_DEEP * 0.7, depth - 0.06), level - tall, level + tall)
        canvas.paint(mask.times(smoothstep(bottom, level + tall * 0.6, canvas.y[mask.rows])), colour * shot.mottle(mask, 0.05), 0.92)
        tops = np.flatnonzero(y < np.quantile(y, 0.4))
        spots = rng.choice(tops, 900)
        foam = oval(x[spots] + rng.normal(0, 0.004, 900), y[spots] + rng.exponential(tall * 0.09, 900), rng.uniform(0.02, 0.11, 900) * tall, tall * 0.02, np.arctan(np.gradient(y, x))[spots], corners=6)
        canvas.fill([foam], mix(palette.horizon, palette.light, 0.4), 0.55)


def _sea(shot: Shot) -> None:
    rng = shot.rng
    paint_sky(shot)
    if shot.scenery.beyond or shot.chance(0.4):
        _headland(shot, -shot.side, shot.across(0.3), rng.uniform(0.04, 0.1), shot.horizon + 0.003, 0.8)
    water(shot, shot.horizon, rough=True)
    shot.mist(shot.horizon, 0.04, 0.35)
    staffage.flock(shot, 0.6)
    stormy, room = shot.weather == "storm", 1 - shot.horizon
    if stormy:
        _swell(shot, [shot.horizon + room * t for t in (0.06, 0.18)], 0.09)
    _vessels(shot, shot.focus, usual="ship" if shot.chance(0.7) else "boat")
    if stormy or shot.chance(0.5):
        _swell(shot, [shot.horizon + room * t for t in ((0.45, 0.68, 0.92) if stormy else (0.74, 0.93))], 0.09 if stormy else 0.04)


def _headland(shot: Shot, side: int, reach: float, height: float, foot: float, depth: float) -> terrain.Ground:
    """A cliff that juts in from one edge of the picture."""
    rng, canvas, palette = shot.rng, shot.canvas, shot.palette
    edge = shot.across(0.5 + side * 0.5) + side * 0.05
    tip = edge - side * (reach + 0.05)
    top = jagged(rng, [(edge, foot - height * 1.12), (tip + side * reach * 0.3, foot - height), (tip, foot - height * 0.96)], 0.025, 3)
    face = jagged(rng, [top[-1], (tip - side * height * 0.15, foot - height * 0.4), (tip - side * height * 0.6, foot)], 0.2)
    mask = canvas.mask([np.vstack([top, face, (edge, foot + height * 0.1)])])
    canvas.paint(mask, canvas.fade(mask, palette.tone(terrain.ROCK * 0.75, depth), palette.tone(terrain.ROCK * 0.45, depth - 0.04), foot - height, foot))
    ribs = []
    for x in tip + side * reach * rng.uniform(-0.05, 1, 12):
        start, end = (x, foot - height * rng.uniform(0.6, 1)), (x - side * height * rng.uniform(0.15, 0.4), foot + height * 0.1)
        ribs.append(np.vstack([jagged(rng, [start, end], 0.16, 3), jagged(rng, [(end[0] + side * height * 0.16, end[1] - height * 0.2), start], 0.14, 3)]))
    canvas.paint(canvas.clip(canvas.mask(ribs), mask), mix(palette.tone(terrain.ROCK, depth), palette.horizon, 0.2), 0.5)
    turf = canvas.edge(mask, 0, -height * 0.12).times(smoothstep(foot - height * 0.6, foot - height * 0.8, canvas.y[mask.rows]))
    canvas.paint(turf, palette.tone(shot.grass, depth))
    shot.rim(mask, tip, 0.002, 0.4)
    along = rng.random(90)
    surf = oval(face[-1, 0] + (edge - face[-1, 0]) * along, foot + height * 0.1 * along + rng.uniform(0, 0.006, 90), rng.uniform(0.02, 0.12, 90) * height, height * 0.006, corners=8)
    canvas.fill([surf], palette.horizon, 0.6)
    top = top[::-side]
    return terrain.Ground(top[:, 0], top[:, 1], depth, mask)


def _coast(shot: Shot) -> None:
    rng, side = shot.rng, shot.side
    paint_sky(shot)
    _headland(shot, side, shot.across(rng.uniform(0.45, 0.6)), rng.uniform(0.04, 0.08), shot.horizon + 0.003, 0.82)
    water(shot, shot.horizon, rough=True)
    shot.mist(shot.horizon, 0.05, 0.35)
    staffage.flock(shot, 0.7)
    room = 1 - shot.horizon
    reach = abs(shot.across(0.5 + side * 0.5) - shot.focus) + 0.08
    height, foot = rng.uniform(0.15, 0.24), shot.horizon + room * rng.uniform(0.2, 0.36)
    for offset in rng.uniform(0.2, 0.45, 3):
        shot.put(terrain.boulder(shot), shot.focus - side * offset, foot + rng.uniform(-0.03, 0.03), rng.uniform(0.012, 0.04), 0.42, afloat=True)
    cliff = _headland(shot, side, reach, height, foot, 0.42)
    if subject := staffage.landmark(shot):
        x = shot.focus + side * (0.03 if shot.place == "lighthouse" else 0.14)
        size = min(subject[1] * rng.uniform(0.85, 1.15), cliff.at(x) - 0.1)
        shot.put(subject[0], x, cliff.at(x) - size * 0.03, size, 0.36, facing=-side)
        if "lighthouse" in (shot.place, shot.scenery.beyond) and shot.lamps_lit:
            _beam(shot, x, cliff.at(x) - size * 0.885)
    _vessels(shot, shot.across(0.5 - side * 0.27), usual=None)
    if shot.weather == "storm":
        _swell(shot, [shot.horizon + room * t for t in (0.42, 0.62, 0.85)], 0.07)
    if shot.chance(0.6) or staffage.people(shot):
        _beach(shot)
    terrain.foreground(shot, ["tree"] if shot.has("palms") else ["rocks", "rocks", "grass"])


def _beam(shot: Shot, x: float, y: float) -> None:
    canvas = shot.canvas
    far = x - shot.side * 1.4
    aim = y + shot.rng.uniform(-0.12, 0.05)
    mask = canvas.mask([np.array([(x, y - 0.006), (far, aim - 0.13), (far, aim + 0.13), (x, y + 0.006)])], blur=0.005)
    canvas.lighten(mask.times(smoothstep(1.4, -0.3, abs(canvas.x[:, mask.columns] - x))), rgb("ffe6a8") * 0.55)
    canvas.glow(x, y, 0.14, LAMPLIGHT)


def _beach(shot: Shot) -> None:
    rng, x = shot.rng, shot.line()
    level = shot.horizon + (1 - shot.horizon) * 0.66
    y = level + shot.side * (x - shot.width / 2) * rng.uniform(-0.07, 0.07) + 0.015 * wave(rng, x, 0.8)
    for gap in (0.05, 0.028, 0.006):
        line = y - gap + 0.005 * wave(rng, x, 0.2)
        thick = np.maximum(0.002 + 0.004 * wave(rng, x, 0.3, 4), 0) + (0.012 if gap < 0.01 else 0)
        foam = np.vstack([np.column_stack([x, line]), np.column_stack([x, line + thick])[::-1]])
        shot.canvas.fill([foam], mix(shot.palette.horizon, shot.palette.light, 0.4), 0.6)
    sand = terrain.land(shot, x, y, 0.24, terrain.SNOW if shot.is_snowy else terrain.SAND)
    shot.canvas.paint(shot.canvas.edge(sand.mask, 0, -0.022), shot.palette.sky, 0.3)
    stand = shot.across(0.5 - shot.side * 0.05)
    staffage.populate(shot, stand, min(sand.at(stand) + 0.04, 0.93), 0.17, 0.1)


def _jetty(shot: Shot) -> None:
    if shot.is_glimpse:
        return
    rng, side = shot.rng, -shot.side
    edge, y = shot.across(0.5 + side * 0.55), rng.uniform(0.8, 0.86)
    end = shot.across(0.5 + side * rng.uniform(0, 0.14))
    posts = np.arange(end, edge, side * 0.11)
    tops = y - rng.uniform(0.01, 0.035, len(posts))
    ghost = shot.canvas.mask([rect(posts - 0.006, y + 0.06, posts + 0.006, y + 0.13)], blur=0.003)
    shot.canvas.scale(ghost, 0.6)
    braces = stroke(np.stack([np.column_stack([posts, posts * 0 + y]), np.column_stack([posts + side * 0.11, posts * 0 + y + 0.05])], 1), 0.004)
    mask = shot.canvas.mask([rect(end - side * 0.02, y, edge, y + 0.014), rect(posts - 0.006, tops, posts + 0.006, y + 0.065), braces])
    shot.canvas.paint(mask, shot.palette.tone(buildings.TIMBER, 0.1))
    shot.rim(mask, end, 0.002, 0.45)
    shot.put(buildings.lamp_post(lit=shot.lamps_lit), end + side * 0.02, y, 0.24, 0.08)
    staffage.populate(shot, end + side * 0.2 * min(shot.width, 1), y - 0.003, 0.15, 0.08)


def _harbour(shot: Shot) -> None:
    rng = shot.rng
    shot.horizon = rng.uniform(0.58, 0.66)
    paint_sky(shot)
    terrain.backdrop(shot, low=True)
    x = shot.line()
    inland = smoothstep(-0.15, shot.across(0.55), (x - shot.width / 2) * shot.side)
    for tier, depth in ((1, 0.62), (0.5, 0.52), (0.04, 0.42)):
        y = shot.horizon + 0.004 - inland * 0.2 * tier - 0.012 * (inland > 0)
        slope = terrain.land(shot, x, y, depth + 0.05, shot.grass if tier > 0.1 else buildings.STONE * 0.6, shot.horizon + 0.01)
        for spot in np.arange(0.1 * tier, shot.width / 2, 0.085):
            here = shot.width / 2 + shot.side * (spot + rng.normal(0, 0.015))
            home = buildings.house(rng, lit=shot.lamps_lit and shot.chance(0.7), snowy=shot.is_snowy)
            shot.put(home, here, slope.at(here) - 0.002, rng.uniform(0.055, 0.085) * (1 - 0.3 * tier), depth)
    shot.put(buildings.lighthouse(lit=shot.lamps_lit), shot.width / 2 - shot.side * 0.11, shot.horizon - 0.008, 0.13, 0.48)
    water(shot, shot.horizon, rough=False)
    staffage.flock(shot, 0.9)
    for spot in rng.uniform(0.1, 0.9, 3):
        shot.put(buildings.boat(rng, sail=True), shot.across(spot), shot.horizon + rng.uniform(0.02, 0.06), rng.uniform(0.06, 0.1), 0.42, afloat=True)
    _vessels(shot, shot.focus, usual="ship")
    _jetty(shot)


def _lake(shot: Shot) -> None:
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
    terrain.treeline(shot, x[wooded], y[wooded], 0.07 if is_marsh else 0.13, 0.48, firs=firs, cover=0.9)
    if subject := staffage.landmark(shot):
        shot.put(subject[0], shot.focus, shot.horizon - 0.015, subject[1] * 0.8, 0.42)
    terrain.land(shot, x, y, 0.44, shot.grass, shot.horizon + 0.01)
    water(shot, shot.horizon, rough=False)
    shot.mist(shot.horizon + 0.01, 0.04, 0.5 if is_marsh else 0.25)
    staffage.flock(shot)
    if is_marsh:
        _tussocks(shot)
    _vessels(shot, shot.focus, usual="boat" if not is_marsh and shot.chance(0.35) else None)
    if shot.has("figure", "pair", "child", "crowd") or (not is_marsh and shot.chance(0.2)):
        _jetty(shot)
    else:
        terrain.foreground(shot, ["reeds"] if is_marsh else ["reeds", "firs" if firs else "tree", "rocks"])


def _tussocks(shot: Shot) -> None:
    rng = shot.rng
    for index, near in enumerate(np.linspace(0.08, 0.8, 11)):
        x, y = shot.across(rng.random()), shot.horizon + (1 - shot.horizon) * near
        wide, depth = 0.08 + near * 0.24, 0.55 - near * 0.5
        roots = x + rng.normal(0, wide * 0.38, 130).clip(-wide, wide)
        reeds = plants.blades(rng, roots, roots * 0 + y, rng.uniform(0.2, 1, 130) * (0.02 + near * 0.1), 0.001 + near * 0.003)
        colour = shot.palette.tone(mix(shot.grass, terrain.SAND, 0.3) * 0.7, depth)
        shot.canvas.fill([reeds * (1, -0.7) + np.array([0, y * 1.7])], colour, 0.35, blur=0.0015)
        shot.canvas.fill([reeds, oval(x, y, wide, wide * 0.03)], colour)
        if index in (2, 5):
            shot.put(plants.bare_tree(rng), x, y, 0.16 + near * 0.5, depth, afloat=True)
            shot.mist(y, 0.06, 0.3)


def _river(shot: Shot) -> None:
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
    surface = _surface(shot, band, level, rough=False)
    banks = terrain.ribbon(shot, (shot.sun_x, level - 0.01), shot.across(0.5), rng.uniform(1.0, 1.5) * min(shot.width / 1.4, 1))
    plain = canvas.fade(band, shot.palette.tone(shot.grass, 0.64), shot.palette.tone(shot.grass * 0.85, 0.16), level, 1)
    canvas.paint(band, plain * shot.mottle(band, 0.05))
    stream = canvas.mask([terrain.between(banks)])
    canvas.paint(canvas.clip(band, stream), surface)
    canvas.paint(canvas.edge(stream, 0, -0.006), shot.palette.tone(plants.BARK, 0.35), 0.7)
    shot.mist(level + 0.01, 0.05, 0.35)
    staffage.flock(shot)
    terrain.tufts(shot, terrain.Ground(x, x * 0 + level + 0.1, 0.28, band), int(300 * shot.width), banks)
    subject = staffage.landmark(shot)
    for index in (22, 32, 42, 52, 62):
        (left, y), (right, _) = banks[:, index]
        near = (y - level) / (1 - level)
        depth = 0.56 - near * 0.55
        for edge, outward in ((left, -1), (right, 1)):
            if subject and index == 32 and outward == shot.side:
                shot.put(subject[0], edge + outward * 0.3, y - subject[1] * 0.1, subject[1] * 0.8, depth)
            elif index < 60 and not (subject and outward == shot.side):
                shot.put(terrain.tree(shot, fir=firs), edge + outward * rng.uniform(0.12, 0.6), y, (0.08 + near * 0.6) * rng.uniform(0.75, 1.15), depth)
            shot.put(terrain.boulder(shot) if shot.is_snowy or shot.chance(0.4) else plants.bush(rng, shot.leaves), edge + outward * 0.025, y + 0.005, 0.012 + near * 0.05, depth)
        if index == 52 and (shot.has("bridge") or shot.chance(0.2)):
            shot.put(buildings.bridge(3), (left + right) / 2, y, (right - left) * 0.56, depth, afloat=True)
    (left, y), (right, _) = banks[:, 68]
    if shot.has("boat", "ship"):
        shot.put(buildings.boat(rng, sail=shot.has("ship")), (left + right) / 2, y, 0.2, 0.2, afloat=True)
    bank = right + 0.12 if right < shot.width - left else left - 0.12
    staffage.populate(shot, bank, y, 0.16, 0.14)
    terrain.foreground(shot, ["reeds", "reeds", "rocks"])


SCENES: dict[str, Callable[[Shot], None]] = {
    "sea": _sea,
    "coast": _coast,
    "lighthouse": _coast,
    "harbour": _harbour,
    "lake": _lake,
    "marsh": _lake,
    "river": _river,
}
