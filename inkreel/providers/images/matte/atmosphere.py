"""What is in the air, and the final grade."""

import re

import cv2
import numpy as np

from inkreel.providers.images.matte.canvas import blurred, noise, resized
from inkreel.providers.images.matte.composition import Composition
from inkreel.providers.images.matte.palette import LUMA
from inkreel.providers.images.matte.shapes import Array, jagged, mix, oval, rgb, smoothstep, stroke

# Words of a style, then its saturation, contrast, and the colours of its black and white.
_GRADES = [
    (r"noir|monochrom|black.and.white|charcoal|\bink\b", 0.06, 0.55, "030305", "ffffff"),
    (r"sepia|vintage|antique|engraving", 0.18, 0.25, "1c0f06", "ffecc8"),
    (r"water.?colou?r|pastel|akvarel", 0.95, -0.1, "2a2a40", "fffaf0"),
    (r"gothic|horror|grim|\bdark", 0.68, 0.5, "020408", "e0e8ee"),
    (r"storybook|fairy|children|pohádk", 1.14, 0.1, "160e1c", "fff8e8"),
    (r"vivid|vibrant|anime|comic|neon", 1.3, 0.35, "04020c", "ffffff"),
    (r"", 1.04, 0.2, "040409", "ffffff"),
]
_ENCHANTED = ("wondrous", "dreamlike", "mysterious")
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]], np.float32) / 16


def light_shafts(shot: Composition) -> None:
    """Smear what is bright near the sun outward, so that whatever hides it casts rays."""
    canvas = shot.canvas
    if shot.is_overcast:
        return
    rows, columns = 180, int(180 * shot.width)
    luma = cv2.resize(canvas.pixels[1], (columns, rows), interpolation=cv2.INTER_AREA)
    y, x = np.indices(luma.shape, np.float32) / rows
    dx, dy = x - shot.sun_x, y - shot.sun_y
    rays = smoothstep(0.45, 0.95, luma / (luma.max() + 1e-6)) * np.exp(-(dx**2 + dy**2) / 0.08)
    for step in range(6):
        matrix = cv2.getRotationMatrix2D(
            (shot.sun_x * rows, shot.sun_y * rows), 0, 1.022 ** (2**step)
        )
        rays = (rays + cv2.warpAffine(rays, matrix, (columns, rows))) / 2
    spokes = np.interp(np.arctan2(dx, dy), np.linspace(-np.pi, np.pi, 70), shot.rng.random(70) ** 2)
    rays *= (0.35 + 1.3 * spokes * smoothstep(-0.1, 0.1, dy)) * smoothstep(0, 0.2, np.hypot(dx, dy))
    whole = canvas.band(0, 1)
    alpha = resized(blurred(rays.astype(np.float32), 0.8), canvas.rows, canvas.columns)
    colour = (
        mix(shot.palette.horizon, shot.palette.light, 0.6)
        * shot.shafts
        * (0.6 if shot.is_night else 1)
    )
    canvas.lighten(whole._replace(alpha=alpha), colour)


def fill_the_air(shot: Composition) -> None:
    rng, canvas, palette = shot.rng, shot.canvas, shot.palette
    if shot.weather == "fog":
        shot.mist(shot.horizon + 0.03, 0.3, 0.14)
    elif shot.weather in ("rain", "storm"):
        slant = rng.uniform(0.1, 0.45 if shot.weather == "storm" else 0.2) * shot.side
        for count, length, opacity in ((330, 0.035, 0.2), (70, 0.085, 0.3)):
            tops = rng.uniform(-0.05, (shot.width, 1), (int(count * shot.width), 2))
            ends = tops + np.array([slant, 1]) * length * rng.uniform(0.5, 1.2, (len(tops), 1))
            drops = stroke(np.stack([tops, ends], 1), 0, length * 0.014)
            canvas.fill([drops], mix(palette.horizon, palette.light, 0.5), opacity)
    elif shot.is_snowy:
        for count, radius, blur in ((240, 0.0016, 0.0), (55, 0.003, 0.001), (9, 0.006, 0.003)):
            x, y = rng.uniform(0, (shot.width, 1), (int(count * shot.width), 2)).T
            flakes = oval(x, y, radius * rng.uniform(0.4, 1.1, len(x)), corners=10)
            canvas.fill([flakes], mix(palette.light, 1, 0.6), 0.7, blur)
    elif (
        shot.mood in _ENCHANTED
        and shot.lamps_lit
        and shot.place in ("forest", "garden", "marsh", "meadow")
    ):
        motes(shot, rgb("e8f08a"), 0.5, 0.95)


