import itertools
import random
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from inkreel.text.markup import SCENE_BREAK, StyledText, count_words, from_runs, plain
from inkreel.text.passages import passage_spans
from inkreel.text.style_examples import style_example_spans

TOKENS = [
    "Ilka",
    "went",
    "home.",
    "“Stop!”",
    "„Kůň,“",
    "Dr.",
    "it's",
    "3.5",
    "…",
    "—",
    "a*b",
    "(so",
]


def paragraph(seed: int, length: int, tokens: list[str]) -> str:
    chance = random.Random(seed)
    return from_runs(
        StyledText(f"{chance.choice(tokens)} ", chance.random() < 0.1) for _ in range(length)
    )


paragraphs = st.builds(
    paragraph,
    st.integers(0, 1000),
    st.sampled_from([1, 3, 20, 60, 160]),
    st.lists(st.sampled_from(TOKENS), min_size=1, unique=True),
)
chapters = st.lists(st.one_of(paragraphs, st.just(SCENE_BREAK)), max_size=8).map("\n\n".join)
languages = st.sampled_from(["en", "cs"])


def prose(sentences: int, seed: int = 0) -> str:
    chance = random.Random(seed)
    lines = (f"Day {n} was{' very' * chance.randint(2, 20)} long." for n in range(sentences))
    return " ".join(lines)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(chapters, languages)
def test_passages_cover_every_word_whole_and_in_order(text, language):
    spans = passage_spans(text, language)

    for word in re.finditer(r"[^\W_]+", text):
        assert 1 <= sum(s.start <= word.start() and word.end() <= s.end for s in spans) <= 2
    assert spans == sorted(set(spans))
    for span in spans:
        assert plain(span.of(text)) in plain(text)
        assert 0 < len(span.of(text).split()) <= 180
        assert SCENE_BREAK not in span.of(text).splitlines()


@settings(derandomize=True, deadline=None, max_examples=60)
@given(chapters, languages)
def test_any_chapter_with_words_has_style_examples_that_lie_apart(text, language):
    spans = style_example_spans(text, language)

    assert bool(spans) == bool(count_words(text))
    assert all(one.end <= other.start for one, other in itertools.pairwise(spans))
    for span in spans:
        assert plain(span.of(text)) in plain(text)
        assert count_words(span.of(text)) > 0


def test_passages_are_whole_sentences_and_each_overlaps_the_next():
    text = prose(80)

    spans = passage_spans(text, "en")

    assert all(re.fullmatch(r"Day .* long\.", span.of(text)) for span in spans)
    assert all(50 <= count_words(span.of(text)) <= 110 for span in spans)
    assert all(a.start < b.start < a.end < b.end for a, b in itertools.pairwise(spans))


def test_style_examples_show_narration_and_dialogue_and_shun_repetition():
    dull = "The man went to the door. " * 12
    varied = (
        "Rain came. It crossed the marsh in grey ropes, flattening reeds, drumming on upturned "
        "boats, and driving every last gull inland toward Mallow's ruined chapel. Nobody stirred. "
        "Under one dripping eave a child counted thunder until her numbers ran out, then began "
        "again with letters, which lasted longer because she had forgotten their order. Evening "
        "fell early, smelling of peat smoke and wet wool."
    )
    talk = "\n\n".join(f"“Is boat number {n} yours, or is it mine?” she asked." for n in range(6))
    text = f"\n\n{SCENE_BREAK}\n\n".join([dull.strip(), varied, talk])

    assert [span.of(text) for span in style_example_spans(text, "en")] == [varied, talk]
