import json
import unicodedata

import pytest

from benchmarks.canon import configured_model, from_prose, load_cases
from inkreel.canon.extraction import extract_claims, judge_doubts
from inkreel.canon.predicates import load_predicates
from inkreel.canon.quotes import locate, stance_at
from inkreel.canon.statements import Stance, Statement

TEXT = "Ilka’s *green*  eyes shone.\n\n“Žofie is dead,” said Jan."


@pytest.fixture
def model(openai, monkeypatch, tmp_path):
    variables = {"INKREEL_HOME": str(tmp_path), "INKREEL_LLM": "openai:qwen3:8b"}
    for name, value in (openai.variables | variables).items():
        monkeypatch.setenv(name, value)
    return configured_model()


def fact(quote, entity="Ilka", predicate="eye color", value="green"):
    return {"quote": quote, "entity": entity, "predicate": predicate, "value": value}


def test_a_quotation_may_differ_in_marks_but_not_in_words():
    assert locate("Ilka's green eyes", TEXT).of(TEXT) == "Ilka’s *green*  eyes"
    assert locate(unicodedata.normalize("NFD", 'shone. "Žofie'), TEXT).of(TEXT).endswith("Žofie")
    for quote in ("Ilka's blue eyes", "reen eyes", "Zofie", "", " * "):
        assert locate(quote, TEXT) is None


@pytest.mark.parametrize(
    ("text", "language", "stance"),
    [
        ("“Go,” she said, and [her green eyes] shone.", "en", Stance.NARRATED),
        ("The boys' dog saw [her green eyes].", "en", Stance.NARRATED),
        ("He dreamed of rain. [Her green eyes] woke him.", "en", Stance.NARRATED),
        ("'It's true. [Her eyes are green],' he said.", "en", Stance.SAID),
        ("[Her eyes were green], or so he believed.", "en", Stance.BELIEVED),
        ("He remembered [her green eyes].", "en", Stance.REMEMBERED),
        ("„[Má zelené oči],“ řekl.", "cs", Stance.SAID),
        ("„Jdi,“ řekla a [zelené oči] jí svítily.", "cs", Stance.NARRATED),
        ("Zdálo se mu, že [má zelené oči].", "cs", Stance.DREAMED),
    ],
)
def test_stance_is_read_from_the_sentence(text, language, stance):
    chapter = "Rain.\n\n" + text.replace("[", "").replace("]", "")
    span = locate(text[text.index("[") + 1 : text.index("]")], chapter)
    assert stance_at(chapter, span, language) is stance


def test_an_invented_quotation_is_complained_of_once_and_dropped(openai, model):
    invented = fact("Jan was tall", "Jan", "height", "tall")
    openai.answers.script = [
        {"claims": [fact('"Ilka\'s green eyes."', "ilka"), invented]},
        {"claims": [fact("Žofie is dead", "Žofie", "status", "dead"), invented]},
    ]
    found = extract_claims(model, TEXT, "en", ["Ilka"], load_predicates())
    assert [(c.entity, c.predicate, c.stance) for c in found.claims] == [
        ("Ilka", "eye_colour", Stance.NARRATED),
        ("Žofie", "status", Stance.SAID),
    ]
    assert found.refused == 1 and all(claim.quote in TEXT for claim in found.claims)
    first, second = openai.answers.questions
    assert "Jan was tall" in second.text and "anyOf" not in json.dumps(first.schema)


def test_a_long_chapter_is_read_in_stretches(openai, model):
    text = "\n\n".join(f"Mark{n}. " + "Rain fell. " * 50 for n in range(20))
    extract_claims(model, text, "en", [], load_predicates())
    asked = [question.text for question in openai.answers.questions]
    assert len(asked) == 3 and all("".join(asked).count(f"Mark{n}.") == 1 for n in range(20))


def test_doubts_are_judged_in_one_call_with_what_is_known(openai, model):
    a, b = (Statement(n, 1, "wand", v, v, (1, n), "en") for n, v in enumerate(["oak", "yew"]))
    verdicts = [{"number": n, "reason": "One wand.", "is_contradiction": n == 2} for n in (2, 1)]
    openai.answers.script = [{"verdicts": verdicts}]
    assert judge_doubts(model, [("Jan", a, b)] * 2, "Wands last.") == [None, "One wand."]
    assert ["Wands last." in question.text for question in openai.answers.questions] == [True]


def test_the_benchmark_runs_from_prose(openai, model):
    case = next(case for case in load_cases() if case.is_planted)
    openai.answers.script = [
        {"claims": [fact(p.quote, p.entity, p.predicate, p.value)]} for p in case.passages
    ]
    assert len(from_prose(case, model, [])) == 1
