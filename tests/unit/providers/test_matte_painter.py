from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkreel.errors import InvalidInput
from inkreel.providers.images.matte import MattePainter
from inkreel.providers.protocols import PictureBrief
from inkreel.scenes.analysis.scenery import Scenery, describe
from inkreel.scenes.briefs import MOODS
from tests.support.lexicon_names import names

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def paint(description, mood="calm", style="", size=(320, 180), seed=1):
    picture = MattePainter().paint(PictureBrief(description, mood, style, *size, seed))
    assert (picture.mode, picture.size) == ("RGB", size)
    return np.asarray(picture, float)


def share_of_edges(pixels):
    """Steps between neighbours in a row, of which a gradient has none."""
    return (abs(np.diff(pixels.mean(2), axis=1)) > 4).mean()


def colourfulness(pixels):
    return np.ptp(pixels, axis=2).mean()


@pytest.mark.parametrize("place", names("place"))
def test_every_place_is_a_picture_with_light_shade_and_detail(place):
    pixels = paint(describe(Scenery(place, hour="dusk")))

    dark, light = np.percentile(pixels.mean(2), [2, 99.5])
    assert light - dark > 70
    assert share_of_edges(pixels) > 0.015


def test_the_same_brief_gives_the_same_picture():
    assert np.array_equal(
        paint("An inn at night, two figures"), paint("An inn at night, two figures")
    )


@pytest.mark.parametrize("description", ["A road at dusk", "A study at night", "A forest at noon"])
def test_seeds_change_the_composition_and_not_only_the_colours(description):
    outlines = [np.diff(paint(description, seed=s).mean(2)[::4, ::4]).ravel() for s in range(4)]

    assert all(np.corrcoef(a, b)[0, 1] < 0.4 for a, b in combinations(outlines, 2))


def test_night_is_darker_than_noon():
    assert paint("A meadow at night").mean() < 0.6 * paint("A meadow at noon").mean()


def test_sorrow_drains_the_colour_that_joy_brings():
    sad, glad = (paint("A meadow at noon", mood) for mood in ("sorrowful, heavy", "joyful, bright"))

    assert colourfulness(sad) < 0.75 * colourfulness(glad)


def test_snow_whitens_the_ground():
    snow, grass = (paint(f"A meadow at noon{end}")[135:160, 100:220] for end in (" in snow", ""))

    assert snow[..., 2].mean() > grass[..., 2].mean() + 40


def test_a_style_changes_the_grade_and_keeps_the_scene():
    plain, noir = (paint("A harbour at dusk", style=style) for style in ("", "Film noir"))

    assert colourfulness(noir) < 0.2 * colourfulness(plain)
    assert np.corrcoef(plain.mean(2).ravel(), noir.mean(2).ravel())[0, 1] > 0.9


@pytest.mark.parametrize("size", [(1280, 720), (400, 640), (333, 333), (900, 40), (1, 1)])
def test_any_frame_is_filled(size):
    assert paint("A lighthouse in the morning", size=size).mean() > 40


@pytest.mark.parametrize("size", [(0, 720), (1280, -1), (100_000, 720)])
def test_an_impossible_frame_is_refused(size):
    with pytest.raises(InvalidInput, match="Choose a width and a height"):
        paint("A lake", size=size)


sceneries = st.builds(
    Scenery,
    st.sampled_from(names("place")),
    st.none() | st.sampled_from(names("place")),
    st.none() | st.sampled_from(names("hour")),
    st.none() | st.sampled_from(names("weather")),
    st.lists(st.sampled_from(names("thing")), max_size=5).map(tuple),
)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    sceneries.map(describe) | st.text(max_size=30),
    st.sampled_from([*MOODS, ""]),
    st.sampled_from(["", "watercolour", "storybook"]),
    st.sampled_from([(320, 180), (200, 320)]),
    st.integers(),
)
def test_any_brief_can_be_painted(description, mood, style, size, seed):
    assert paint(description, mood, style, size, seed).std() > 8
