import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy.exc import IntegrityError
from sqlmodel import SQLModel

from inkreel.errors import Conflict, InkreelError, InvalidInput, NotFound, ProviderError
from inkreel.providers.embeddings.minilm import MiniLmEmbedder
from models.queries.books import get_book
from models.workspace import Workspace
from operations.books import books, chapters, history, importing
from operations.editions.epub import export_epub
from operations.runs.queue import get_run
from operations.workflows.copy_book import duplicate_book
from operations.workflows.lock import lock_chapters
from tests.support.media import blotches
from tests.support.story import MANUSCRIPT, write_story
from tests.support.studio_kit import Studio, stored_studio

BOOK = "low-tide"


@pytest.fixture
def studio(tmp_path):
    studio = Studio(tmp_path / "home")
    studio.revise()
    return studio


def contents(studio, book=BOOK):
    listed = chapters.list_chapters(studio.workspace, book)
    return [(c.working.title, c.chapter.version, c.chapter.locked_version) for c in listed]


def import_text(studio, text, name="low tide.md", **options):
    manuscript = importing.read(write_story(studio.workspace.home, text, name))
    return importing.import_manuscript(studio.workspace, manuscript, name=name, **options)


def test_the_migrations_make_the_tables_that_the_models_describe(studio):
    def is_ours(name, kind, _):
        return kind != "table" or name in SQLModel.metadata.tables

    with studio.workspace.db.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_ours})
        assert compare_metadata(context, SQLModel.metadata) == []


def test_a_database_from_a_newer_version_is_refused_with_advice(studio):
    studio.workspace.db.engine.dispose()
    with closing(sqlite3.connect(studio.workspace.db.path)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InkreelError, match=r"newer Inkreel.*Upgrade"):
        books.list_books(Workspace(studio.workspace.home))


def test_a_version_never_changes_even_behind_the_gate(studio):
    with (
        pytest.raises(IntegrityError, match="never changes"),
        studio.workspace.db.write() as session,
    ):
        session.connection().exec_driver_sql("UPDATE chapter_version SET text = 'Other.'")


def test_a_revision_adds_versions_and_leaves_locks_alone(studio):
    revised = MANUSCRIPT.replace("all morning", "all day").replace(
        "# The Marsh", "# The Inn\n\nNobody came to the inn.\n\n# The Marsh"
    )
    assert import_text(studio, revised, dry_run=True).changes == [
        "unchanged",
        "new",
        "held",
        "unchanged",
    ]
    assert len(contents(studio)) == 3
    assert import_text(studio, revised, "second draft.md").book == BOOK
    assert contents(studio) == [
        ("The Ferry", 1, 1),
        ("The Inn", 1, None),
        ("The Marsh", 2, 1),
        ("The Well", 1, 1),
    ]


def test_a_locked_chapter_leaves_the_book_only_when_the_author_says_so(studio):
    shorter = MANUSCRIPT[: MANUSCRIPT.index("# The Well")]
    assert "is locked" in import_text(studio, shorter).warnings[0] and len(contents(studio)) == 3
    import_text(studio, shorter, may_drop_locked=True)
    assert len(contents(studio)) == 2
    import_text(studio, MANUSCRIPT)
    assert contents(studio)[2] == ("The Well", 1, 1)


def test_a_namesake_with_other_text_is_another_book(studio):
    other = "---\ntitle: Low Tide\n---\n\n# Sand\n\nQuite different words stand here."
    assert import_text(studio, other, "other.md").book == "low-tide-2"
    with pytest.raises(InvalidInput, match="cannot name a book"):
        import_text(studio, other, book="../up")


def test_an_edit_outlives_an_unchanged_manuscript_and_only_one_of_two_saves_wins(studio):
    seen = chapters.read_chapter(studio.workspace, BOOK, 1)

    def save(words):
        try:
            return chapters.save_chapter(
                Workspace(studio.workspace.home), seen, title="New", markdown=words
            )
        except Conflict:
            return None

    with ThreadPoolExecutor() as pool:
        (winner,) = filter(None, pool.map(save, ["One _way_.", "Another _way_."]))
    import_text(studio, MANUSCRIPT)
    assert chapters.read_chapter(studio.workspace, BOOK, 1).text == winner.text
    assert winner.text.endswith("*way*.") and contents(studio)[0] == ("New", 2, 1)


