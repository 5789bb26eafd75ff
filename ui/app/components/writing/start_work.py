"""Starting Arthur's work after saying what it costs, and showing how it goes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from models.queries.books import ChapterRef
from models.tables import RunKind, RunState
from operations.providers.estimates import Estimate
from operations.workflows.overview import latest_run, running_and_failed
from operations.writing import draft_requests
from operations.writing.draft_requests import WritingOrder
from operations.writing.queue import ARTHURS_KINDS
from ui.app.components import actions, layout, runs, session, text


def at_a_cost(title: str, cost: Estimate, start: Callable[[], object]) -> None:
    if cost.sentence:
        actions.confirm(title, [cost.sentence], "Go ahead", start)
    else:
        start()


def write(slug: str, order: WritingOrder) -> None:
    workspace = session.workspace()
    start = partial(draft_requests.start_writing, workspace, session.runner(), slug, order)
    at_a_cost("Have Arthur write?", draft_requests.estimate_writing(workspace, slug, order), start)


def rewrite(
    slug: str, chapter: ChapterRef, feedback: str | None, then: actions.Action, **passage: Any
) -> None:
    workspace, runner = session.workspace(), session.runner()

    def start() -> None:
        draft_requests.start_rewriting(workspace, runner, slug, chapter, feedback, **passage)
        actions.tell("Arthur: “Noted. Give me a moment with it.”")
        then()

    at_a_cost(
        "Have Arthur rewrite?", draft_requests.estimate_rewriting(workspace, slug, chapter), start
    )


def show_runs(
    book_id: int | None, kinds: tuple[RunKind, ...] = (*ARTHURS_KINDS, RunKind.LOCK)
) -> bool:
    """Show what runs and what has failed, and say whether Arthur is writing or planning."""
    running, failed = running_and_failed(session.workspace())
    own = [r for r in running + failed if r.run.kind in kinds]
    own = [listed for listed in own if book_id in (None, listed.run.book_id)]
    with st.container():
        for listed in own:
            with layout.row_card(f"arthur-{listed.run.id}"):
                if listed.run.state is RunState.FAILED:
                    runs.failure(listed.run)
                    continue
                with layout.stacked():
                    text.note(listed.work.capitalize(), listed.book.title if listed.book else "")
                    runs.progress(listed.run)
                runs.cancel_button(listed.run)
        if book_id and not own and (run := latest_run(session.workspace(), book_id, kinds)):
            text.warnings(run.warnings)
    return any(r.run.kind in ARTHURS_KINDS and r.run.state is not RunState.FAILED for r in own)
