import pytest

from inkreel.canon.predicates import load_predicates
from inkreel.canon.rules import find_contradictions
from inkreel.canon.statements import Statement
from inkreel.canon.values import agree


@pytest.mark.parametrize(
    ("predicate", "first", "second", "innocent", "guilty"),
    [
        ("height", "four feet", "six feet", "Grown, he was six feet tall.", "He was six feet."),
        ("eyes", "blue", "red", "Her eyes were red from crying.", "Her eyes were red."),
    ],
)
def test_a_change_that_its_sentence_explains_is_none(predicate, first, second, innocent, guilty):
    def found(quote):
        told = ((first, f"It was {first}."), (second, quote))
        story = [Statement(n, 1, predicate, *t, (1, n, 0), "en") for n, t in enumerate(told)]
        return len(find_contradictions(story, load_predicates()))

    assert (found(innocent), found(guilty)) == (0, 1)


def test_a_place_agrees_with_its_initials():
    born = load_predicates().find("birthplace")
    assert agree("New York City", "NYC", "en", born) and not agree(
        "New York City", "LA", "en", born
    )
