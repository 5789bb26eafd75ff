"""`inkreel sync`: an author's workspace and a server, through one folder."""

import json
import shutil
import subprocess
import sys
from datetime import timedelta

import pytest
from sqlmodel import select

from inkreel.errors import InvalidInput
from models import tables
from models.queries.publishing import published_in, text_of
from models.tables import publishing
from models.tables.columns import now
from models.tables.sync import SyncSide
from operations.books.books import delete_book, update_book
from operations.books.chapters import insert_chapter, move_chapter, read_chapter, save_chapter
from operations.data.json_export.documents import VERSION
from operations.data.sync.round_trip import sync
from operations.episodes.status import standing_of
from operations.memory.search import search
from operations.publishing.releases import publish_chapters, withdraw_chapters
from operations.wiki.edits import add_note, hide_entry
from tests.support.media import blotches
from tests.support.story import CHAPTERS
from tests.support.studio_kit import stored_studio
from tests.support.transfer_kit import TEXTS, blank, desk, edited, every_row, rows, texts


class Pair:
    def __init__(self, folder, service):
        self.desk = desk(folder / "author", service).add_book(*TEXTS)
        self.author, self.server = self.desk.workspace, blank(folder / "server", service)
        self.folder = folder / "shared"

    def publish(self, *numbers, at=None):
        publish_chapters(self.author, "tale", numbers, at)
        return self.out()

    def out(self):
        assert not sync(self.author, self.folder).conflicts
        return sync(self.server, self.folder)

    def back(self):
        sync(self.server, self.folder)
        return sync(self.author, self.folder)

    def shown(self):
        with self.server.db.read() as session:
            return {p.number: text_of(session, p) for p in published_in(session)}

    def found(self, words):
        return [hit.chapter for hit in search(self.server, [words], limit=1).hits[0]]

    def files(self):
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}

    def sent(self):
        return (self.folder / "published.json").read_text("utf-8")

    def visit(self, number, reads, question="Who is Ilka?"):
        with self.server.db.write() as session:
            seen = next(p for p in published_in(session) if p.number == number)
            key = {"chapter_id": seen.chapter.id, "day": now().date()}
            count = session.exec(select(tables.ReadCount).filter_by(**key)).first()
            session.add(count := count or tables.ReadCount(**key))
            count.reads += reads
            asked = {"series_id": seen.book.series_id, "text": question, "is_answered": False}
            session.add(tables.VisitorQuestion(**asked))


@pytest.fixture
def pair(tmp_path, openai):
    return Pair(tmp_path, openai)


def test_both_ways_and_a_second_sync_changes_nothing(pair, tmp_path):
    blotches(tmp_path / "cover.png")
    cover = update_book(pair.author, "tale", cover=tmp_path / "cover.png").cover_key
    pair.desk.claim(("Ilka", "eye colour", "green", 1))
    assert pair.publish(1, 3).received
    assert pair.shown() == {1: TEXTS[0], 3: TEXTS[2]}
    assert read_chapter(pair.server, "tale", 3).text == TEXTS[2]
    assert (pair.server.media / "assets/originals" / cover).is_file()
    assert not rows(pair.server, tables.Charge)
    assert (pair.found("lantern orchard"), pair.found("miller")) == ([3], [])
    assert any("green" in entry.text for entry in rows(pair.server, tables.WikiEntry))
    pair.visit(3, 2)
    assert (done := pair.back()).questions == 1 and done.reads == 2
    pair.visit(3, 1)
    assert pair.back().reads == 1
    assert [(r.chapter_id, r.reads) for r in rows(pair.author, tables.ReadCount)] == [(3, 3)]

    before = every_row(pair.author), every_row(pair.server), pair.files()
    for workspace in (pair.server, pair.author, pair.server):
        done = sync(workspace, pair.folder)
        assert not (done.sent or done.received or done.questions or done.reads or done.conflicts)
    assert (every_row(pair.author), every_row(pair.server), pair.files()) == before


