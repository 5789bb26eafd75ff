"""What is withdrawn, at the desk or on the server, stays out of sight and out of files."""

import sys
from datetime import timedelta

import pytest

from models import tables
from models.queries.publishing import published_in, text_of
from models.tables import publishing
from models.tables.columns import now
from models.tables.sync import SyncState
from operations.books.books import update_book
from operations.books.history import book_history, restore_book
from operations.data.backup.database_copies import back_up_database
from operations.data.backup.restore import restore
from operations.data.sync.round_trip import sync
from operations.publishing.releases import publish_chapters, withdraw_chapters
from operations.wiki.edits import hide_entry
from tests.integration.data.test_sync import Pair
from tests.support.media import blotches
from tests.support.transfer_kit import TEXTS, rows, texts

POSIX = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")


@pytest.fixture
def pair(tmp_path, openai):
    return Pair(tmp_path, openai)


def publish_another_book(pair, slug="other"):
    pair.desk.add_book(f"An {slug} story.", slug=slug)
    pair.desk.book = "tale"
    publish_chapters(pair.author, slug, None)
    return pair.out()


def is_shown(pair, text):
    with pair.server.db.read() as session:
        return text in [text_of(session, one) for one in published_in(session)]


def files_with(pair, word):
    paths = [*pair.server.home.rglob("*"), *pair.folder.rglob("*")]
    return [path.name for path in paths if path.is_file() and word in path.read_bytes()]


def test_a_withdrawal_on_the_server_holds_until_the_chapter_is_published_anew(pair):
    pair.publish(1, 2)
    withdraw_chapters(pair.server, "tale", [2])
    for slug in ("other", "odd"):
        done = publish_another_book(pair, slug)
        assert is_shown(pair, f"An {slug} story.") and not is_shown(pair, TEXTS[1])
    (conflict,) = done.conflicts
    assert "stays withdrawn" in conflict
    pair.publish(3)
    assert is_shown(pair, TEXTS[2]) and not is_shown(pair, TEXTS[1])

    withdraw_chapters(pair.author, "tale", [2])
    assert not pair.publish(2).conflicts and is_shown(pair, TEXTS[1])


def test_it_holds_on_a_server_that_has_noted_no_releases(pair):
    pair.publish(1, 2)
    withdraw_chapters(pair.server, "tale", [2])
    with pair.server.db.write() as session:
        session.get_one(SyncState, 1).releases = {}
    publish_another_book(pair)
    assert not is_shown(pair, TEXTS[1])


def test_a_schedule_dropped_on_the_server_stays_so_past_its_time(pair, monkeypatch):
    pair.publish(1)
    pair.desk.revise(1, "A later text.")
    pair.publish(1, 2, at=now() + timedelta(days=1))
    withdraw_chapters(pair.server, "tale", [1, 2], only_schedule=True)
    publish_another_book(pair)
    monkeypatch.setattr(publishing, "now", lambda: now() + timedelta(days=2))
    publish_another_book(pair, "odd")
    assert is_shown(pair, TEXTS[0]) and not is_shown(pair, TEXTS[1])


def test_an_archived_book_and_a_hidden_entry_stay_so(pair):
    pair.desk.claim(("Ilka", "eye colour", "green", 1))
    pair.publish(1)

    def public_entries():
        entries = rows(pair.server, tables.WikiEntry)
        return [e for e in entries if "green" in e.text and not (e.is_private or e.retired_at)]

    hide_entry(pair.server, public_entries()[0].id)
    update_book(pair.server, "tale", archived=True)
    for slug in ("other", "odd"):
        publish_another_book(pair, slug)
        assert not is_shown(pair, TEXTS[0]) and not public_entries()


@pytest.mark.parametrize("withdrawn", [[2], [3], [1, 2, 3]])
def test_withdrawn_text_is_in_no_file_of_the_server(pair, withdrawn):
    pair.desk.claim(("Ilka", "eye colour", "brown", 2))
    pair.publish(1, 2, 3)
    daily = back_up_database(pair.server)
    made_at = daily.stat().st_mtime_ns
    words = {1: [b"heron"], 2: [b"miller", b"were brown"], 3: [b"lantern"]}
    gone = [word for number in withdrawn for word in words[number]]
    assert all(daily.name in files_with(pair, word) for word in gone)

    withdraw_chapters(pair.author, "tale", withdrawn)
    pair.out()
    assert [files_with(pair, word) for word in gone] == [[] for _ in gone]
    assert daily.stat().st_mtime_ns == made_at

    left = {number: TEXTS[number - 1] for number in (1, 2, 3) if number not in withdrawn}
    restore(pair.server, daily)
    assert pair.shown() == left
    sync(pair.server, pair.folder)
    assert pair.shown() == left
    pair.publish(1, 2, 3)
    assert list(pair.shown().values()) == list(TEXTS)


def test_a_replaced_version_leaves_the_servers_history(pair):
    pair.publish(1)
    pair.desk.revise(1, "Mended.")
    pair.publish(1)
    assert not files_with(pair, b"heron")
    restore_book(pair.server, "tale", book_history(pair.server, "tale")[0].created_at)
    assert texts(pair.server) == ["Mended."]


def modes_in(folder):
    return {path.stat().st_mode & 0o777 for path in [folder, *folder.rglob("*")]}


@POSIX
@pytest.mark.parametrize(
    ("before", "after"), [(None, {0o700, 0o600}), (0o755, {0o700, 0o600}), (0o2775, {0o770, 0o660})]
)
def test_the_folder_is_closed_to_other_accounts(pair, tmp_path, before, after):
    if before:
        pair.folder.mkdir()
        pair.folder.chmod(before)
    blotches(tmp_path / "cover.png")
    update_book(pair.author, "tale", cover=tmp_path / "cover.png")
    pair.publish(1)
    pair.visit(1, 1)
    pair.back()
    assert modes_in(pair.folder) == after


@POSIX
def test_a_folder_with_other_things_keeps_its_own_rights(pair):
    pair.folder.mkdir()
    pair.folder.chmod(0o755)
    (pair.folder / "notes.txt").touch()
    pair.publish(1)
    assert pair.folder.stat().st_mode & 0o777 == 0o755
    assert (pair.folder / "published.json").stat().st_mode & 0o777 == 0o600
