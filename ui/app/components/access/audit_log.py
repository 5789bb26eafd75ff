"""The ledger, kept up with as it is written."""

from html import escape

import streamlit as st

from models.tables.audit_log import AuditOutcome
from operations.access.audit_log import FACES, AuditRow, read_ledger
from ui.app.components import actions, layout, session, text

_ROWS = 100
_LOOK_EVERY_SECONDS = 2
_HEADINGS = ("When", "Who", "Through", "What", "Outcome", "Time")
_FACE_NAMES = {"cli": "Command", "mcp": "MCP"}
_TONES: dict[AuditOutcome, text.Tone] = {
    AuditOutcome.RUNNING: "good",
    AuditOutcome.PROPOSED: "waiting",
    AuditOutcome.REFUSED: "waiting",
    AuditOutcome.INTERRUPTED: "waiting",
    AuditOutcome.FAILED: "failed",
}


@st.fragment(run_every=_LOOK_EVERY_SECONDS)
def audit_log_view() -> None:
    with layout.row():
        face = st.pills("Through", FACES, format_func=_face_name, label_visibility="collapsed")
        troubles = st.toggle("Only troubles")
    with actions.showing_errors():
        lines = read_ledger(session.workspace(), _ROWS, face=face, troubles=troubles)
        if not lines:
            text.empty_state(
                "Nothing here", "Commands, tool calls and changes appear as they happen."
            )
            return
        headings = "".join(f"<th>{heading}</th>" for heading in _HEADINGS)
        st.html(f'<table class="plain"><tr>{headings}</tr>{"".join(map(_row, lines))}</table>')
        if len(lines) == _ROWS:
            text.note(f"These are the latest {_ROWS}.")


def _row(line: AuditRow) -> str:
    notes = filter(None, [line.details_in_words, line.error])
    tone = _TONES.get(line.outcome, "quiet")
    cells = (
        _unbroken(f"{session.workspace().settings.local_time(line.at):%Y-%m-%d %H:%M:%S}"),
        _unbroken(line.who.capitalize()),
        _unbroken(_face_name(line.face)),
        escape(line.what) + "".join(f'<div class="note">{escape(note)}</div>' for note in notes),
        f'<span class="tag {tone}">{line.outcome.capitalize()}</span>',
        _unbroken(line.time_in_words),
    )
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def _unbroken(words: str) -> str:
    return f'<span style="white-space: nowrap">{escape(words)}</span>'


def _face_name(face: str) -> str:
    return _FACE_NAMES.get(face, face.capitalize())