def motes(shot: Composition, colour: Array, top: float, bottom: float) -> None:
    for x, y in shot.rng.uniform((0, top), (shot.width, bottom), (int(22 * shot.width), 2)):
        size = shot.rng.uniform(0.003, 0.008)
        shot.canvas.glow(x, y, size * 3, colour * 0.3)
        shot.canvas.glow(x, y, size * 0.7, colour)


def lightning(shot: Composition) -> None:
    rng, x = shot.rng, shot.sun_x
    bolt = jagged(rng, [(x + rng.normal(0, 0.1), -0.02), (x, shot.horizon)], 0.2, 5)
    forks = [
        jagged(rng, [bolt[i], bolt[i] + rng.normal((0, 0.15), (0.12, 0.03))], 0.22) for i in (7, 14)
    ]
    shapes = [stroke(bolt, 0.0028, 0.001), *(stroke(fork, 0.0014, 0) for fork in forks)]
    shot.canvas.glow(bolt[0, 0], 0.12, 0.5, rgb("b8c8ff") * 0.55)
    shot.canvas.lighten(shot.canvas.mask(shapes, blur=0.008), rgb("b8c8ff") * 2.5)
    shot.canvas.fill(shapes, rgb("f4f6ff"))


def develop(shot: Composition, style: str) -> Array:
    """Add bloom and vignette, grade for the style, and return (rows, columns, 3) bytes."""
    canvas, pixels = shot.canvas, shot.canvas.pixels
    grade = next(grade for grade in _GRADES if re.search(grade[0], style.lower()))
    _, saturation, contrast, black, white = grade
    np.clip(pixels, 0, 1, out=pixels)
    if contrast < 0:
        _wash(shot)
    radius = ((canvas.x / shot.width - 0.5) * 2) ** 2 + ((canvas.y - 0.5) * 2) ** 2
    vignette = 1 - radius * np.float32(0.1 + 0.12 * contrast)
    luma = pixels[0] * LUMA[0] + pixels[1] * LUMA[1] + pixels[2] * LUMA[2]
    # An ordered dither hides banding, and costs the video encoder far less than grain.
    dither = np.tile(_BAYER, (canvas.rows // 4 + 1, canvas.columns // 4 + 1))[
        : canvas.rows, : canvas.columns
    ]
    planes = []
    for plane, low, high in zip(pixels, rgb(black), rgb(white), strict=True):
        plane = luma + (plane - luma) * saturation
        bloom = blurred(np.maximum(plane - 0.6, 0), canvas.rows * 0.022)
        plane = np.clip((plane + bloom * (1 - plane) * 0.9) * vignette, 0, 1)
        plane += contrast * plane * (1 - plane) * (2 * plane - 0.7)
        planes.append(
            (plane * ((high - low) * 255) + (dither + low * 255)).clip(0, 255).astype(np.uint8)
        )
    return cv2.merge(planes)


def _wash(shot: Composition) -> None:
    """Let pigment pool unevenly, and gather at the edges of shapes."""
    canvas = shot.canvas
    pools = noise(shot.rng, canvas.rows, canvas.columns, (6, 6 * shot.width), 5)
    for plane in canvas.pixels:
        edges = np.maximum(blurred(plane, canvas.rows * 0.003) - plane, 0)
        plane -= edges * 0.6 + plane * (1 - plane) * (pools * 0.11 - 0.3)
