"""Who counts as a visitor, and how long one is kept waiting."""

import pytest

from operations.access.visitors import Visitor
from operations.agent_tools.rounds import observe
from operations.publishing import questions
from operations.publishing.questions import ask_vega, conversation_with_vega, questions_asked
from tests.support.memory_kit import Library


def test_the_owners_preview_is_no_visitors_question_and_uses_up_no_limit(shop):
    shop.workspace.settings.visitor_questions_an_hour = 1
    for _ in range(2):
        assert ask_vega(shop.workspace, shop.reach(1), "Who fed the gulls?").sources
    assert len(conversation_with_vega(shop.workspace, shop.reach(1))) == 4
    assert not questions_asked(shop.workspace) and not observe(shop.workspace, "vega")
    assert ask_vega(Visitor(shop.workspace, "a"), shop.reach(1), "Who fed the gulls?").sources


@pytest.mark.parametrize("hanging", ["chat", "embeddings"])
def test_when_a_service_hangs_the_passages_are_shown(shop, openai, monkeypatch, hanging):
    Library(shop.workspace, None).index("tale")
    model, answer = next(iter(openai.models)), openai.answer
    shop.workspace.settings.llm = f"openai:{model}" if hanging == "chat" else None
    has_given_up = []

    def hang(request):
        if hanging not in request.path:
            return answer(request)
        response = openai.silence(request)
        has_given_up.append(True)
        return response

    openai.answer = hang
    monkeypatch.setattr(questions, "ANSWER_TIMEOUT_SECONDS", 2)
    shown = ask_vega(shop.visitor(), shop.reach(1), "Who fed the gulls?")
    assert "herring" in shown.sources[0].text and not has_given_up
    assert ("only look things up" in shown.message) == (hanging == "chat")
