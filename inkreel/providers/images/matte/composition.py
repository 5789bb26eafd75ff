"""The state of one picture: its canvas, light and layout. Variables call it `comp`.

Every choice is drawn from `rng`, so a change in the order of draws changes the pictures.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from inkreel.providers.images.matte.canvas import Canvas, Mask, noise, resized
from inkreel.providers.images.matte.palette import LAMPLIGHT, Palette
from inkreel.providers.images.matte.shapes import Array, Sprite, mix, pick, rgb, smoothstep
from inkreel.scenes.analysis.scenery import Scenery

_SUN_HEIGHT = {"dawn": (0.1, 0.2), "dusk": (0.09, 0.22), "afternoon": (0.22, 0.36)}
_GRASS = ["6f9e45", "86a848", "5d9650", "9aa64a"]
_LEAVES = ["3f7d45", "4c8a3f", "35735a", "5c8a3a"]
_GLOOMY = {"ominous", "frightening", "sorrowful"}


class Composition:
    def __init__(
        self,
        canvas: Canvas,
        rng: Generator,
        palette: Palette,
        scenery: Scenery,
        mood: str,
        *,
        is_window_view: bool = False,
    ) -> None:
        self.canvas, self.rng, self.palette = canvas, rng, palette
        self.scenery, self.mood = scenery, mood
        self.is_window_view = is_window_view
        """True for a view through a window, which needs no foreground of its own."""
        self.place, self.weather = scenery.place or "", scenery.weather
        self.width = canvas.width
        self.horizon = rng.uniform(0.52, 0.68)
        self.side = pick(rng, [-1, 1])
        """Which half holds the subject; the light is usually in the other."""
        self.focus = self.across(0.5 + self.side * rng.uniform(0.08, 0.2))
        self.sun_x = self.across(0.5 - self.side * rng.uniform(-0.06, 0.3))
        self._sun_height = rng.uniform(*_SUN_HEIGHT.get(scenery.hour or "", (0.3, 0.46)))
        self.shafts = rng.uniform(0.1, 0.35)
        self.is_night = scenery.hour == "night"
        self.lamps_lit = scenery.hour in ("night", "dusk", "dawn") or self.weather == "storm"
        self.is_overcast = self.weather in ("cloudy", "rain", "storm")
        self.is_snowy = self.weather == "snow"
        self.is_gloomy = mood in _GLOOMY
        self.grass, self.leaves = rgb(pick(rng, _GRASS)), rgb(pick(rng, _LEAVES))
        if self.has("autumn"):
            self.grass, self.leaves = rgb("b8983f"), rgb(pick(rng, ["d9742b", "c9562b", "dd9a2e"]))
        if self.is_snowy:
            self.grass, self.leaves = rgb("f2f7ff"), rgb("3c5f62")
        coarse = noise(rng, 180, int(180 * self.width), (7, 3 * self.width))
        self._mottle = resized(coarse, canvas.rows, canvas.columns)

    @property
    def sun_y(self) -> float:
        return max(self.horizon - self._sun_height, 0.13)

    def has(self, *things: str) -> bool:
        return any(thing in self.scenery.things for thing in things)

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def across(self, fraction: float) -> float:
        """Return the x at that fraction of the picture's width."""
        return self.width * fraction

    def x_samples(self, points: int = 240) -> Array:
        """Return evenly spaced x, from a little outside one edge to a little outside the other."""
        return np.linspace(-0.05, self.width + 0.05, points)

    def toward_sun(self, x: float) -> int:
        return 1 if self.sun_x > x else -1

    def mottle(self, mask: Mask, amount: float) -> Array:
        """Gains that keep a flat colour from looking printed."""
        return 1 + self._mottle[mask.rows, mask.columns] * np.float32(amount)

    def paint_mottled(self, mask: Mask, colour: Array, depth: float, amount: float) -> None:
        tone = self.palette.tone(colour, depth)[:, None, None]
        self.canvas.paint(mask, tone * self.mottle(mask, amount))

    def rim(self, mask: Mask, x: float, width: float, strength: float) -> None:
        """Light the mask's edges that face the sun."""
        edge = self.canvas.edge(mask, self.toward_sun(x) * width, -width)
        nearness = 1 / (1 + 2 * (self.canvas.x[:, mask.columns] - self.sun_x) ** 2)
        colour = mix(self.palette.horizon, self.palette.light, 0.4)
        self.canvas.paint(edge.times(nearness), colour, strength * (0.5 if self.is_overcast else 1))

    def put(
        self,
        sprite: Sprite,
        x: float,
        y: float,
        size: float,
        depth: float,
        *,
        facing: int = 0,
        afloat: bool = False,
    ) -> None:
        """Stand a sprite on (x, y). It turns to the sun unless told which way to face."""
        scale = np.array([(facing or self.toward_sun(x)) * size, -size])
        foot = np.array([x, y])
        if afloat:
            for part in sprite:
                colour = LAMPLIGHT if part.glows else self.palette.tone(part.colour * 0.7, depth)
                self._reflect([s * scale * (1, -0.8) + foot for s in part.shapes], colour, y, size)
        for index, part in enumerate(sprite):
            shapes = [shape * scale + foot for shape in part.shapes]
            if part.glows:
                self.paint_glowing(shapes, part.colour, depth)
                continue
            mask = self.canvas.mask(shapes)
            colour = self.palette.tone(part.colour, depth)
            lower = self.palette.tone(part.colour * 0.72, depth)
            self.canvas.paint(mask, self.canvas.fade(mask, colour, lower, y - size * 0.8, y))
            if index == 0 and size > 0.05:
                self.rim(mask, x, 0.0016, 0.45)

    def paint_glowing(self, shapes: Sequence[Array], colour: Array, depth: float = 0) -> None:
        """Paint something that gives light, with its halo."""
        if not any(shape.size for shape in shapes):
            return
        extent = float(np.ptp(shapes[0], axis=-2).max())
        halo = self.canvas.mask(shapes, blur=min(max(extent * 0.9, 0.003), 0.04))
        self.canvas.lighten(halo, colour * np.array([1.5, 1.1, 0.7]))
        self.canvas.fill(shapes, mix(colour, 1, 0.15), 1 - 0.35 * depth)

    def mist(self, y: float, thickness: float, amount: float) -> None:
        amount *= 1.7 if self.weather == "fog" else 1
        band = self.canvas.band(y - thickness, y + thickness)
        wisps = noise(self.rng, 48, 200, (3, 2.5 * self.width), 3)
        profile = smoothstep(1, 0, np.abs(np.linspace(-1, 1, 48, dtype=np.float32)))[:, None]
        alpha = np.clip((0.75 + 0.3 * wisps) * profile * amount, 0, 0.92).astype(np.float32)
        colour = mix(self.palette.haze, self.palette.horizon, 0.7)
        self.canvas.paint(band._replace(alpha=resized(alpha, *band.alpha.shape)), colour)

    def _reflect(self, shapes: Sequence[Array], colour: Array, y: float, size: float) -> None:
        mask = self.canvas.mask(shapes, blur=0.0012)
        down = self.canvas.y[mask.rows] - np.float32(y)
        grid = np.indices(mask.alpha.shape, np.float32)
        grid[1] += np.sin(down * 520 + 2 * np.sin(down * 170)) * (0.003 * self.canvas.rows)
        alpha = cv2.remap(mask.alpha, grid[1], grid[0], cv2.INTER_LINEAR)
        fading = np.clip(1 - down / (size * 0.8), 0, 1) * (down > 0)
        self.canvas.paint(mask._replace(alpha=alpha).times(fading), colour, 0.6)
