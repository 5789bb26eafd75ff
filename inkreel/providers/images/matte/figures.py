"""People and animals, in silhouette and facing +x."""

import numpy as np
from numpy.random import Generator

from inkreel.providers.images.matte.palette import LAMPLIGHT
from inkreel.providers.images.matte.shapes import (
    Array,
    Sprite,
    SpritePart,
    limb,
    moved,
    outline,
    oval,
    pick,
    rect,
    rgb,
    rounded,
    stroke,
)

_CLOTHES = ["1f1b26", "2a181c", "172029", "201e19"]
_DARK = rgb("241f24")
_HEAD = rounded(
    outline("-3,-5 -6.4,0 -4.6,6.6 2.6,7.2 6,4.6 4.8,2.4 5,0.6 6.8,-1.8 4.8,-2.4 4.9,-6.4 1,-6")
)
ANIMAL_HEIGHTS = {"horse": 1.3, "deer": 1.15, "dog": 0.5, "cat": 0.28, "rabbit": 0.36, "sheep": 0.5}
"""Beside a person who is 1 tall."""


def person(
    rng: Generator, *, skirt: bool = False, child: bool = False, lantern: bool = False
) -> Sprite:
    dress = "child"
    if not child:
        dress = "skirt" if skirt else pick(rng, ["coat", "coat", "cloak"])
    wind = rng.uniform(0, 0.07)
    body = [_HEAD + np.array([0.008, 0.925]), limb("0,90 0,82", 0.048)]
    stride = rng.uniform(0.03, 0.1)
    if dress != "skirt":
        for step in (stride, -stride):
            leg = np.array([(step * 0.2, 0.5), (step * 0.8 + 0.012, 0.27), (step, 0.02)])
            body += [stroke(leg, 0.085, 0.04), oval(step + 0.02, 0.014, 0.045, 0.017)]
    garment = {
        "coat": "-3,89 -11,83 -10,66 -8,56 -14,30 -14,28 0,27 10,29 10,30 8,56 10,72 9,83 3,88",
        "cloak": "-4,90 -10,83 -13,60 -20,16 -20,13 -4,15 12,14 12,16 12,58 10,82 4,87",
        "skirt": "-2,86 -9,82 -7,70 -4,61 -13,46 -18,0 -18,-1 15,-1 15,0 10,46 5,61 9,73 7,82 2,86",
        "child": "-3,86 -11,81 -10,70 -8,60 -21,36 -21,33 19,33 19,36 8,60 10,72 9,81 3,86",
    }[dress]
    cloth = rounded(outline(garment))
    behind = cloth[:, 0] < 0
    cloth[behind, 0] -= wind * np.clip(0.6 - cloth[behind, 1], 0, 1) * 2
    body.append(cloth)
    if dress == "coat" and rng.random() < 0.55:
        crown = rounded(rect(-0.04, 0.95, 0.062, 1.025), times=1)
        body += [oval(0.012, 0.965, 0.088, 0.011), crown]
    elif dress == "cloak":
        body.append(rounded(outline("7,96 1,102 -7,97 -9,84 4,84")))
    elif dress == "skirt":
        body.append(oval(-0.048, 0.945, 0.032))
    elif dress == "child":
        body += [oval(0.012, 0.95, 0.088, 0.098), rounded(outline("4,106 -9,105 -13,84 -3,86"))]
    body += _arm("-7,80 -12,65 -10,50")
    arm = "6,80 12,66 23,64" if lantern else pick(rng, ["6,80 11,65 12,49", "6,80 11,63 18,60"])
    sprite = [SpritePart([*body, *_arm(arm)], rgb(pick(rng, _CLOTHES)))]
    if lantern:
        sprite.append(SpritePart([limb("23,64 23,57", 0.008), outline("19,55 23,59 27,55")], _DARK))
        sprite.append(SpritePart([rect(0.203, 0.48, 0.257, 0.55)], LAMPLIGHT, glows=True))
    return moved(sprite, 0, size=0.62) if child else sprite


def _arm(course: str) -> list[Array]:
    elbow, wrist = outline(course)[-2:]
    heading = np.arctan2(wrist[1] - elbow[1], wrist[0] - elbow[0])
    return [limb(course, 0.056, 0.028), oval(wrist[0], wrist[1], 0.032, 0.017, heading)]


def sitter(rng: Generator, *, skirt: bool) -> Sprite:
    """Someone on a chair, at the scale of a standing person."""
    lean = rng.uniform(-0.02, 0.06)
    trunk = rounded(outline("-10,25 -8,42 -10,58 -4,67 3,64 9,53 5,39 10,27"))
    trunk[:, 0] += lean * (trunk[:, 1] - 0.25) / 0.4
    body = [
        trunk,
        _HEAD + np.array([0.012 + lean * 1.2, 0.705]),
        limb("0,70 -1,60", 0.045) + np.array([lean, 0]),
        limb("-4,31 22,32", 0.115, 0.075),
        oval(0.215, 0.315, 0.04),
        limb("22,32 21,16 23,2", 0.075, 0.04),
        limb("18,30 13,16 11,2", 0.07, 0.04),
        oval(np.array([0.255, 0.135]), 0.015, 0.048, 0.017),
        *_arm(pick(rng, ["1,58 6,43 12,44 25,47", "1,58 9,44 16,45 25,51"])),
    ]
    if skirt:
        body.append(oval(lean * 1.2 - 0.04, 0.74, 0.03))
        body.append(rounded(outline("-8,34 24,38 28,3 28,1 2,1 2,3")))
    back, leg = limb("-16,58 -11,28 -14,0", 0.026), limb("12,25 14,0", 0.024)
    chair = [back, rect(-0.12, 0.23, 0.14, 0.26), leg]
    return [SpritePart([*body, *chair], rgb(pick(rng, _CLOTHES)))]


