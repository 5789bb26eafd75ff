"""The gates at which an episode waits for its author, and answers given in Prefect's own UI.

A run suspends under a new key each time and is replayed from the top. The database alone says
what is approved, so no stored answer of Prefect's can pass a gate that it was not given for.
"""

import json
import uuid
from typing import Any, Literal, NamedTuple

from prefect import get_client, suspend_flow_run
from prefect.input import RunInput
from prefect.runtime import flow_run
from pydantic import Field, create_model

from inkreel.errors import Conflict, InkreelError, InvalidInput
from inkreel.gates import Gate, Part
from inkreel.remedies import join_message
from models.tables import Decision
from operations.episodes.gates import Redo, approve, question_key, reach_gate, reject
from operations.episodes.segment import SceneCounts
from operations.runs.context import InputsChanged, RunContext

_PAY_AGAIN = {
    "pay_again": (bool, Field(False, description="To reject: agree to pay for what is redone."))
}
_SCENE_FIELDS = {
    **_PAY_AGAIN,
    "scenes": (str, Field("", description="To reject: scenes to redo, as in 2, 5. Empty for all.")),
    "redo": (Literal["both", "narration", "picture"], Field("both", description="To reject.")),
}
_FIELDS: dict[Gate, dict[str, Any]] = {
    Gate.SEGMENTATION: {
        "counts": (str, Field("", description="To reject: MIN-MAX scenes.")),
        **_PAY_AGAIN,
    },
    Gate.SCENES: _SCENE_FIELDS,
    Gate.SOUNDTRACK: {"take": (int, Field(0, description="The take to keep; others are deleted."))},
    Gate.FINAL: _SCENE_FIELDS,
}


class OpenGate(NamedTuple):
    question: Decision
    summary: str
    """Markdown that heads the form in Prefect's UI."""


def pass_gate(ctx: RunContext, gate: Gate) -> Decision | None:
    """Return the question that the author must answer, or None if the gate is passed."""
    question, is_automatic = reach_gate(ctx, gate)
    if question is None or not is_automatic:
        return question
    try:
        approve(ctx.workspace, ctx.episode_id, gate, revision=question.revision, automatic=True)
    except Conflict:
        raise InputsChanged from None
    return None


def suspend_at(gate: OpenGate) -> None:
    question = gate.question
    key = question_key(question)
    fields: dict[str, Any] = {
        "gate": (Literal[key], key),
        "answer": (Literal["approve", "reject"], ...),
        **_FIELDS[question.gate],
    }
    form = create_model("Answer", __base__=RunInput, **fields)
    form = form.with_initial_data(description=gate.summary)
    suspend_flow_run(wait_for_input=form, key=f"{key}-{uuid.uuid4().hex[:8]}")


def record_answers(ctx: RunContext) -> None:
    """Store what was entered at Resume. One that is stale or wrong leaves a warning."""
    with get_client(sync_client=True) as client:
        for entry in client.filter_flow_run_input(flow_run.id, "suspended-", 1000, set()):
            if entry.key.endswith("-response"):
                _, gate, _, revision, *_ = entry.key.split("-")
                try:
                    _record_answer(ctx, Gate(gate), int(revision), json.loads(entry.value))
                except InkreelError as error:
                    ctx.warn(join_message("The answer given in Prefect was not taken.", error))
                client.delete_flow_run_input(flow_run.id, entry.key)


def _record_answer(ctx: RunContext, gate: Gate, revision: int, form: dict[str, Any]) -> None:
    if form["answer"] == "approve":
        take = form.get("take") or None
        approve(ctx.workspace, ctx.episode_id, gate, revision=revision, take=take)
        return
    numbers = form.get("scenes", "").replace(",", " ").split()
    if not all(number.isdecimal() for number in numbers):
        raise InvalidInput(f"{form['scenes']!r} is not a list of scene numbers.")
    redo = Redo(
        scenes=tuple(map(int, numbers)),
        parts=() if form.get("redo", "both") == "both" else (Part(form["redo"]),),
        counts=SceneCounts.parse(form["counts"]) if form.get("counts") else None,
    )
    pay_again = bool(form.get("pay_again"))
    reject(ctx.workspace, ctx.episode_id, gate, redo, revision=revision, pay_again=pay_again)
