import pytest

from agents.arthur.replies import extract_prose, join_continuation, without_surroundings
from inkreel.text.markup import Span

PROSE = "Surely the note could not mean it, but there it was:\n\n“Let me know,” it said."


@pytest.mark.parametrize(
    "form",
    [
        "{}",
        "Okay, here is the chapter:\n\n**Chapter One: The Weir**\n\n{}",
        "Sure!\n\n**The Weir**\n{}\n\n---\nLet me know if you'd like any changes!",
        "Jistě, tady je kapitola:\n1. kapitola\n\n{}\n\n(Počet slov: 12)",
        "```markdown\n# Weir\n<chapter>{}</chapter>\n```",
        'Kapitola první\n<passage number="1">{}</passage>',
    ],
)
def test_remarks_headings_and_wrapping_go_and_the_prose_stays(form):
    assert extract_prose(form.format(PROSE), "The Weir") == PROSE


@pytest.mark.parametrize(
    "reply",
    [
        '{\n  "chapter": "Rain."\n}',
        "I'm sorry, but I can't help with that request.",
        "She kicked the door in.\n\n[The rest of the chapter is unchanged.]",
        "(unchanged)",
        "<banned_phrases>\nI opened the door.\n</banned_phrases>",
    ],
)
def test_what_only_stands_for_prose_is_none(reply):
    assert not extract_prose(reply)


@pytest.mark.parametrize(
    ("cut", "more"),
    [
        ("It was shut. She lifted the", "latch and went in."),
        ("It was shut. She lifted the la", "She lifted the latch and went in."),
        ("It was shut. She", "She lifted the latch and went in."),
        ("It was shut. She lifted the", "It was shut. She lifted the latch and went in."),
        ("It was shut.", "It was shut. She lifted the latch and went in."),
    ],
)
def test_a_continuation_leaves_no_seam(cut, more):
    assert (
        join_continuation(f"Rain.\n\n{cut}", more)
        == "Rain.\n\nIt was shut. She lifted the latch and went in."
    )


def test_a_passage_that_comes_with_its_surroundings_is_not_doubled():
    text = "“No.”\n\nOld words.\n\n“Yes.”"
    assert without_surroundings('"No."\n\nNew words.\n\n"Yes."', text, Span(7, 17)) == "New words."
