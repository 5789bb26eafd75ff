"""What is built into or hung on a wall. Each is centred on a frame at the wall's foot."""

from dataclasses import dataclass

import cv2
import numpy as np

from inkreel.providers.matte import buildings, furniture
from inkreel.providers.matte.canvas import resized
from inkreel.providers.matte.furniture import BRASS, CLOTHS, FLAME, LINEN, WOOD
from inkreel.providers.matte.shapes import (
    Array, arch, mix, outline, oval, pick, rect, rgb, rounded, smoothstep, stroke,
)
from inkreel.providers.matte.stage import AIR, FLOOR, THINGS, Frame, Stage


@dataclass
class Fitter:
    """Fits out one room, keeping its windows, doors and cloth alike."""

    stage: Stage
    view: Array
    height: float
    cloth: Array
    arched: bool
    sun_slant: float
    windows: int = 0
    doors: int = 0

    def window(self, frame: Frame) -> None:
        stage, shot = self.stage, self.stage.shot
        half, sill, head = 0.62, 0.85, min(self.height - 0.35, 3.6)
        if shot.place == "church":
            sill, head = 1.6, self.height - 1.4
        elif shot.place == "cellar":
            half, sill = 0.42, head - 0.85

        def opening(margin: float) -> Array:
            if self.arched:
                return arch(0, sill - margin, half + margin, head + margin, pointed=shot.place == "church")
            return rect(-half - margin, sill - margin, half + margin, head + margin)

        uprights = np.linspace(-half, half, 5 if shot.place in ("cellar", "cabin", "inn") else 3)[1:-1]
        rails = np.linspace(sill, head, max(int((head - sill) / 0.48), 1) + 1)[1:-1]
        bars = [rect(uprights - 0.02, sill, uprights + 0.02, head), rect(-half, rails - 0.014, half, rails + 0.014)]
        stage.panel(frame, [opening(0.1)], WOOD * 0.7)
        stage.later(lambda: self._glaze(frame, opening(0), bars))
        stage.box(frame, (-half - 0.16, half + 0.16), (sill - 0.12, sill - 0.05), (0, 0.14), WOOD)
        if shot.place in ("room", "bedroom", "library", "kitchen"):
            self._curtains(frame, half, head)
        colour = self._daylight()
        share = 1 / (1 + self.windows * 0.6)
        stage.light(frame.at(0, (sill + head) / 2, 0.7), colour * share * (0.8 if shot.is_night else 1.15), 2.1)
        if self.windows < 3:
            self._sunbeam(frame, opening(0), bars, head)
        self.windows += 1

    def _daylight(self) -> Array:
        palette = self.stage.shot.palette
        return mix(palette.horizon, palette.light, 0.25 if self.stage.shot.lamps_lit else 0.6)

    def _glaze(self, frame: Frame, opening: Array, bars: list[Array]) -> None:
        stage, shot = self.stage, self.stage.shot
        glass = stage.canvas.mask(stage.project([frame.lift(opening)]), holes=stage.project([frame.lift(bar) for bar in bars]))
        rows, columns = glass.alpha.shape
        side = self.view.shape[1]
        wide = int(np.clip(side * 0.9 * columns / rows, 2, side))
        left = int((side - wide) * glass.columns.start / stage.canvas.columns)
        seen = np.stack([resized(plane[: int(side * 0.9), left : left + wide], rows, columns) for plane in self.view])
        stage.canvas.paint(glass, mix(seen * 1.25 if shot.is_night else seen, self._daylight()[:, None, None], 0.18))
        if shot.place == "church":
            u, v = np.meshgrid(np.arange(-0.62, 0.7, 0.155), np.arange(1.6, self.height, 0.25))
            lozenges = oval((u + np.arange(len(u))[:, None] % 2 * 0.078).ravel(), v.ravel(), 0.075, 0.23, corners=4)
            hues = shot.rng.integers(4, size=len(lozenges))
            for index, hue in enumerate(("e8503c", "3c78e0", "ffc850", "48b098")):
                stained = stage.canvas.clip(stage.mask(frame, [lozenges[hues == index]]), glass)
                stage.canvas.paint(stained, rgb(hue) * (0.6 if shot.is_night else 1), 0.65)

    def _curtains(self, frame: Frame, half: float, head: float) -> None:
        foot = 0.75 if self.stage.shot.place == "kitchen" else 0.08
        t = np.linspace(0, 1, 20)
        v = head + 0.16 - t * (head + 0.16 - foot)
        spread = 0.46 - 0.27 * smoothstep(0.05, 0.62, t) + 0.08 * smoothstep(0.62, 1, t)
        for share, gain in ((1, 1.1), (0.82, 0.72), (0.64, 1.0), (0.44, 0.66), (0.26, 0.9)):
            edge = np.column_stack([half + 0.26 - spread * share, v])
            drape = np.vstack([edge, (half + 0.26, foot), (half + 0.26, v[0])])
            self.stage.panel(frame, [drape, drape * (-1, 1)], self.cloth * gain, 0.12)
        self.stage.panel(frame, [rect(-half - 0.34, head + 0.15, half + 0.34, head + 0.19)], BRASS * 0.6, 0.13)

    def _sunbeam(self, frame: Frame, opening: Array, bars: list[Array], head: float) -> None:
        stage, shot, canvas = self.stage, self.stage.shot, self.stage.canvas
        strength = 0.3 if shot.is_overcast or shot.weather == "fog" else 0.75 if shot.is_night else 1
        direction = np.array([self.sun_slant, -max(head / 3.2, 0.75), 1]) @ frame.axes
        colour = self._daylight() / self._daylight().max()

        def on_floor(shape: Array) -> Array:
            points = frame.lift(shape)
            landed = points - direction * points[..., 1:2] / direction[1]
            return np.clip(landed, *stage.corners) if stage.corners else landed

        def patch() -> None:
            lit = canvas.mask(stage.project([on_floor(opening)]), 0.002, stage.project([on_floor(bar * 1.0) for bar in bars]))
            canvas.scale(lit, 1 + colour * 0.9 * strength)
            canvas.lighten(lit, colour * 0.18 * strength)

        def shaft() -> None:
            ends = stage.project([frame.lift(opening), on_floor(opening)])
            if len(ends) < 2:
                return
            beam = canvas.mask([cv2.convexHull(np.vstack(ends).astype(np.float32))[:, 0]], blur=0.008)
            start, course = ends[0].mean(0), ends[1].mean(0) - ends[0].mean(0)
            x, y = canvas.x[:, beam.columns] - float(start[0]), canvas.y[beam.rows] - float(start[1])
            dx, dy = (float(value) for value in course / (course @ course))
            streaks = 0.8 + 0.2 * np.sin((x * dy - y * dx) * 34) * np.sin((x * dy - y * dx) * 13)
            canvas.lighten(beam.times(smoothstep(1.5, -0.3, x * dx + y * dy) * streaks), colour * 0.24 * strength)

        stage.later(patch, FLOOR + 1)
        stage.later(shaft, AIR)

    def hearth(self, frame: Frame) -> None:
        stage, rng = self.stage, self.stage.shot.rng
        stage.begin(THINGS, frame.origin)
        stone = rgb(pick(rng, ["a89c88", "a06850"]))
        stage.box(frame, (-0.95, 0.95), (0, 0.05), (0, 0.8), stone * 0.6)
        stage.box(frame, (-0.7, 0.7), (1.3, self.height), (0, 0.25), stone * 0.9)
        stage.box(frame, (-0.82, 0.82), (0.05, 1.3), (0, 0.36), stone)
        stage.tint(frame, [masonry(rng, 0.82, 1.3, 0.16, 0.5)], 0.82, 0.36)
        stage.panel(frame, [arch(0, 0.05, 0.52, 1.02)], rgb("2a140c"), 0.36)
        stage.box(frame, (-0.92, 0.92), (1.3, 1.39), (0, 0.46), WOOD * 0.8)
        stage.sprite(buildings.fire(rng), frame.at(0, 0.08, 0.38), 0.58)
        strength = 2.3 if stage.shot.lamps_lit else 1.3
        stage.light(frame.at(0, 0.5, 0.95), FLAME * np.array([1, 0.88, 0.75]) * strength, 1.5, halo=1.1)
        self.picture(frame.shifted(0, 0.38, 0.26), 0.34)
        for u in (-0.68, 0.66):
            sprite, size = furniture.ornament(rng)
            stage.sprite(sprite, frame.at(u, 1.39, 0.34), size)

    def bookcase(self, frame: Frame) -> None:
        stage, rng = self.stage, self.stage.shot.rng
        stage.begin(THINGS, frame.origin)
        top = min(self.height - 0.25, 3.2 if stage.shot.place == "library" else 2.2)
        stage.box(frame, (-0.8, 0.8), (0, top), (0, 0.3), WOOD * 0.8)
        shelves = np.arange(0.16, top - 0.38, 0.38)
        stage.panel(frame, [rect(-0.73, shelves, 0.73, shelves + 0.33)], WOOD * 0.22, 0.3)
        edges = np.cumsum(rng.uniform(0.6, 1.4, (len(shelves), 25)), 1)
        edges = (edges - edges[:, :1]) / (edges[:, -1:] - edges[:, :1]) * 1.44 - 0.72
        feet = shelves[:, None] + np.zeros(24)
        books = rect(edges[:, :-1], feet, edges[:, 1:] - 0.008, feet + rng.uniform(0.2, 0.31, feet.shape))
        hues = rng.integers(6, size=feet.shape)
        for index, hue in enumerate(CLOTHS):
            stage.panel(frame, [books[hues == index]], mix(rgb(hue), WOOD, 0.25), 0.3)
        gilt = rect(edges[:, :-1] + 0.006, feet + 0.15, edges[:, 1:] - 0.014, feet + 0.163)
        stage.panel(frame, [gilt[hues < 3]], BRASS, 0.3)
        stage.box(frame, (-0.85, 0.85), (top, top + 0.07), (0, 0.36), WOOD)

    def dresser(self, frame: Frame) -> None:
        stage, rng = self.stage, self.stage.shot.rng
        stage.begin(THINGS, frame.origin)
        stage.shadow(frame.shifted(0, 0, 0.25), 0.72, 0.25, 0.3)
        stage.box(frame, (-0.7, 0.7), (0, 0.86), (0, 0.45), WOOD * 0.85)
        u, v = np.tile([-0.63, 0.03], 3), np.repeat([0.1, 0.35, 0.6], 2)
        stage.tint(frame, [rect(u, v, u + 0.6, v + 0.2)], 0.76, 0.45)
        stage.panel(frame, [oval(u + 0.3, v + 0.1, 0.022)], BRASS, 0.46)
        stage.box(frame, (-0.75, 0.75), (0.86, 0.91), (0, 0.5), WOOD * 1.1)
        levels = [0.91]
        if stage.shot.place in ("kitchen", "inn", "cellar", "cabin"):
            levels += [1.45, 1.92]
        else:
            self.picture(frame.shifted(0, 0.05), 0.42)
        for level in levels:
            if level > 1:
                stage.box(frame, (-0.75, 0.75), (level - 0.04, level), (0, 0.24), WOOD)
            for spot in np.linspace(-0.55, 0.55, 5 if level > 1 else 2):
                kind = pick(rng, ["bottle", "jug"]) if level > 1 else None
                sprite, size = furniture.ornament(rng, kind)
                stage.sprite(sprite, frame.at(spot, level, 0.18), size * rng.uniform(0.85, 1.15))

    def door(self, frame: Frame) -> None:
        stage = self.stage

        def leaf(margin: float) -> Array:
            if self.arched:
                return arch(0, 0, 0.48 + margin, 2.25 + margin)
            return rect(-0.46 - margin, 0, 0.46 + margin, 2.1 + margin)

        stage.panel(frame, [leaf(0.11)], WOOD * 0.5)
        stage.panel(frame, [leaf(0)], mix(WOOD, rgb(pick(stage.shot.rng, CLOTHS)), 0.25))
        u = np.tile([-0.35, 0.05], 2)
        stage.tint(frame, [rect(u, [0.18, 0.18, 1.05, 1.05], u + 0.3, [0.85, 0.85, 1.85, 1.85])], 0.72)
        stage.panel(frame, [oval(-0.39, 0.96, 0.035)], BRASS * 1.2)
        if self.doors == 0 and stage.shot.chance(0.55):
            gap = stage.project([frame.lift(rect(0.26, 0, 0.46, 1.85 if self.arched else 2.1))])
            stage.later(lambda: stage.shot.shine(gap, rgb("ffcf88")))
            stage.light(frame.at(0.36, 1.1, 0.5), FLAME * 0.8, 1.3)
            spill = np.array([frame.at(u, 0, w)[::2] for u, w in ((0.26, 0), (0.46, 0), (0.5, 2.2), (-0.5, 2.2))])
            stage.later(lambda: stage.canvas.scale(stage.mask(Frame.level(0), [spill], blur=0.005), np.array([1.9, 1.6, 1.25])), FLOOR + 1)
        self.doors += 1

    def picture(self, frame: Frame, half: float = 0.5) -> None:
        stage, rng = self.stage, self.stage.shot.rng
        centre, tall = frame.shifted(0, 1.72), half * rng.uniform(0.7, 1.0)
        stage.tint(centre, [rect(-half - 0.07, -tall - 0.1, half + 0.07, tall + 0.04)], 0.65, blur=0.004)
        stage.panel(centre, [rect(-half - 0.06, -tall - 0.06, half + 0.06, tall + 0.06)], BRASS * 0.75)
        stage.panel(centre, [rect(-half, -tall, half, tall)], rgb(pick(rng, ["c8b080", "8fa8a8", "c89070"])))
        stage.panel(centre, [oval(half * rng.uniform(-0.6, 0.6), tall * 0.45, half * 0.14)], LINEN)
        for level, colour in ((0, "627c78"), (-0.45, "34483c")):
            ridge = np.column_stack([np.linspace(-half, half, 6), tall * (level + rng.uniform(-0.25, 0.25, 6))])
            stage.panel(centre, [np.vstack([rounded(ridge, closed=False), (half, -tall), (-half, -tall)])], rgb(colour))

    def clock(self, frame: Frame) -> None:
        stage = self.stage
        stage.begin(THINGS, frame.origin)
        for half, low, high in ((0.27, 0, 0.45), (0.2, 0.45, 1.6), (0.27, 1.6, 2.08)):
            stage.box(frame, (-half, half), (low, high), (0, 0.3), WOOD * 0.75)
        stage.panel(frame, [arch(0, 2, 0.22, 2.24)], WOOD * 0.75, 0.3)
        stage.panel(frame, [arch(0, 0.58, 0.13, 1.52)], WOOD * 0.25, 0.3)
        stage.panel(frame, [oval(0, 0.76, 0.08), rect(-0.01, 0.8, 0.01, 1.5), oval(0, 1.85, 0.21)], BRASS, 0.3)
        stage.panel(frame, [oval(0, 1.85, 0.18)], LINEN, 0.3)
        stage.panel(frame, [stroke(outline("-8,191 0,185 0,185 7,199"), 0.02)], buildings.IRON, 0.3)

    def stairs(self, frame: Frame) -> None:
        stage = self.stage
        stage.begin(THINGS, frame.at(0, 0, 0.4))
        way = -1 if (stage.eye - frame.origin) @ frame.axes[0] > 0 else 1
        u = way * (np.arange(11) * 0.2 - 1)
        tops = (np.arange(11) + 1) * 0.2
        for left, top in reversed(list(zip(u, tops, strict=True))):
            stage.box(frame, (left, left + way * 0.2), (0, top), (0, 0.8), WOOD * 0.85)
        rail = stroke([(u[0], 1.0), (u[-1] + way * 0.2, 3.2)], 0.06)
        stage.panel(frame, [rect(u + way * 0.08, tops, u + way * 0.11, tops + 0.9), rail], WOOD * 0.5, 0.8)

    def sconce(self, frame: Frame) -> None:
        self.stage.panel(frame, [oval(0, 1.72, 0.05, 0.12)], BRASS * 0.5)
        furniture.burn(self.stage, furniture.candle(), frame.at(0, 1.7, 0.16), 0.34, 0.65)

    def barrels(self, frame: Frame) -> None:
        for u, w, size in ((-0.42, 0.4, 1.0), (0.38, 0.45, 0.95), (0.05, 1.0, 0.7)):
            self.stage.begin(THINGS, frame.at(u, 0, w))
            self.stage.shadow(frame.shifted(u, 0, w), 0.28, 0.28, 0.6)
            self.stage.sprite(furniture.barrel(), frame.at(u, 0, w), size)

    def bed(self, frame: Frame) -> None:
        self.picture(frame.shifted(0, 0.3), 0.36)
        furniture.bed(self.stage, frame, self.cloth)

    def altar(self, frame: Frame) -> None:
        stage = self.stage
        self.window(frame)
        stage.begin(THINGS, frame.origin)
        stage.box(frame, (-2, 2), (0, 0.2), (0, 2), buildings.STONE)
        stage.box(frame, (-1, 1), (0.2, 1.2), (0.3, 1.1), LINEN)
        stage.panel(frame, [rect(-0.3, 0.4, 0.3, 1.2)], self.cloth, 1.1)
        stage.panel(frame, [rect(-0.035, 1.2, 0.035, 2.2), rect(-0.26, 1.85, 0.26, 1.92)], BRASS * 0.5, 0.6)
        for u in (-0.75, 0.75):
            furniture.burn(stage, furniture.candle(), frame.at(u, 1.2, 0.9), 0.55, 0.8)


def masonry(rng: np.random.Generator, half: float, height: float, course: float, share: float) -> Array:
    """Return some of the stones of a wall that runs from -half to half."""
    v, u = np.mgrid[0:height:course, -half - course : half : course * 2.1]
    u = u + np.arange(len(u))[:, None] % 2 * course
    joint = course * 0.05
    stones = rect(np.clip(u + joint, -half, half), v + joint, np.clip(u + course * 2.1 - joint, -half, half), np.minimum(v + course - joint, height))
    return stones[rng.random(u.shape) < share]
