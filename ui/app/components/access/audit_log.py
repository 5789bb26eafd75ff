"""The audit log, which the app calls the ledger. It refreshes as rows are written."""

from html import escape

import streamlit as st

from models.tables.audit_log import AuditOutcome
from operations.access.audit_log import INTERFACES, AuditRow, read_audit_log
from ui.app.components import actions, layout, session, text

_ROWS = 100
_POLL_SECONDS = 2
_HEADINGS = ("When", "Who", "Through", "What", "Outcome", "Time")
_INTERFACE_LABELS = {"cli": "Command", "mcp": "MCP"}
_TONES: dict[AuditOutcome, text.Tone] = {
    AuditOutcome.RUNNING: "good",
    AuditOutcome.PROPOSED: "waiting",
    AuditOutcome.REFUSED: "waiting",
    AuditOutcome.INTERRUPTED: "waiting",
    AuditOutcome.FAILED: "failed",
}


@st.fragment(run_every=_POLL_SECONDS)
def audit_log_view() -> None:
    with layout.row():
        face = st.pills("Through", INTERFACES, format_func=_label, label_visibility="collapsed")
        troubles = st.toggle("Only troubles")
    with actions.showing_errors():
        rows = read_audit_log(session.workspace(), _ROWS, face=face, troubles=troubles)
        if not rows:
            text.empty("Nothing here", "Commands, tool calls and changes appear as they happen.")
            return
        headings = "".join(f"<th>{heading}</th>" for heading in _HEADINGS)
        st.html(f'<table class="plain"><tr>{headings}</tr>{"".join(map(_row_html, rows))}</table>')
        if len(rows) == _ROWS:
            text.note(f"These are the latest {_ROWS}.")


def _row_html(row: AuditRow) -> str:
    notes = filter(None, [row.details_in_words, row.error])
    tone = _TONES.get(row.outcome, "quiet")
    cells = (
        _no_wrap(f"{session.workspace().settings.local_time(row.at):%Y-%m-%d %H:%M:%S}"),
        _no_wrap(row.who.capitalize()),
        _no_wrap(_label(row.face)),
        escape(row.what) + "".join(f'<div class="note">{escape(note)}</div>' for note in notes),
        f'<span class="tag {tone}">{row.outcome.capitalize()}</span>',
        _no_wrap(row.time_in_words),
    )
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def _no_wrap(words: str) -> str:
    return f'<span style="white-space: nowrap">{escape(words)}</span>'


def _label(interface: str) -> str:
    return _INTERFACE_LABELS.get(interface, interface.capitalize())
