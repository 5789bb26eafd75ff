import pytest

from operations.access.audit_log import read_audit_log, recorded
from tests.support.pages import click, drawn, words
from tests.support.studio_kit import Studio


@pytest.fixture
def workspace(tmp_path):
    (studio := Studio(tmp_path)).revise(lock=False)
    return studio.workspace


def rows(workspace):
    return [(row.what, row.outcome) for row in read_audit_log(workspace, face="app")][::-1]


def test_changed_files_and_refusals_leave_rows_and_closing_a_dialog_does_not(visit, workspace):
    app = visit(workspace, "system?view=prices")
    app.text_area[0].set_value("[prices")
    click(click(app, "Save"), "Close").text_area[0].set_value("[prices]\nmine = { input = 2 }")
    click(app, "Save")
    assert rows(workspace) == [("save own prices", "refused"), ("save own prices", "done")]


def test_typing_leaves_no_row_and_saving_leaves_one_without_the_text(visit, workspace):
    app = visit(workspace, "chapter?book=low-tide&chapter=2&view=edit")
    app.text_area[0].set_value("Private words.")
    click(click(drawn(app), "Discard"), "Cancel")
    assert rows(workspace) == []
    click(app, "Save as a new version")
    (row,) = read_audit_log(workspace)
    assert (row.who, row.what, row.outcome) == ("owner", "save chapter", "done")
    assert row.details == {"page": "chapter", "book": "low-tide", "chapter": 2}


def test_the_system_page_shows_new_rows_as_text(visit, workspace):
    app = visit(workspace, "system?view=ledger")
    assert "Nothing here" in words(app)
    with recorded(workspace, "vega", "schedule", "<b>round</b>", book="low-tide"):
        pass
    assert "book low-tide" in words(drawn(app)) and "<b>round</b>" in words(app)
    assert "<b>round" not in " ".join(html.value for html in app.html)
    app.toggle[0].set_value(True)
    assert "Nothing here" in words(drawn(app))