def test_nothing_unpublished_or_private_is_sent(pair):
    pair.desk.claim(("Ilka", "eye colour", "green", 1), ("Ilka", "eye colour", "brown", 2))
    pair.desk.add_book("Another marmot.", slug="unseen")
    pair.desk.book = "tale"
    add_note(pair.author, "tale", "Ending", "The marmot did it.")
    add_note(pair.author, "tale", "Later", "A marmot waits.", book="tale", chapter=2)
    add_note(pair.author, "tale", "Weir", "It is of stone.", book="tale", chapter=1)
    publish_chapters(pair.author, "tale", [1, 3])
    pair.desk.revise(1, "Ilka met a marmot.")
    pair.out()
    assert not any(word in pair.sent() for word in ("marmot", "miller", "brown", "Later", "unseen"))
    note = next(e for e in rows(pair.author, tables.WikiEntry) if "stone" in e.text)
    assert note.text in [entry.text for entry in rows(pair.server, tables.WikiEntry)]
    hide_entry(pair.author, note.id)
    pair.out()
    assert "Weir" not in [page.title for page in rows(pair.server, tables.WikiPage)]


def test_the_clock_alone_carries_out_a_schedule(pair, monkeypatch):
    pair.publish(1, at=now() + timedelta(days=1))
    assert (pair.shown(), pair.found("heron")) == ({}, [])
    monkeypatch.setattr(publishing, "now", lambda: now() + timedelta(days=2))
    assert pair.shown() == {1: TEXTS[0]}
    assert not sync(pair.server, pair.folder).conflicts
    assert pair.found("heron") == [1]


def test_moves_withdrawals_and_deletions_follow(pair):
    pair.publish(1, 3)
    pair.visit(3, 5)
    move_chapter(pair.author, "tale", 3, to=1)
    insert_chapter(pair.author, "tale", title="Draft", markdown="Unsent.", at=1)
    assert not pair.out().conflicts
    assert pair.shown() == {2: TEXTS[2], 3: TEXTS[0]}
    pair.back()
    assert [(r.chapter_id, r.reads) for r in rows(pair.author, tables.ReadCount)] == [(3, 5)]
    withdraw_chapters(pair.author, "tale", [3])
    pair.out()
    assert (pair.shown(), pair.found("heron")) == ({2: TEXTS[2]}, [])
    assert "heron" not in pair.sent()
    pair.publish(3, 4)
    assert pair.shown() == {2: TEXTS[2], 3: TEXTS[0], 4: TEXTS[1]}

    withdraw_chapters(pair.author, "tale", None)
    sync(pair.author, pair.folder)
    pair.visit(2, 1, "Asked at the last moment?")
    sync(pair.server, pair.folder)
    assert not rows(pair.server, tables.Series)
    assert pair.back().questions == 1
    pair.publish(2)
    delete_book(pair.author, "tale")
    pair.desk.add_book("A new tale.")
    pair.publish(1)
    assert (pair.shown(), texts(pair.server)) == ({1: "A new tale."}, ["A new tale."])


def test_an_edit_on_the_server_is_a_conflict_that_loses_no_words(pair):
    pair.publish(1)
    save_chapter(pair.server, read_chapter(pair.server, "tale", 1), title="T", markdown="Server's.")
    assert sync(pair.server, pair.folder).conflicts
    sync(pair.author, pair.folder)
    assert texts(pair.author) == list(TEXTS)
    pair.desk.revise(1, "Author's.")
    assert pair.publish(1).conflicts
    assert pair.shown() == {1: "Author's."}
    assert not pair.out().conflicts
    delete_book(pair.author, "tale")
    assert "not deleted" in pair.out().conflicts[0]
    assert pair.shown() == {}
    assert "Server's." in [version.text for version in rows(pair.server, tables.ChapterVersion)]


