"""A tool's refusal reaches the chat with its remedy as data, for the app to word."""

import pytest

from agents.base import Tool
from agents.dash import Dash
from agents.teo import Teo
from inkreel.errors import Conflict
from inkreel.remedies import Remedy, remedies_in


def refuse():
    raise Conflict("Arthur has not read it.", Remedy.ADOPT_BOOK(book="tide"))


@pytest.mark.parametrize(
    ("agent", "message", "opening"),
    [
        (Teo, "write tide", "I have started nothing.\nThat did not work: Arthur"),
        (Teo, "napiš tide", "Nic jsem nespustil.\nTo se nepovedlo: Arthur"),
        (Dash, "sleduj CEZ.PR", "To se nepovedlo: Arthur"),
    ],
)
def test_a_refusal_keeps_its_remedy(agent, message, opening):
    tools = [Tool(name, "", refuse) for name in ("write", "watch", "watchlist")]
    reply = agent(None, tools=tools).respond(message)
    assert reply.message.startswith(opening)
    assert remedies_in(reply.message) == [Remedy.ADOPT_BOOK]