def animal(kind: str) -> Sprite:
    """An animal about 1 tall."""
    if kind == "cat":
        back = rounded(outline("-32,-2 -34,30 -10,58 0,74 22,70 24,40 20,12 28,-2"))
        ears = outline("-2,80 0,102 11,89 18,89 28,101 30,78")
        tail = limb("-25,5 -55,3 -62,25 -50,42", 0.09, 0.06)
        return [SpritePart([back, oval(0.14, 0.77, 0.175, 0.15), ears, tail], _DARK)]
    if kind == "rabbit":
        body = [oval(-0.08, 0.24, 0.31, 0.26), oval(0.12, 0.33, 0.16, 0.24)]
        head = oval(0.24, 0.57, 0.17, 0.12, -0.35)
        ears = oval(np.array([0.08, 0.18]), 0.81, 0.2, 0.048, np.array([1.95, 1.65]))
        rest = [oval(-0.4, 0.14, 0.08), oval(0.05, 0.03, 0.24, 0.04), limb("20,25 23,0", 0.08)]
        return [SpritePart([*body, head, ears, *rest], rgb("fff8f0"))]
    if kind == "sheep":
        around = np.linspace(0, 6.3, 14)
        curls = oval(np.cos(around) * 0.44, 0.6 + np.sin(around) * 0.22, 0.13)
        wool = [oval(0, 0.6, 0.5, 0.28), curls]
        legs = np.array([-0.36, -0.24, 0.22, 0.34])
        dark = [rect(legs - 0.03, 0, legs + 0.03, 0.4), oval(0.64, 0.72, 0.17, 0.1, -0.6)]
        return [SpritePart(dark, _DARK), SpritePart(wool, rgb("fffaf0"))]
    return [SpritePart(_four_legged(kind), rgb("3a2a24"))]


def _four_legged(kind: str) -> list[Array]:
    stout = {"horse": 1.0, "deer": 0.78, "dog": 1.25}[kind]
    shapes = [
        rounded(outline("-42,56 -36,71 -8,66 20,71 34,62 30,42 4,40 -20,46 -36,42")),
        limb("24,52 25,26 24,0", 0.1 * stout, 0.03 * stout),
        limb("18,52 15,26 13,0", 0.09 * stout, 0.03 * stout),
        limb("-30,58 -29,38 -41,26 -39,0", 0.15 * stout, 0.025 * stout),
        limb("-26,56 -21,38 -30,24 -26,0", 0.13 * stout, 0.025 * stout),
    ]
    if kind == "horse":
        head = [limb("20,58 31,80 43,91", 0.26, 0.11), limb("41,92 50,84 59,73", 0.13, 0.06)]
        ear, tail = outline("38,93 41,103 45,94"), limb("-38,67 -51,62 -50,25", 0.04, 0.08)
        return [*shapes, *head, ear, tail]
    if kind == "dog":
        neck, muzzle = limb("20,58 35,82", 0.27, 0.18), limb("42,84 62,80", 0.12, 0.06)
        ear, tail = outline("29,88 32,106 42,92"), limb("-36,66 -54,62 -66,78", 0.1, 0.03)
        return [*shapes, neck, oval(0.39, 0.85, 0.12, 0.1), muzzle, ear, tail]
    antlers = ["36,90 28,102 30,120", "38,90 44,104 41,121"]
    tines = ["29,102 19,112", "43,103 52,112", "29,108 36,116"]
    head = [limb("22,58 33,72 36,88", 0.18, 0.085), limb("33,88 43,87 53,83", 0.1, 0.04)]
    ears = [oval(0.28, 0.92, 0.06, 0.02, -0.5), oval(-0.42, 0.66, 0.05, 0.025, -0.8)]
    return [*shapes, *head, *ears, *(limb(tine, 0.02, 0.007) for tine in antlers + tines)]


def birds(rng: Generator, count: int) -> Sprite:
    wings = []
    for _ in range(count):
        lift = rng.uniform(-0.1, 0.5)
        wing = rounded(np.array([(0, 0), (0.4, 0.3 + lift * 0.5), (1, lift)]), closed=False)
        tilt = np.array([[1, rng.normal(0, 0.25)], [0, 1]])
        size, spot = rng.uniform(0.06, 0.12), rng.normal(0, (0.55, 0.2))
        wings += [stroke(wing * (sign, 1), 0.22, 0.02) @ tilt * size + spot for sign in (1, -1)]
    return [SpritePart(wings, _DARK)]
