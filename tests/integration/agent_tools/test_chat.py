"""Conversations."""

from dataclasses import asdict

import pytest

from inkreel.errors import InvalidInput, ProviderError
from models.tables import Message
from operations.agent_tools.conversations import conversation, talk
from operations.messaging.messages import add_message, messages_in
from operations.writing.feedback import list_feedback
from tests.support.services.answers import using
from tests.support.services.novelist import MARKER


def test_each_pair_keeps_its_own_last_twenty_messages(arthur):
    with arthur.workspace.db.write() as session:
        for role in ("user", "agent"):
            fields = {"agent": "arthur", "scope": "session:1", "text": "A visitor's word."}
            add_message(session, Message(role=role, **fields))
    for number in range(12):
        talk(arthur.workspace, "Arthur", f"Word {number}.")
    kept = conversation(arthur.workspace, "arthur")
    assert [m.role for m in kept] == ["user", "agent"] * 10 and kept[0].text == "Word 2."
    assert "Word 10." in arthur.last_prompt("emotion") and "visitor" not in arthur.last_prompt(
        "emotion"
    )
    with arthur.workspace.db.read() as session:
        assert len(messages_in(session, "arthur", "session:1")) == 2
        with pytest.raises(InvalidInput, match="user:NAME"):
            messages_in(session, "arthur", "anyone")


def test_tools_read_and_propose_but_change_nothing_and_open_no_secret(arthur):
    arthur.commission().write()
    arthur.answers.script = [
        *(using("plan"), using("cast"), using("chapter", chapter="nine")),
        using("rewrite", chapter="1", feedback="Colder."),
    ]
    reply = talk(arthur.workspace, "arthur", "How does it end?", book=arthur.book)
    asked = arthur.last_prompt("emotion")
    assert "2. Weir 2 (planned)" in asked and "did not work" in asked and MARKER not in asked
    arguments = {"book": arthur.book, "chapter": 1, "feedback": "Colder."}
    arguments |= {"chapter_id": 1, "version": 2}
    assert asdict(reply) == {
        "message": "At your service.",
        "emotion": "playful",
        "agent": "arthur",
        "actions": [
            {"name": "rewrite", "label": "Rewrite chapter 1: Colder.", "arguments": arguments}
        ],
    }
    assert not list_feedback(arthur.workspace, arthur.book, 1)


def test_without_a_model_he_says_so_and_a_message_outlives_a_failure(arthur):
    arthur.server.models.clear()
    with pytest.raises(ProviderError, match="no model"):
        talk(arthur.workspace, "arthur", "Are you there?")
    arthur.workspace.settings.llm = "none"
    assert "inkreel init" in talk(arthur.workspace, "arthur", "Hello?").message
    assert conversation(arthur.workspace, "arthur")[0].text == "Are you there?"
