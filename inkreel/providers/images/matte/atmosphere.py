"""Light shafts, rain, snow and lightning, and the final colour grade."""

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
_FIREFLY_PLACES = ("forest", "garden", "marsh", "meadow")
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]], np.float32) / 16


def light_shafts(comp: Composition) -> None:
    """Smear what is bright near the sun outward, so that whatever hides it casts rays."""
    canvas = comp.canvas
    if comp.is_overcast:
        return
    rows, columns = 180, int(180 * comp.width)
    luma = cv2.resize(canvas.pixels[1], (columns, rows), interpolation=cv2.INTER_AREA)
    y, x = np.indices(luma.shape, np.float32) / rows
    dx, dy = x - comp.sun_x, y - comp.sun_y
    rays = smoothstep(0.45, 0.95, luma / (luma.max() + 1e-6)) * np.exp(-(dx**2 + dy**2) / 0.08)
    for step in range(6):
        zoom = 1.022 ** (2**step)
        matrix = cv2.getRotationMatrix2D((comp.sun_x * rows, comp.sun_y * rows), 0, zoom)
        rays = (rays + cv2.warpAffine(rays, matrix, (columns, rows))) / 2
    spokes = np.interp(np.arctan2(dx, dy), np.linspace(-np.pi, np.pi, 70), comp.rng.random(70) ** 2)
    rays *= (0.35 + 1.3 * spokes * smoothstep(-0.1, 0.1, dy)) * smoothstep(0, 0.2, np.hypot(dx, dy))
    whole = canvas.band(0, 1)
    alpha = resized(blurred(rays.astype(np.float32), 0.8), canvas.rows, canvas.columns)
    colour = mix(comp.palette.horizon, comp.palette.light, 0.6) * comp.shafts
    canvas.lighten(whole._replace(alpha=alpha), colour * (0.6 if comp.is_night else 1))


def paint_weather(comp: Composition) -> None:
    rng, canvas, palette = comp.rng, comp.canvas, comp.palette
    if comp.weather == "fog":
        comp.mist(comp.horizon + 0.03, 0.3, 0.14)
    elif comp.weather in ("rain", "storm"):
        slant = rng.uniform(0.1, 0.45 if comp.weather == "storm" else 0.2) * comp.side
        for count, length, opacity in ((330, 0.035, 0.2), (70, 0.085, 0.3)):
            tops = rng.uniform(-0.05, (comp.width, 1), (int(count * comp.width), 2))
            ends = tops + np.array([slant, 1]) * length * rng.uniform(0.5, 1.2, (len(tops), 1))
            drops = stroke(np.stack([tops, ends], 1), 0, length * 0.014)
            canvas.fill([drops], mix(palette.horizon, palette.light, 0.5), opacity)
    elif comp.is_snowy:
        for count, radius, blur in ((240, 0.0016, 0.0), (55, 0.003, 0.001), (9, 0.006, 0.003)):
            x, y = rng.uniform(0, (comp.width, 1), (int(count * comp.width), 2)).T
            flakes = oval(x, y, radius * rng.uniform(0.4, 1.1, len(x)), corners=10)
            canvas.fill([flakes], mix(palette.light, 1, 0.6), 0.7, blur)
    elif comp.mood in _ENCHANTED and comp.lamps_lit and comp.place in _FIREFLY_PLACES:
        motes(comp, rgb("e8f08a"), 0.5, 0.95)


def motes(comp: Composition, colour: Array, top: float, bottom: float) -> None:
    for x, y in comp.rng.uniform((0, top), (comp.width, bottom), (int(22 * comp.width), 2)):
        size = comp.rng.uniform(0.003, 0.008)
        comp.canvas.glow(x, y, size * 3, colour * 0.3)
        comp.canvas.glow(x, y, size * 0.7, colour)


def lightning(comp: Composition) -> None:
    rng, x = comp.rng, comp.sun_x
    bolt = jagged(rng, [(x + rng.normal(0, 0.1), -0.02), (x, comp.horizon)], 0.2, 5)
    shapes = [stroke(bolt, 0.0028, 0.001)]
    for start in bolt[[7, 14]]:
        end = start + rng.normal((0, 0.15), (0.12, 0.03))
        shapes.append(stroke(jagged(rng, [start, end], 0.22), 0.0014, 0))
    comp.canvas.glow(bolt[0, 0], 0.12, 0.5, rgb("b8c8ff") * 0.55)
    comp.canvas.lighten(comp.canvas.mask(shapes, blur=0.008), rgb("b8c8ff") * 2.5)
    comp.canvas.fill(shapes, rgb("f4f6ff"))


def apply_grade(comp: Composition, style: str) -> Array:
    """Add bloom and vignette, grade for the style, and return (rows, columns, 3) bytes."""
    canvas, pixels = comp.canvas, comp.canvas.pixels
    grade = next(grade for grade in _GRADES if re.search(grade[0], style.lower()))
    _, saturation, contrast, black, white = grade
    np.clip(pixels, 0, 1, out=pixels)
    if contrast < 0:
        _wash(comp)
    radius = ((canvas.x / comp.width - 0.5) * 2) ** 2 + ((canvas.y - 0.5) * 2) ** 2
    vignette = 1 - radius * np.float32(0.1 + 0.12 * contrast)
    luma = pixels[0] * LUMA[0] + pixels[1] * LUMA[1] + pixels[2] * LUMA[2]
    # An ordered dither hides banding, and costs the video encoder far less than grain.
    dither = _BAYER[np.arange(canvas.rows)[:, None] % 4, np.arange(canvas.columns) % 4]
    planes = []
    for plane, low, high in zip(pixels, rgb(black), rgb(white), strict=True):
        plane = luma + (plane - luma) * saturation
        bloom = blurred(np.maximum(plane - 0.6, 0), canvas.rows * 0.022)
        plane = np.clip((plane + bloom * (1 - plane) * 0.9) * vignette, 0, 1)
        plane += contrast * plane * (1 - plane) * (2 * plane - 0.7)
        levels = plane * ((high - low) * 255) + (dither + low * 255)
        planes.append(levels.clip(0, 255).astype(np.uint8))
    return cv2.merge(planes)


def _wash(comp: Composition) -> None:
    """Let pigment pool unevenly, and gather at the edges of shapes."""
    canvas = comp.canvas
    pools = noise(comp.rng, canvas.rows, canvas.columns, (6, 6 * comp.width), 5)
    for plane in canvas.pixels:
        edges = np.maximum(blurred(plane, canvas.rows * 0.003) - plane, 0)
        plane -= edges * 0.6 + plane * (1 - plane) * (pools * 0.11 - 0.3)
