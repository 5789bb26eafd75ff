import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkreel.errors import InvalidInput
from inkreel.manuscripts.corrections import (
    drop_chapter,
    merge_with_next,
    places_to_split,
    rename_chapter,
    split_chapter,
)
from inkreel.manuscripts.manuscript import Manuscript, ManuscriptChapter
from inkreel.text.diff import DiffChunk, diff_paragraphs
from inkreel.text.markup import Span, plain

FIRST = ManuscriptChapter("One", "She left.\n\n* * *\n\nThe *Second* Day\n\nIt rained.")
BOOK = Manuscript("Low Tide", "en", (FIRST, ManuscriptChapter("2. A *star*", "Přišla zima.")))


def test_a_merged_title_stays_as_literal_text_or_becomes_a_scene_break():
    (kept,) = merge_with_next(BOOK, 0, keep_title=True).chapters
    (broken,) = merge_with_next(BOOK, 0, keep_title=False).chapters
    assert plain(kept.text).endswith("It rained.\n\n2. A *star*\n\nPřišla zima.")
    assert broken.text.endswith("It rained.\n\n* * *\n\nPřišla zima.")


def test_a_missed_heading_becomes_the_title_and_leaves_no_scene_break_dangling():
    first, second, _ = split_chapter(BOOK, 0, places_to_split(FIRST)[0], None).chapters
    assert first == ManuscriptChapter("One", "She left.")
    assert second == ManuscriptChapter("The Second Day", "It rained.")


@pytest.mark.parametrize("place", places_to_split(FIRST))
def test_splitting_and_merging_again_loses_no_word(place):
    again = merge_with_next(split_chapter(BOOK, 0, place, "New"), 0, keep_title=False)
    assert plain(again.chapters[0].text) == plain(FIRST.text)


def test_a_dropped_chapter_is_named_with_its_size():
    left = drop_chapter(BOOK, 0)
    assert left.chapters == BOOK.chapters[1:]
    assert [(part.what, part.words) for part in left.skipped] == [("Dropped: One", 7)]


@pytest.mark.parametrize(
    "correct",
    [
        lambda: rename_chapter(BOOK, 0, "  "),
        lambda: merge_with_next(BOOK, 1, keep_title=True),
        lambda: split_chapter(BOOK, 0, Span(4, 9), "Mid-sentence"),
        lambda: drop_chapter(drop_chapter(BOOK, 0), 0),
    ],
)
def test_an_impossible_correction_is_refused(correct):
    with pytest.raises(InvalidInput):
        correct()


def test_a_changed_word_is_marked_alone():
    assert diff_paragraphs("Stays.\n\nŠla do lesa.", "Stays.\n\nŠla do města.") == [
        [DiffChunk("same", "Stays.")],
        [
            DiffChunk("same", "Šla do "),
            DiffChunk("removed", "lesa"),
            DiffChunk("added", "města"),
            DiffChunk("same", "."),
        ],
    ]


TEXTS = st.lists(st.text("ab ž.*", min_size=1).map(str.strip).filter(bool)).map("\n\n".join)


@given(TEXTS, TEXTS)
def test_differences_hold_both_versions_whole(old, new):
    blocks = diff_paragraphs(old, new)
    for text, absent in ((old, "added"), (new, "removed")):
        sides = ("".join(c.text for c in block if c.kind != absent) for block in blocks)
        assert "\n\n".join(filter(None, sides)) == text
