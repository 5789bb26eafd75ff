"""Water, and what floats on it or stands in it."""

import cv2
import numpy as np

from inkreel.providers.images.matte import buildings, outdoor_layout
from inkreel.providers.images.matte.canvas import Mask, noise
from inkreel.providers.images.matte.composition import Composition
from inkreel.providers.images.matte.shapes import (
    Array,
    mix,
    oval,
    rect,
    rgb,
    smoothstep,
    stroke,
    wave,
)

DEEP = rgb("1f5f78")


def water(shot: Composition, shore: float, *, rough: bool) -> None:
    """Flood all below `shore`, mirroring what is painted above it."""
    band = shot.canvas.band(shore, 1)
    shot.canvas.paint(band, surface_of(shot, band, shore, rough=rough))


def surface_of(shot: Composition, band: Mask, shore: float, *, rough: bool) -> Array:
    canvas, palette = shot.canvas, shot.palette
    below = np.maximum(canvas.y[band.rows] - np.float32(shore), 0)
    near = below / np.float32(1 - shore)
    distance = 1 / (near + 0.16) - near * 0.9
    tile = noise(shot.rng, 512, 256, (70, 14), 3)
    u, v = 128 + (canvas.x - shot.width / 2) / (near + 0.16) * 75, distance * 135 + canvas.x * 0
    ripples = cv2.remap(tile, u, v, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    sway = ripples * (0.15 + near) * (0.04 if rough else 0.007)
    x = (canvas.x + sway) * canvas.rows
    y = (
        np.clip(shore - below + sway * (1.5 if rough else 0.5), 0, shore - 0.004).astype(np.float32)
        * canvas.rows
    )
    mirror = np.stack(
        [
            cv2.remap(plane, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
            for plane in canvas.pixels
        ]
    )
    body = mix(
        palette.tone(DEEP, 0.55)[:, None, None], palette.tone(DEEP, 0.2)[:, None, None], near
    )
    murk = np.clip(
        (0.5 if rough else 0.18) + near * 0.32 + ripples * (0.11 if rough else 0.03), 0, 1
    )
    surface = mix(mirror, body, murk)
    if not shot.is_overcast and shot.weather != "fog":
        lane = np.exp(-(((canvas.x - shot.sun_x) / (0.04 + near * 0.16)) ** 2))
        glitter = smoothstep(0, 0.45, ripples + lane * 1.7 - 1.9) * lane
        surface = mix(
            surface, palette.light[:, None, None], glitter * (0.8 if rough else 0.4) + lane * 0.1
        )
    return surface


def vessels(shot: Composition, x: float, *, usual: str | None) -> None:
    rng, room = shot.rng, 1 - shot.horizon
    kind = "ship" if shot.has("ship") else "boat" if shot.has("boat") else usual
    near = rng.uniform(0.25, 0.5)
    y = shot.horizon + room * near
    if kind == "ship":
        size = (0.16 + near * 0.62) * min(shot.width, 1) * (1 if shot.place == "sea" else 0.85)
        sprite = buildings.ship(rng, lit=shot.lamps_lit, furled=shot.place == "harbour")
        shot.put(sprite, x, y, size, 0.24, afloat=True)
    elif kind:
        sail = shot.place not in ("river", "marsh") and shot.chance(0.6)
        shot.put(buildings.boat(rng, sail=sail), x, y, 0.07 + near * 0.22, 0.27, afloat=True)


def swell(shot: Composition, levels: list[float], height: float) -> None:
    rng, canvas, palette = shot.rng, shot.canvas, shot.palette
    for level in levels:
        near = (level - shot.horizon) / (1 - shot.horizon)
        x = shot.line(400)
        phase = x / (0.25 + near * 0.7) + rng.uniform(0, 3) + 0.35 * wave(rng, x, 0.9)
        tall = height * (0.25 + near)
        y = level + tall * (
            np.sqrt(np.sin(phase * np.pi) ** 2 + 0.02)
            - 0.7
            + 0.5 * wave(rng, x, 1.1)
            + 0.05 * wave(rng, x, 0.05)
        )
        bottom = level + tall * 2 + 0.05
        mask = canvas.mask([np.vstack([np.column_stack([x, y]), (x[-1], bottom), (x[0], bottom)])])
        depth = 0.5 - 0.36 * near
        colour = canvas.fade(
            mask,
            palette.tone(rgb("3f9aa0"), depth + 0.06),
            palette.tone(DEEP * 0.7, depth - 0.06),
            level - tall,
            level + tall,
        )
        canvas.paint(
            mask.times(smoothstep(bottom, level + tall * 0.6, canvas.y[mask.rows])),
            colour * shot.mottle(mask, 0.05),
            0.92,
        )
        tops = np.flatnonzero(y < np.quantile(y, 0.4))
        spots = rng.choice(tops, 900)
        foam = oval(
            x[spots] + rng.normal(0, 0.004, 900),
            y[spots] + rng.exponential(tall * 0.12, 900),
            rng.uniform(0.03, 0.2, 900) * tall,
            tall * 0.007,
            np.arctan(np.gradient(y, x))[spots],
            corners=6,
        )
        spray = mix(palette.horizon, palette.light, 0.4)
        canvas.fill([foam], spray, 0.4)
        canvas.paint(
            canvas.edge(mask, 0, -tall * 0.06).times(
                smoothstep(level + tall * 0.2, level - tall * 0.5, canvas.y[mask.rows])
            ),
            spray,
            0.7,
        )


def jetty(shot: Composition) -> None:
    if shot.is_glimpse:
        return
    rng, side = shot.rng, -shot.side
    edge, y = shot.across(0.5 + side * 0.55), rng.uniform(0.8, 0.86)
    end = shot.across(0.5 + side * rng.uniform(0, 0.14))
    posts = np.arange(end, edge, side * 0.11)
    tops = y - rng.uniform(0.01, 0.035, len(posts))
    ghost = shot.canvas.mask([rect(posts - 0.006, y + 0.06, posts + 0.006, y + 0.13)], blur=0.003)
    shot.canvas.scale(ghost, 0.6)
    braces = stroke(
        np.stack(
            [
                np.column_stack([posts, posts * 0 + y]),
                np.column_stack([posts + side * 0.11, posts * 0 + y + 0.05]),
            ],
            1,
        ),
        0.004,
    )
    mask = shot.canvas.mask(
        [
            rect(end - side * 0.02, y, edge, y + 0.014),
            rect(posts - 0.006, tops, posts + 0.006, y + 0.065),
            braces,
        ]
    )
    shot.canvas.paint(mask, shot.palette.tone(buildings.TIMBER, 0.1))
    shot.rim(mask, end, 0.002, 0.45)
    shot.put(buildings.lamp_post(lit=shot.lamps_lit), end + side * 0.4, y, 0.27, 0.08)
    outdoor_layout.populate(shot, end + side * 0.12 * min(shot.width, 1), y - 0.003, 0.15, 0.08)
