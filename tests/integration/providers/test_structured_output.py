"""Typed answers: finding them, complaining about them, and paying for them once."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from inkreel.assets import AssetStore
from inkreel.errors import ProviderError
from inkreel.providers.llm.structured_output import CachedLanguageModel, InvalidAnswer, ask
from inkreel.providers.protocols import Prompt, Reply
from inkreel.scenes.llm_segmentation import cut_and_brief
from inkreel.scenes.music_brief import ask_music_brief
from tests.support.services.answers import Answers, Question
from tests.support.services.openai_server import completion
from tests.support.services.watched import Watched
from tests.support.story import CHAPTERS

PROMPT = Prompt("Answer.", "How many?", 100)
CHAPTER = "\n\n".join(paragraph for chapter in CHAPTERS.values() for paragraph in chapter)


class Count(BaseModel):
    number: int


@pytest.fixture
def model(openai):
    return Watched(**openai.settings).provider("llm", "openai:qwen3:8b")


@pytest.mark.parametrize(
    "said",
    [
        '```json\n{"number": 3}\n```',
        'Let me think. The form is {"number": "n"}, or {so}. Hence:\n{"number": 3}\nDone!',
        '<think>{"number": 9}</think>{"number": 3}',
        'First I thought {"number": 9}, but it is {"number": 3}',
    ],
)
def test_the_json_is_found_behind_whatever_surrounds_it(openai, model, said):
    openai.answers.script = [said]
    assert ask(model, PROMPT, Count).number == 3


def test_each_complaint_goes_back_to_the_model(openai, model):
    def is_even(answer):
        if answer.number % 2:
            raise InvalidAnswer("It is odd.")

    openai.answers.script = [{"number": "many"}, {"number": 3}, {"number": 4}]
    assert ask(model, PROMPT, Count, is_even).number == 4
    _, second, third = (question.text for question in openai.answers.questions)
    assert "number: Input should be a valid integer" in second and "It is odd." in third


def test_a_cut_off_answer_gets_more_room_and_in_the_end_an_error_that_says_so(openai, model):
    openai.faults = [completion('{"number": 1', "length")] * 3
    with pytest.raises(ProviderError, match=r"3 attempts.*cut off"):
        ask(model, PROMPT, Count)
    assert [request.json["max_tokens"] for request in openai.requests] == [100, 150, 225]


def test_a_good_answer_is_paid_for_once_and_bad_ones_are_not_kept(openai, model, tmp_path):
    remembering = CachedLanguageModel(model, AssetStore(tmp_path))
    openai.answers.script = ["No.", "No.", "No.", "No.", {"number": 3}]
    with pytest.raises(ProviderError):
        ask(remembering, PROMPT, Count)
    assert [ask(remembering, PROMPT, Count).number for _ in range(2)] == [3, 3]
    assert len(openai.requests) == 5


class Cutting:
    name = "cutting"

    def __init__(self, starts):
        self.starts, self.answers = starts, Answers()

    def reply(self, prompt):
        def answer(question):
            scene = self.answers.usual(question)["scenes"][0]
            return {"scenes": [{**scene, "starts_at": start} for start in self.starts]}

        self.answers.script = [answer]
        return Reply(self.answers(Question("", prompt.instructions, prompt.text, prompt.schema)))


@given(st.lists(st.integers(-1, 9), max_size=5))
def test_no_positions_that_a_model_gives_can_lose_a_word(starts):
    is_sound = 2 <= len(starts) <= 4 and starts[1:] == sorted({*starts[1:]} & {*range(2, 8)})
    if is_sound:
        spans, scenes = cut_and_brief(Cutting(starts), CHAPTER, "en", (2, 4))
        assert "".join(span.of(CHAPTER) for span in spans) == CHAPTER
        assert len(spans) == len(scenes) == len(starts)
    else:
        with pytest.raises(ProviderError, match="no usable answer"):
            cut_and_brief(Cutting(starts), CHAPTER, "en", (2, 4))


def test_the_music_is_one_question_over_all_the_moods(openai, model):
    openai.answers.script = [{"prompt": "x", "bpm": 900, "tonic": "D", "mode": "minor"}]
    brief = ask_music_brief(model, ["calm", "tense"], [300, 100])
    assert (brief.bpm, brief.key) == (66, "D minor")
    assert "75% of the time: calm\n- 25% of the time: tense" in openai.answers.questions[0].text