def test_a_book_is_put_back_as_it_was_and_that_can_be_undone(studio):
    workspace, first, then = studio.workspace, contents(studio), datetime.now(UTC)
    studio.revise(MANUSCRIPT.replace("dawn", "dusk"))
    chapters.insert_chapter(workspace, BOOK, title="Prologue", markdown="Before.", at=1)
    chapters.move_chapter(workspace, BOOK, 2, to=4)
    chapters.move_chapter(workspace, BOOK, 2, to=None)
    later, before_going_back = contents(studio), datetime.now(UTC)
    assert later == [("Prologue", 1, None), ("The Well", 1, 1), ("The Ferry", 2, 2)]
    history.restore_book(workspace, BOOK, then)
    assert contents(studio) == first
    history.restore_book(workspace, BOOK, before_going_back)
    assert contents(studio) == later
    with pytest.raises(NotFound, match="did not exist"):
        history.restore_book(workspace, BOOK, history.parse_moment("2001-01-31"))


def test_books_are_copied_shelved_archived_and_deleted(tmp_path, tmp_path_factory):
    studio = stored_studio(tmp_path, tmp_path_factory)
    workspace = studio.workspace
    copy = duplicate_book(workspace, BOOK)
    assert contents(studio, copy.slug) == contents(studio)
    books.update_book(workspace, BOOK, series="Tides")
    books.update_book(workspace, copy.slug, series="tides", position=1)
    assert [(s.book.slug, s.series.title) for s in books.list_books(workspace)] == [
        (copy.slug, "Tides"),
        (BOOK, "Tides"),
    ]
    folder = studio.state().folder
    assert "tides" in folder.parts and studio.state().status == "stored"
    books.update_book(workspace, copy.slug, archived=True)
    books.delete_book(workspace, BOOK)
    assert books.list_books(workspace) == [] and not folder.exists()
    assert len(contents(studio, copy.slug)) == 3


def test_a_lock_stands_when_embedding_fails_and_the_gap_is_filled_later(studio, monkeypatch):
    def down(self, texts, **_):
        raise ProviderError("No network.")

    def gaps():
        return [c.has_memory_gap for c in chapters.list_chapters(studio.workspace, BOOK)]

    with monkeypatch.context() as patch:
        patch.setattr(MiniLmEmbedder, "embed", down)
        run = get_run(studio.workspace, lock_chapters(studio.workspace, studio.runner, BOOK, None))
    assert run.state == "finished" and "inkreel embed" in run.warnings[0] and all(gaps())
    lock_chapters(studio.workspace, studio.runner, BOOK, None)
    assert not any(gaps())


def test_an_export_holds_the_locked_text_and_keeps_its_identifier(studio, tmp_path):
    import_text(studio, MANUSCRIPT.replace("dawn", "dusk") + "\n\n# Draft\n\nNot yet.")
    painted = export_epub(studio.workspace, BOOK, tmp_path / "a.epub")
    assert painted.chapters == 3 and len(painted.warnings) == 2
    again = importing.read(painted.file)
    assert again.chapters[0].text == chapters.read_chapter(studio.workspace, BOOK, 1, 1).text

    books.update_book(studio.workspace, BOOK, series="Tides", cover=blotches(tmp_path / "c.png"))
    own = export_epub(studio.workspace, BOOK, tmp_path / "b.epub")
    with zipfile.ZipFile(own.file) as epub:
        package = epub.read(next(n for n in epub.namelist() if n.endswith(".opf"))).decode()
    assert painted.identifier in package and "Tides" in package
    assert importing.read(own.file).cover != again.cover


def test_an_export_replaces_an_earlier_one_but_never_a_manuscript(studio, tmp_path):
    for _ in range(2):
        export_epub(studio.workspace, BOOK, tmp_path / "a.epub")
    with pytest.raises(Conflict, match="not one of Inkreel's exports"):
        export_epub(studio.workspace, BOOK, mine := write_story(tmp_path))
    assert mine.read_text("utf-8") == MANUSCRIPT


def test_a_files_name_does_not_rename_the_book(studio):
    untitled = MANUSCRIPT[MANUSCRIPT.index("# The Ferry") :]
    import_text(studio, untitled, "novel_v2.md", book=BOOK)
    assert get_book(studio.workspace, BOOK).title == "Low Tide"
