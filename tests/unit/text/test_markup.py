import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkreel.text.markup import StyledText, count_words, from_runs, plain, runs
from inkreel.text.sentences import Break, split_sentences

styled = st.lists(
    st.builds(StyledText, st.text("ab *_\\<#[]()-1.", max_size=8), st.booleans(), st.booleans())
)


def letters(some_runs):
    return [(c, run.italic, run.bold) for run in some_runs for c in run.text if c != " "]


@given(styled)
def test_any_text_in_any_style_is_read_back_as_written(some_runs):
    assert letters(runs(from_runs(some_runs))) == letters(some_runs)


def test_plain_text_has_no_marks_or_scene_breaks():
    text = "She *never* paid 2 \\* 3.\n\n* * *\n\n**So** it's over."
    assert plain(text) == "She never paid 2 * 3.\n\nSo it's over."
    assert count_words(text) == 8


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Mr. Reed paid 3.5 pounds.", "So did she.", "“Stop!” Ilka cried.", "*He left.*"]),
        ("en", ["“Oh dear!", "I am late!” said he.", "The boys’ boat sank."]),
        ("en", ["Ilka reached Lv. 4 in Ep. 2.", "It is approx. 5 miles.", "Agt. Ames knew."]),
        ("en", ["Pfc. Lee met Amb. Chen.", "Ask the Amb.", "He knows."]),
        ("cs", ["Npor. Lukáš a mjr. Zeman šli do ul. Dlouhé.", "Trvalo to 30 s.", "Pak nic."]),
        ("cs", ["Stržm. Flanderka má lvl. 4.", "Ing. arch. Malý a pí. Nová ne."]),
        ("cs", ["Přišel 5. května, tj. včera.", "„Už je čas.", "Pojď.“", "Dr. Novák mlčel."]),
    ],
)
def test_sentences_end_where_a_reader_would_end_them(language, sentences):
    text = " ".join(sentences)
    assert [s.span.of(text) for s in split_sentences(text, language)] == sentences


def test_no_scene_opens_inside_a_quotation_brackets_or_emphasis():
    text = '"Go. Now." He went. (Far. Away.) *Gone. Quite.* ‘It’s late. Go.’ End.\n\n* * *\n\n“On.'
    found = split_sentences(text, "en")
    barred = [s.span.of(text) for s in found if not s.can_open_scene]
    assert barred == ['Now."', "Away.)", "Quite.*", "Go.’"]
    assert found[-1].before is Break.SCENE
