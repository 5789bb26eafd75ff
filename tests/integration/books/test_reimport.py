"""An import changes only the book that it revises, and undoes nothing that the author did."""

from datetime import UTC, datetime

import pytest

from inkreel.manuscripts.corrections import correction_of
from models.queries.books import get_book
from models.workspace import Workspace
from operations.books import importing
from operations.books.books import list_books, update_book
from operations.books.chapters import list_chapters, move_chapter
from operations.books.history import restore_book
from operations.books.uploaded_files import UploadedFile, read_uploads
from operations.editions.epub import export_epub
from operations.workflows.lock import freeze_chapters
from tests.compat.tour import run
from tests.support.media import blotches
from tests.support.memory_kit import filler
from tests.support.story import MANUSCRIPT, write_story

BOOK = "low-tide"
THREE = ["The Ferry", "The Marsh", "The Well"]
FOURTH = "The inn stood empty, and nobody had swept its yard since the spring."


class Desk:
    def __init__(self, folder):
        self.folder, self.workspace = folder, Workspace(folder / "home")

    def bring(self, text=MANUSCRIPT, name="low tide.md", **options):
        manuscript = importing.read(write_story(self.folder, text, name), language="en")
        return importing.import_manuscript(self.workspace, manuscript, name=name, **options)

    def upload(self, texts, **options):
        uploads = [UploadedFile(name, text.encode()) for name, text in texts.items()]
        manuscript, name = read_uploads(uploads, language="en")
        return importing.import_manuscript(self.workspace, manuscript, name=name, **options)

    def correct(self, kind, index, text=MANUSCRIPT, **details):
        shown = self.bring(text, dry_run=True).manuscript
        return self.bring(text, corrections=[correction_of(shown, kind, index, **details)])

    def chapters(self, book=BOOK):
        return [(c.working.title, c.working.text) for c in list_chapters(self.workspace, book)]

    def titles(self):
        return [title for title, _ in self.chapters()]


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


def test_another_story_under_the_same_file_name_is_another_book(desk):
    first, second = desk.bring(filler(1), "draft.txt"), desk.bring(filler(2), "draft.txt")
    assert (first.book, second.book) == ("draft", "draft-2")
    assert desk.bring(filler(1) + "\n\nOne more line.", "draft.txt").book == "draft"
    assert desk.bring(filler(2) + "\n\nOne more line.", "draft_v2.txt").book == "draft-2"


def test_another_story_under_the_same_title_and_file_name_is_another_book(desk):
    desk.bring()
    assert desk.bring(f"---\ntitle: Low Tide\n---\n\n# The Ferry\n\n{filler(1)}").is_new


def test_common_turns_of_phrase_make_no_revision(desk):
    turns = ["out of the door", "at the end of", "one of the two", "as soon as she"]
    desk.bring(" ".join(f"{filler(n, 4)} {turn}" for n, turn in enumerate(turns)) + ".", "a.txt")
    assert desk.bring(f"Then {', and '.join(turns)} ran.", "a.txt").is_new


def test_unrelated_uploads_of_two_files_each_are_two_books(desk):
    desk.upload({"1.txt": filler(1), "2.txt": filler(2)})
    desk.upload({"1.txt": filler(3), "2.txt": filler(4)})
    assert desk.upload({"1.txt": filler(1), "2.txt": filler(2), "3.txt": filler(5)}).changes == [
        "unchanged",
        "unchanged",
        "new",
    ]
    assert [shelved.chapters for shelved in list_books(desk.workspace)] == [3, 2]


@pytest.mark.parametrize("is_locked", [True, False])
@pytest.mark.parametrize(
    ("text", "title"), [(f"# The Inn\n\n{FOURTH}", "The Inn"), (FOURTH, "Chapter 4")]
)
def test_a_file_with_one_new_chapter_adds_it(desk, text, title, is_locked):
    desk.bring(MANUSCRIPT.replace("# The Ferry", "# Chapter 1"))
    freeze_chapters(desk.workspace, BOOK, None if is_locked else [])
    before = desk.chapters()
    assert desk.bring(text, "ch4.md", book=BOOK).numbers == [4]
    assert desk.bring(text, "ch4.md", book=BOOK).changes == ["unchanged"]
    assert desk.chapters() == [*before, (title, FOURTH)]
    assert get_book(desk.workspace, BOOK).title == "Low Tide"


def test_a_file_with_one_revised_chapter_changes_only_that(desk):
    desk.bring()
    revised = "# The Marsh\n\nFog lay on the marsh all morning.\n\nAt dusk a lamp went out."
    imported = desk.bring(revised, "ch2.md", book=BOOK)
    assert (imported.numbers, imported.changes, imported.warnings) == ([2], ["changed"], [])
    assert desk.titles() == THREE


@pytest.mark.parametrize(("title", "numbers"), [("Interlude", [4]), ("Chapter 2", [3])])
def test_a_lone_namesake_is_a_rewrite_only_if_it_is_numbered(desk, title, numbers):
    headings = "Chapter 1", "Interlude", "Chapter 2"
    desk.bring("\n\n".join(f"## {h}\n\n{filler(n)}" for n, h in enumerate(headings)), book=BOOK)
    imported = desk.bring(f"## {title}\n\n{FOURTH}", "new.md", book=BOOK)
    assert imported.numbers == numbers and len(imported.warnings) == 1


