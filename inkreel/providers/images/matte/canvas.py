"""The canvas. Lengths are in picture heights, with y downward; pixels are (3, rows, columns)."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from inkreel.providers.images.matte.shapes import Array, mix

_SUBPIXEL_BITS = 4


class Mask(NamedTuple):
    rows: slice
    columns: slice
    alpha: Array

    def times(self, factor: Array | float) -> "Mask":
        return self._replace(alpha=(self.alpha * factor).astype(np.float32, copy=False))


def resized(plane: Array, rows: int, columns: int) -> Array:
    return cv2.resize(plane, (columns, rows), interpolation=cv2.INTER_LINEAR)


def blurred(plane: Array, sigma: float) -> Array:
    """A Gaussian blur, worked at a lower resolution when it is wide."""
    step = int(min(sigma / 2, min(plane.shape) / 4))
    if step < 2:
        return cv2.GaussianBlur(plane, (0, 0), max(sigma, 0.3))
    rows, columns = plane.shape
    small = cv2.resize(plane, (columns // step, rows // step), interpolation=cv2.INTER_AREA)
    return resized(cv2.GaussianBlur(small, (0, 0), sigma / step), rows, columns)


def noise(
    rng: Generator, rows: int, columns: int, cells: tuple[float, float], octaves: int = 4
) -> Array:
    """Cloudy noise of about unit spread, with so many cells down and across."""
    total = np.zeros((rows, columns), np.float32)
    for octave in range(octaves):
        shape = [int(count * 2**octave) + 2 for count in cells]
        grid = rng.standard_normal(shape, np.float32) * 0.55**octave
        total += cv2.resize(grid, (columns, rows), interpolation=cv2.INTER_CUBIC)
    return total


class Canvas:
    def __init__(self, columns: int, rows: int) -> None:
        self.columns, self.rows = columns, rows
        self.width = columns / rows
        self.pixels = np.zeros((3, rows, columns), np.float32)
        self.x = (np.arange(columns, dtype=np.float32)[None, :] + 0.5) / rows
        self.y = (np.arange(rows, dtype=np.float32)[:, None] + 0.5) / rows
        self._oversample = 3 if rows < 1000 else 2

    def window(self, left: float, top: float, right: float, bottom: float) -> tuple[slice, slice]:
        """Return the pixels of a box; at least one, so that callers need no empty case."""

        def span(low: float, high: float, limit: int) -> slice:
            start = int(min(max(low * self.rows - 1, 0), limit - 1))
            return slice(start, int(min(max(high * self.rows + 2, start + 1), limit)))

        return span(top, bottom, self.rows), span(left, right, self.columns)

    def mask(self, shapes: Sequence[Array], blur: float = 0, holes: Sequence[Array] = ()) -> Mask:
        points = np.concatenate([np.empty((0, 2)), *(shape.reshape(-1, 2) for shape in shapes)])
        if not len(points):
            return Mask(slice(0, 1), slice(0, 1), np.zeros((1, 1), np.float32))
        (left, top), (right, bottom) = points.min(0) - 3 * blur, points.max(0) + 3 * blur
        rows, columns = self.window(left, top, right, bottom)
        size = (columns.stop - columns.start, rows.stop - rows.start)
        times = 1 if blur * self.rows > 1.5 else self._oversample
        fine = np.zeros((size[1] * times, size[0] * times), np.uint8)
        origin = np.array([columns.start, rows.start])
        for group, value in ((shapes, 255), (holes, 0)):
            for shape in group:
                placed = ((shape * self.rows - origin) * times - 0.5) * 2**_SUBPIXEL_BITS
                # One call each: OpenCV would leave the overlaps within a batch empty.
                for polygon in placed.astype(np.int32, order="C").reshape(-1, shape.shape[-2], 2):
                    cv2.fillPoly(fine, [polygon], (value,), shift=_SUBPIXEL_BITS)
        alpha = cv2.resize(fine, size, interpolation=cv2.INTER_AREA) * np.float32(1 / 255)
        return Mask(rows, columns, blurred(alpha, blur * self.rows) if blur else alpha)

    def paint(self, mask: Mask, colour: Array, opacity: float = 1) -> None:
        """Lay on one colour, or a (3, rows, columns) field that broadcasts over the mask."""
        alpha = mask.alpha if opacity == 1 else mask.alpha * np.float32(opacity)
        region = self.pixels[:, mask.rows, mask.columns]
        for plane, value in zip(region, colour.astype(np.float32, copy=False), strict=True):
            change = value - plane
            change *= alpha
            plane += change

    def fill(
        self, shapes: Sequence[Array], colour: Array, opacity: float = 1, blur: float = 0
    ) -> None:
        self.paint(self.mask(shapes, blur), colour, opacity)

    def lighten(self, mask: Mask, colour: Array) -> None:
        region = self.pixels[:, mask.rows, mask.columns]
        for plane, value in zip(region, colour, strict=True):
            plane += np.maximum(1 - plane, 0) * mask.alpha * float(value)

    def scale(self, mask: Mask, gain: Array | float) -> None:
        """Multiply what is there, as a shadow or a patch of sun does."""
        region = self.pixels[:, mask.rows, mask.columns]
        for plane, value in zip(region, np.broadcast_to(gain, 3), strict=True):
            plane *= 1 + mask.alpha * float(value - 1)

    def fade(self, mask: Mask, upper: Array, lower: Array, top: float, bottom: float) -> Array:
        """Return a field for `paint` that runs from one colour down to another."""
        amount = np.clip((self.y[mask.rows] - top) / (bottom - top + 1e-6), 0, 1)
        return mix(upper[:, None, None], lower[:, None, None], amount)

    def spot(self, x: float, y: float, wide: float, tall: float | None = None) -> Mask:
        """A soft falloff, with a bright core, that reaches nothing at its radius."""
        tall = tall or wide
        rows, columns = self.window(x - wide, y - tall, x + wide, y + tall)
        across, down = (self.x[:, columns] - float(x)), (self.y[rows] - float(y))
        squared = (across / float(wide)) ** 2 + (down / float(tall)) ** 2
        return Mask(rows, columns, np.maximum(1 - squared, 0) ** 2 / (1 + 7 * squared))

    def glow(self, x: float, y: float, radius: float, colour: Array) -> None:
        self.lighten(self.spot(x, y, radius), colour)

    def edge(self, mask: Mask, dx: float, dy: float) -> Mask:
        """Return the rim of a mask on the side that (dx, dy) points to."""
        shift = np.array([[1, 0, -dx * self.rows], [0, 1, -dy * self.rows]], np.float32)
        size = mask.alpha.shape[::-1]
        behind = cv2.warpAffine(mask.alpha, shift, size, borderMode=cv2.BORDER_REPLICATE)
        return mask._replace(alpha=np.maximum(mask.alpha - behind, 0))

    def clip(self, mask: Mask, within: Mask) -> Mask:
        whole = np.zeros((self.rows, self.columns), np.float32)
        whole[within.rows, within.columns] = within.alpha
        return mask.times(whole[mask.rows, mask.columns])

    def band(self, top: float, bottom: float) -> Mask:
        rows, columns = self.window(0, top, self.width, bottom)
        return Mask(rows, columns, np.ones((rows.stop - rows.start, self.columns), np.float32))
