import re
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkreel.narration.spoken import leads_into, spoken

LINES = Path(__file__).with_name("spoken_english.txt").read_text("utf-8").splitlines()
READINGS = [line.split(" => ") for line in LINES if line and not line.startswith("#")]
TOKEN = re.compile(r"\d+|[^\W\d]+|.")
ODD_TOKENS = [*"0.,:/-–°$£'\"½²٣İſı ", "", "00", "13", "99", "9" * 40]


@pytest.mark.parametrize(("written", "said"), READINGS)
def test_shorthand_is_read_as_a_narrator_would(written, said):
    assert spoken(written, "en") == said


@pytest.mark.parametrize(
    "text",
    [
        "It was a no-no, so-so at best.",
        "An X-ray showed the V-shaped crack.",
        "I told Mark I was in.",
        "Malcolm X said so to Generation X.",
        "He gave Tom IV antibiotics.",
        "The sun sat on the sec and the gen.",
    ],
)
def test_words_that_look_like_shorthand_are_left_alone(text):
    assert spoken(text, "en") == text


@pytest.mark.parametrize(
    ("before", "following", "goes_on"),
    [("It cost 4s.", "6d", True), ("She was 5 ft.", "4", True), ("It lasts 4s.", "6", False)],
)
def test_a_stop_inside_an_amount_ends_no_sentence(before, following, goes_on):
    assert leads_into(before, following, "en") == goes_on


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.sampled_from(READINGS), st.data())
def test_mistyped_shorthand_is_still_read(reading, data):
    tokens = TOKEN.findall(reading[0])
    for index in data.draw(st.lists(st.integers(0, len(tokens) - 1), min_size=1, max_size=3)):
        tokens[index] = data.draw(st.sampled_from(ODD_TOKENS))
    assert not re.search(r"[\d*_#\\<>\[\]]", spoken("".join(tokens), "en"))


@pytest.mark.parametrize(
    "unit", ["7", "1,", "111,", "1:", "1-", "b-", "A. ", "a\n", "a\u0336", "<1"]
)
def test_a_long_row_of_one_thing_is_read(unit):
    # More digits than `int` accepts.
    assert spoken(unit * (sys.int_info.default_max_str_digits + 1), "en")
