from datetime import UTC, date, datetime

from inkreel.settings import Settings
from models.queries.series import add_book
from models.tables import Chapter, ChapterVersion, Charge
from models.workspace import Workspace
from operations.workflows import statistics
from operations.workflows.copy_book import duplicate_book
from operations.workflows.statistics import Day, daily_statistics
from tests.support.studio_kit import stored_studio


def test_words_and_spending_fall_on_the_owners_days(tmp_path, monkeypatch):
    workspace = Workspace(tmp_path, Settings(time_zone="Europe/Prague"))
    monkeypatch.setattr(statistics, "now", lambda: datetime(2026, 3, 10, 12, tzinfo=UTC))
    long_ago = datetime(2026, 1, 1, tzinfo=UTC)
    evening, past_midnight = (datetime(2026, 3, 9, hour, 30, tzinfo=UTC) for hour in (22, 23))
    versions = [
        ("import", 900, long_ago),
        ("edit", 950, evening),
        ("edit", 700, evening),
        ("rewrite", 1200, past_midnight),
        ("import", 5000, past_midnight),
    ]
    with workspace.db.write() as session:
        book = add_book(session, "tale", title="Tale", language="en")
        session.add(chapter := Chapter(book_id=book.id, number=1, version=len(versions)))
        session.flush()
        for number, (origin, words, at) in enumerate(versions, 1):
            made = {"number": number, "origin": origin, "words": words, "created_at": at}
            session.add(ChapterVersion(chapter_id=chapter.id, title="One", text="", **made))
        for cost, at in ((9, long_ago), (0.5, evening), (2, past_midnight), (None, past_midnight)):
            session.add(Charge(step="write", provider="p", model="m", cost=cost, created_at=at))
    duplicate_book(workspace, "tale")
    assert daily_statistics(workspace, 3) == [
        Day(date(2026, 3, 8)),
        Day(date(2026, 3, 9), own_words=50, cost=0.5),
        Day(date(2026, 3, 10), arthurs_words=1200, cost=2, unpriced_calls=1),
    ]


def test_a_stored_episode_is_counted(tmp_path, tmp_path_factory):
    studio = stored_studio(tmp_path, tmp_path_factory)
    assert sum(day.episodes for day in daily_statistics(studio.workspace, 2)) == 1