def test_a_new_file_with_no_heading_takes_no_locked_chapters_place(desk):
    desk.upload({f"0{n}.txt": filler(n) for n in (1, 2, 3)}, book=BOOK)
    freeze_chapters(desk.workspace, BOOK, None)
    for changes in (["unchanged", "unchanged", "new"], ["unchanged"] * 3):
        assert desk.upload({f"0{n}.txt": filler(n) for n in (1, 2, 4)}).changes == changes
        assert desk.chapters() == [(f"Chapter {n}", filler(n)) for n in (1, 2, 3, 4)]


def test_a_chapter_leaves_only_with_a_revision_of_its_own_file(desk):
    desk.bring()
    desk.bring(f"# The Inn\n\n{FOURTH}", "ch4.md", book=BOOK)
    desk.bring(MANUSCRIPT[: MANUSCRIPT.index("# The Well")], "second draft.md")
    assert desk.titles() == ["The Ferry", "The Marsh", "The Inn"]


def test_the_previews_corrections_are_made_again_also_in_a_revision(desk):
    desk.correct("split", 0, paragraph_index=1, new_title="The Church")
    desk.correct("merge", 2, keep_title=False)
    desk.correct("drop", 2)
    desk.correct("rename", 0, new_title="Dawn")
    corrected = desk.chapters()
    assert desk.titles() == ["Dawn", "The Church"]

    again = desk.bring()
    assert (again.changes, again.repeated) == (["unchanged", "unchanged"], 4)
    assert desk.chapters() == corrected

    revised = MANUSCRIPT.replace("slept in the church", "woke in the church").replace(
        "# The Ferry", f"# The Inn\n\n{FOURTH}\n\n# The Ferry"
    )
    assert desk.bring(revised).changes == ["new", "unchanged", "changed"]
    assert desk.titles() == ["The Inn", "Dawn", "The Church"]

    desk.bring(forget_corrections=True)
    assert desk.titles() == THREE and desk.bring().repeated == 0


def test_a_title_given_in_the_preview_stays(desk):
    assert desk.bring(title="High Water").book == desk.bring().book == "high-water"
    assert get_book(desk.workspace, "high-water").title == "High Water"


def test_a_dropped_stub_comes_in_once_it_is_written(desk):
    desk.correct("drop", 2)
    desk.bring(f"{MANUSCRIPT}\n\n{filler(1)}")
    assert desk.titles() == THREE


def test_moves_and_removals_outlive_an_import_until_the_file_changes_them(desk):
    desk.bring()
    move_chapter(desk.workspace, BOOK, 1, to=3)
    move_chapter(desk.workspace, BOOK, 1, to=None)
    assert [part.what for part in desk.bring().manuscript.skipped][-1] == "Dropped: The Marsh"
    assert desk.titles() == ["The Well", "The Ferry"]
    desk.bring(MANUSCRIPT.replace("all morning", "all day"))
    assert sorted(desk.titles()) == THREE

    head, ferry, marsh, well = MANUSCRIPT.split("# ")
    desk.bring("# ".join([head, marsh, ferry, well]))
    assert desk.titles() == ["The Marsh", "The Ferry", "The Well"]


def test_a_chapter_that_went_with_put_back_returns_with_its_file(desk):
    desk.bring(MANUSCRIPT[: MANUSCRIPT.index("# The Well")])
    then = datetime.now(UTC)
    desk.bring()
    restore_book(desk.workspace, BOOK, then)
    desk.bring()
    assert desk.titles() == THREE


def test_a_removed_cover_stays_away_and_the_history_brings_it_back(desk, tmp_path):
    workspace = desk.workspace
    desk.bring()
    freeze_chapters(workspace, BOOK, None)
    update_book(workspace, BOOK, cover=blotches(tmp_path / "cover.png"))
    epub = importing.read(export_epub(workspace, BOOK, tmp_path / "tide.epub").file)
    importing.import_manuscript(workspace, epub, name="tide.epub", book="from-epub")
    cover, then = get_book(workspace, "from-epub").cover_key, datetime.now(UTC)

    update_book(workspace, "from-epub", remove_cover=True)
    importing.import_manuscript(workspace, epub, name="tide.epub", book="from-epub")
    assert cover and get_book(workspace, "from-epub").cover_key is None
    restore_book(workspace, "from-epub", then)
    assert get_book(workspace, "from-epub").cover_key == cover


def test_neither_make_nor_lock_takes_out_a_locked_chapter_unasked(desk, tmp_path, monkeypatch):
    monkeypatch.setenv("INKREEL_HOME", str(desk.workspace.home))
    monkeypatch.setenv("INKREEL_FRAME_SIZE", "128x72")
    monkeypatch.chdir(tmp_path)
    desk.bring()
    freeze_chapters(desk.workspace, BOOK, None)
    write_story(tmp_path, f"# The Inn\n\n{FOURTH}", "ch4.md")
    write_story(tmp_path, MANUSCRIPT[: MANUSCRIPT.index("# The Well")], "short.md")

    _, made = run(f"make ch4.md --book {BOOK} --chapter 4 --out video")
    run("import short.md --lock")
    assert made["video"].endswith("episode_4.mp4") and desk.titles() == [*THREE, "The Inn"]

    run("import short.md --take-out-locked")
    assert desk.titles() == ["The Ferry", "The Marsh"]


def test_a_new_chapter_in_front_is_said_to_shift_the_numbers(desk):
    story = f"# Chapter 1\n\n{filler(1)}\n\n# Chapter 2\n\n{filler(2)}"
    desk.bring(story, book=BOOK)
    again = desk.bring(f"# Introduction\n\n{FOURTH}\n\n{story}", book=BOOK)
    assert again.warnings == ["The numbers shift: chapter 1 becomes chapter 2."]
