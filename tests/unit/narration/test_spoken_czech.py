import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from piper.phonemize_espeak import EspeakPhonemizer

from inkreel.narration.spoken import leads_into, spoken
from inkreel.narration.spoken.czech.grammar import Case
from inkreel.narration.spoken.czech.units import UNITS, quantity

LINES = Path(__file__).with_name("spoken_czech.txt").read_text("utf-8").splitlines()
READINGS = [line.split(" => ") for line in LINES if line and not line.startswith("#")]
TOKEN = re.compile(r"\d+|[^\W\d]+|.")
ODD_TOKENS = [*"0.,:/-–°$%½²٣İſı ", "", "00", "31", "1000", "9" * 15, "9" * 40, "XL", "sv. ", "p. "]


@pytest.mark.parametrize(("written", "said"), READINGS)
def test_shorthand_is_read_as_a_narrator_would(written, said):
    assert spoken(written, "cs") == said


@pytest.mark.parametrize(
    ("digits", "unit", "case", "said"),
    [
        ("1", "£", Case.LOCATIVE, "jedné libře"),
        ("5", "£", Case.NOMINATIVE, "pět liber"),
        ("2", "m²", Case.INSTRUMENTAL, "dvěma metry čtverečními"),
        ("41", "°C", Case.DATIVE, "jednačtyřiceti stupňům Celsia"),
        ("250", "Kč", Case.GENITIVE, "dvou set padesáti korun"),
        ("1000000", "€", Case.INSTRUMENTAL, "milionem eur"),
        ("2,5", "km", Case.LOCATIVE, "dvou a půl kilometrech"),
    ],
)
def test_a_quantity_is_declined(digits, unit, case, said):
    assert quantity(digits, UNITS[unit], case) == said


@pytest.mark.parametrize(
    ("before", "following", "goes_on"),
    [
        ("Přišel npor.", "Lukáš", True),
        ("Je to na str.", "25", True),
        ("Měl vadný gen.", "Lékaři", False),
        ("Zbývalo 30 s.", "5", False),
        ("Byl to chlap.", "Pak", False),
    ],
)
def test_the_stop_of_a_title_ends_no_sentence(before, following, goes_on):
    assert leads_into(before, following, "cs") == goes_on


def test_piper_does_not_announce_the_length_of_a_letter():
    said = spoken("A. Novák z EU a O. Malý z FBI mají A+ a firmu Kovo s. r. o.", "cs")
    sounds = "".join(map("".join, EspeakPhonemizer().phonemize("cs", said)))
    assert "nˈovaːk" in sounds
    assert "dlˈoʊheː" not in sounds
    assert "dvˈa" not in sounds


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.sampled_from(READINGS), st.data())
def test_damaged_shorthand_leaves_no_digit_unread(reading, data):
    tokens = TOKEN.findall(reading[0])
    for position in data.draw(st.lists(st.integers(0, len(tokens) - 1), max_size=3)):
        tokens[position] = data.draw(st.sampled_from(ODD_TOKENS))
    assert not re.search(r"\d", spoken("".join(tokens), "cs"))