def test_half_copied_missing_and_older_files_change_nothing(pair):
    pair.publish(1, 2)
    file, older = pair.folder / "published.json", pair.sent()
    withdraw_chapters(pair.author, "tale", [2])
    pair.out()
    before, whole = every_row(pair.server), pair.sent()
    for content, cause in (
        (whole[: len(whole) // 2], "half copied"),
        (whole.replace("heron", "crane"), "damaged"),
        (older, "older"),
        (None, "has no published.json"),
    ):
        file.write_text(content, "utf-8") if content else file.unlink()
        assert cause in sync(pair.server, pair.folder).warnings[0]
        assert every_row(pair.server) == before
        assert sync(pair.author, pair.folder).sent and "miller" not in pair.sent()
    pair.visit(1, 1)
    sync(pair.server, pair.folder)
    (visits,) = (pair.folder / "visitors").iterdir()
    visits.write_bytes(visits.read_bytes()[:90])
    assert "half copied" in sync(pair.author, pair.folder).warnings[0]
    assert pair.back().questions == 1
    edited(file, lambda document: document.update(version=VERSION + 1))
    for workspace in (pair.author, pair.server):
        with pytest.raises(InvalidInput, match="newer Inkreel"):
            sync(workspace, pair.folder)


def test_a_copy_of_the_author_neither_overwrites_nor_is_overwritten_unasked(pair, openai, tmp_path):
    publish_chapters(pair.author, "tale", [1, 2])
    pair.author.db.engine.dispose()
    early = blank(shutil.copytree(pair.author.home, tmp_path / "early"), openai)
    sync(pair.author, pair.folder)
    pair.author.db.engine.dispose()
    pair.server = blank(shutil.copytree(pair.author.home, tmp_path / "late"), openai)
    withdraw_chapters(pair.author, "tale", [2])
    sync(pair.author, pair.folder)
    for copy in (early, pair.server):
        before = every_row(copy), pair.files()
        assert "--as server" in sync(copy, pair.folder).conflicts[0]
        assert (every_row(copy), pair.files()) == before
    sync(pair.server, pair.folder, side=SyncSide.SERVER)
    assert (pair.shown(), texts(pair.server)) == ({1: TEXTS[0]}, list(TEXTS))
    assert sync(pair.server, pair.folder).side is SyncSide.SERVER


def test_another_book_of_the_same_name_on_the_server_is_left_be(pair, openai):
    desk(pair.server.home, openai).add_book("The server's own.")
    pair.server = blank(pair.server.home, openai, LOCAL_STUDIO=False)
    assert "another book called tale" in pair.publish(1).conflicts[0]
    assert texts(pair.server) == ["The server's own."]
    delete_book(pair.server, "tale")
    assert not pair.out().conflicts and pair.shown() == {1: TEXTS[0]}


def test_an_episode_goes_only_with_its_published_text(tmp_path, tmp_path_factory, openai):
    author = stored_studio(tmp_path, tmp_path_factory).workspace
    folder, server = tmp_path / "shared", blank(tmp_path / "server", openai)

    def out():
        sync(author, folder)
        assert not sync(server, folder).conflicts
        return (folder / "published.json").read_text("utf-8")

    publish_chapters(author, "low-tide", [2])
    assert "harbour" not in out() and json.loads(out())["pictures"] == []
    publish_chapters(author, "low-tide", [1])
    out()
    standing = standing_of(server, "low-tide", 1)
    assert standing.media_absent and len(standing.scenes) == len(CHAPTERS["The Ferry"])
    before = every_row(server)
    out()
    assert every_row(server) == before
    withdraw_chapters(author, "low-tide", [1])
    out()
    assert not (rows(server, tables.Scene) or rows(server, tables.Picture))


def test_the_commands_sync_without_prefect_and_search_by_meaning(pair, monkeypatch):
    def run(workspace, *arguments):
        monkeypatch.setenv("INKREEL_HOME", str(workspace.home))
        code = "import sys; sys.modules['prefect'] = None; from ui.cli.main import main; main()"
        command = [sys.executable, "-c", code, *map(str, arguments), "--json"]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    publish_chapters(pair.author, "tale", None)
    sync(pair.author, pair.folder)
    done = run(pair.server, "sync", pair.folder)
    assert (done["side"], done["warnings"]) == ("server", [])
    best = run(pair.server, "search", "a lamp among fruit trees")[0]
    assert best["chapter"] == 3 and best["distance"] is not None


def test_a_mistyped_folder_is_not_made(pair, tmp_path):
    pair.publish(1)
    for side in (pair.author, pair.server):
        with pytest.raises(InvalidInput, match="no folder"):
            sync(side, tmp_path / "shraed")
    assert not (tmp_path / "shraed").exists()
