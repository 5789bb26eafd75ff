"""API keys and sign-ins in backups, and the keys of concepts when a daily copy is restored."""

import shutil
from zipfile import ZipFile

import pytest

from inkreel import files
from models.queries.books import get_book
from models.queries.series import add_book
from models.secrets import seal_arc_concept, seal_book_concept, seal_series_concept
from models.tables import Series
from models.workspace import Workspace
from operations.books.books import delete_book, series_of
from operations.data.backup.create import back_up
from operations.data.backup.database_copies import back_up_database
from operations.data.backup.restore import restore
from operations.writing.concepts import unseal
from tests.support.canon_kit import Canon
from tests.support.stack import Stack

SETTINGS = """
INKREEL_LANGUAGES=cs,en
export gemini_api_key = 'marmot-gemini'
# OPENAI_API_KEY=marmot-retired
AWS_SECRET_ACCESS_KEY="marmot
on two lines"
INKREEL_PASSWORD_HASH=marmot-hash
INKREEL_STORE=ftp://jo:marmot@nas/inkreel
ACESTEP_API_KEY=marmot-music
INKREEL_ACE_STEP_COMMAND=serve --key marmot-music
marmot-pasted-alone
"""


@pytest.fixture
def workspace(tmp_path):
    return Canon(tmp_path / "home").add_book("The tide came in.").workspace


def give_keys(workspace, encoding="utf-8"):
    (workspace.home / ".env").write_text(SETTINGS, encoding)
    for name in ("youtube/main.json", ".env.bak", "client_secret_1.json"):
        files.write_text(workspace.home / name, "marmot")


def unzipped(path):
    with ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist())).replace(b"\0", b"")


def test_a_key_in_the_query_of_an_address_is_left_out(workspace):
    (workspace.home / ".env").write_text("OPENAI_BASE_URL=http://nas/v1?key=marmot\n", "utf-8")
    assert b"marmot" not in unzipped(back_up(workspace).path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_backup_holds_no_key_and_its_restore_says_what_to_enter(workspace, tmp_path, encoding):
    give_keys(workspace, encoding)
    made = back_up(workspace, tmp_path / "saved.zip")
    assert b"marmot" not in unzipped(made.path)

    said = " ".join(restore(Workspace(tmp_path / "new"), made.path).warnings)
    for remedy in ("GEMINI_API_KEY", "inkreel password", "sign-in --channel main", "INKREEL_STORE"):
        assert remedy in said
    assert Workspace(tmp_path / "new").settings.languages == "cs,en"


def test_keys_travel_when_asked(workspace, tmp_path):
    give_keys(workspace)
    made = back_up(workspace, tmp_path / "saved.zip", with_keys=True)
    assert restore(Workspace(new := tmp_path / "new"), made.path).warnings == []
    assert (new / ".env").read_text("utf-8") == SETTINGS and (new / "youtube/main.json").exists()


@pytest.mark.parametrize("asked", [{}, {"with_keys": True}])
def test_a_restore_keeps_the_keys_that_the_machine_has(workspace, tmp_path, asked):
    give_keys(workspace)
    archive = back_up(workspace, tmp_path / "saved.zip", **asked).path
    newer = SETTINGS.replace("marmot-gemini", "newer").replace("cs,en", "de")
    files.write_text(workspace.home / ".env", newer)
    files.write_text(sign_in := workspace.home / "youtube/main.json", "newer")

    assert restore(workspace, archive).warnings == []
    settings = Workspace(workspace.home).settings
    assert (settings.gemini_api_key.get_secret_value(), settings.languages) == ("newer", "cs,en")
    assert sign_in.read_text("utf-8") == "newer"


def test_keys_outlast_a_restore_that_was_cut_off(workspace, tmp_path):
    give_keys(workspace)
    archive = back_up(workspace, tmp_path / "saved.zip").path
    (workspace.home / ".env").rename(workspace.folder("before-restore-1") / ".env")
    files.write_text(workspace.home / ".restore-unfinished", "before-restore-1")
    assert restore(workspace, archive).warnings == []
    assert Workspace(workspace.home).settings.gemini_api_key


def seal_new_concepts(workspace):
    tale = series_of(workspace, "tale")
    seal_series_concept(workspace, tale, "Of the series.")
    seal_arc_concept(workspace, tale, 1, 3, "Of the arc.")
    seal_book_concept(workspace, tale, get_book(workspace, "tale"), "Of the book.")
    with workspace.db.write() as session:
        book = add_book(session, "later", title="Later", language="en", series="Saga")
        saga = session.get_one(Series, book.series_id)
    seal_book_concept(workspace, saga, book, "Of a newer book.")
    return {
        (tale.slug, "series"): "Of the series.",
        (tale.slug, "1-3"): "Of the arc.",
        (tale.slug, "tale"): "Of the book.",
        ("saga", "later"): "Of a newer book.",
    }


@pytest.mark.parametrize("is_ruined", [False, True])
def test_concepts_sealed_since_a_daily_copy_still_open(workspace, is_ruined):
    daily = back_up_database(workspace)
    daily = daily.rename(daily.with_name("daily-2020-01-01.sqlite3"))
    concepts = seal_new_concepts(workspace)
    if is_ruined:
        back_up_database(workspace)
        workspace.db.engine.dispose()
        (workspace.home / "db.sqlite3").write_bytes(b"ruined" * 1000)
    restored = restore(workspace, daily)
    shutil.rmtree(restored.earlier)
    assert {name: unseal(workspace, *name) for name in concepts} == concepts
    assert "book later is newer" in " ".join(restored.warnings)


def test_a_concept_that_took_the_place_of_a_deleted_one_still_opens(tmp_path):
    desk = Canon(tmp_path / "home").add_book("The first.")
    workspace = desk.workspace
    seal_book_concept(workspace, series_of(workspace, "tale"), get_book(workspace, "tale"), "Old.")
    daily = back_up_database(workspace)
    delete_book(workspace, "tale")
    desk.add_book("The second.")
    seal_book_concept(workspace, series_of(workspace, "tale"), get_book(workspace, "tale"), "New.")
    restore(workspace, daily)
    assert unseal(workspace, series_of(workspace, "tale").slug, "tale") == "New."


def test_the_folder_with_the_only_keys_is_to_be_kept(workspace):
    daily = back_up_database(workspace)
    seal_new_concepts(workspace)
    workspace.db.engine.dispose()
    (workspace.home / "db.sqlite3").write_bytes(b"ruined" * 1000)
    said = Stack(workspace.home).run("restore", daily.name).stdout
    assert "Keep that" in said and "Delete" not in said
