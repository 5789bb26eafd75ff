"""What an author types in the editor becomes the stored Markdown."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkreel.manuscripts.editor_text import tidy_chapter
from inkreel.manuscripts.parsed_file import merge_runs
from inkreel.text.markup import StyledText, from_runs, plain

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
PIECES = [*"*_\\#>-<[]()&`~ \n\t\xa0„.", "**", "\n\n", "\r\n", "word", "Žába", "1", "amp;", "---"]
typed = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("_a_, __b__ or ___c___ or *d _e_*", "*a*, **b** or ***c*** or *d e*"),
        ("One.\r\nTwo.\r\n\r\n\r\n---\r\n  Three.  ", "One.\n\nTwo.\n\n* * *\n\nThree."),
        ("2 * 3 and *half", r"2 \* 3 and \*half"),
        ("# x", r"\# x"),
        ("<b>x</b> [x](y) <!-- z --> &amp;", r"\<b>x\</b> [x\](y) \<!-- z --> \&amp;"),
        ("snake_case[^1]", r"snake\_case\[^1]"),
        ("It was pasted from a letter and\nwrapped.", "It was pasted from a letter and wrapped."),
        (" \n", ""),
    ],
)
def test_only_emphasis_and_scene_breaks_are_markup(text, stored):
    assert tidy_chapter(text) == stored


@seeded
@given(typed)
def test_tidying_keeps_every_letter_and_twice_is_as_once(text):
    tidy = tidy_chapter(text)
    assert re.findall(r"[^\W_]", plain(tidy)) == re.findall(r"[^\W_]", text)
    assert tidy_chapter(tidy) == tidy


@seeded
@given(st.lists(st.builds(StyledText, typed, st.booleans(), st.booleans()), max_size=4))
def test_a_stored_paragraph_is_left_alone(runs):
    stored = from_runs(merge_runs(runs))
    assert tidy_chapter(stored) == stored
