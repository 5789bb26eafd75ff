"""Times are shown and read on the owner's clock, whatever the machine's says."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect
from sqlmodel import select
from typer.testing import CliRunner

from inkreel.errors import NotFound
from models.queries.books import record_state
from models.queries.series import add_book
from models.tables import BookState, Run, RunKind, RunState
from models.tables.audit_log import AuditEntry
from models.workspace import Workspace
from operations.access.audit_log import recorded
from operations.books import books, history
from operations.data.backup.database_copies import back_up_database, list_backups
from tests.support.browser import app_alone, button, settle
from tests.support.market_kit import open_market
from tests.support.pages import words
from ui.cli.main import app as commands

ZONE = ZoneInfo("Pacific/Chatham")  # at no whole hour from the clock of any likely machine
NOON = datetime(2026, 1, 10, 12, tzinfo=UTC)
THERE = "2026-01-11 01:45"


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("INKREEL_HOME", str(tmp_path / "home"))
    workspace = Workspace()
    (workspace.folder() / ".env").write_text(f"INKREEL_TIME_ZONE={ZONE.key}\n", "utf-8")
    workspace = Workspace()
    with recorded(workspace, "owner", "cli", "import"), workspace.db.write() as session:
        book = add_book(session, "tale", title="Tale", language="en")
        record_state(session, book, "Imported")
    with workspace.db.write() as session:
        for row in [*session.exec(select(BookState)), *session.exec(select(AuditEntry))]:
            row.created_at = NOON
        session.add(Run(kind=RunKind.CHECKUP, state=RunState.PARKED, on_stack=True, resume_at=NOON))
    return workspace


@pytest.mark.parametrize(
    ("command", "shown"),
    [("book history tale", THERE), ("ledger", THERE), ("runs", "01:45 on Sunday")],
)
def test_commands_show_the_owners_time(workspace, command, shown):
    assert shown in CliRunner().invoke(commands, command).output


def test_backups_are_listed_in_the_owners_time(workspace):
    back_up_database(workspace)
    made_at = list_backups(workspace)[0].made_at.astimezone(ZONE)
    assert f"{made_at:%Y-%m-%d %H:%M}" in CliRunner().invoke(commands, "backup --list").output


@pytest.mark.parametrize("address", ["system?view=ledger", "book?book=tale&view=history"])
def test_pages_show_the_owners_time(workspace, visit, address):
    assert THERE in words(visit(workspace, address))


def test_a_typed_time_is_the_owners(workspace):
    with pytest.raises(NotFound, match=f"begins at {THERE}"):
        history.restore_book(workspace, "tale", history.parse_moment("2026-01-10"))
    books.update_book(workspace, "tale", title="Another")
    history.restore_book(workspace, "tale", history.parse_moment(THERE))
    assert history.book_history(workspace, "tale")[-1].change == f"Put back as on {THERE}:00"


def test_the_day_chart_counts_24_hours(tmp_path, tmp_path_factory, monkeypatch, page):
    with open_market(tmp_path, tmp_path_factory.getbasetemp(), monkeypatch) as market:
        market.server.now += timedelta(hours=5)
        market.watch("CEZ.PR")
        for price in range(1001, 1007):
            market.round(price)
        with app_alone(market.workspace.home) as address:
            page.goto(f"{address}/dashboard")
            settle(page)
            button(page, "Day").click()
            chart = page.get_by_test_id("stVegaLiteChart")
            expect(chart).to_contain_text(re.compile(r"\d\d:\d\d"))
            assert "15:30" in chart.text_content()
