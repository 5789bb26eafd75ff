"""Writers' habits in typing a book and in naming its files."""

import pytest

from inkreel.manuscripts.importer import read_manuscript
from inkreel.text.markup import plain
from tests.support.manuscript_kit import (
    BARN,
    JEZ,
    MILL,
    MLYN,
    ROAD,
    WEIR,
    chapters,
    left_out,
    para,
    read_files,
    read_text,
    write_docx,
)


@pytest.mark.parametrize("name", ["book.txt", "book.md"])
@pytest.mark.parametrize(
    "line", ["D*mn the bl*sted mill.", "D**n the bl**dy mill.", "It held 2*3*4 sacks."]
)
def test_asterisks_within_words_are_no_emphasis(tmp_path, name, line):
    book = read_text(tmp_path, f"{MILL}\n\n{line}", name)
    assert plain(chapters(book)[0][2]) == line


@pytest.mark.parametrize("line", ["It was un*believ*able.", "Both *Water Rat*s had sunk."])
def test_emphasis_may_still_begin_or_end_within_a_word(tmp_path, line):
    book = read_text(tmp_path, f"{MILL}\n\n{line}")
    assert chapters(book)[0][2] == line
    assert plain(line) == line.replace("*", "")


def test_ornaments_around_a_heading_are_not_its_title(tmp_path):
    book = read_text(tmp_path, f"=== Chapter 1 ===\n\n{MILL}\n\n~ Chapter 2 ~\n\n{WEIR}")
    assert chapters(book) == [("Chapter 1", MILL), ("Chapter 2", WEIR)]


def test_underlined_titles_head_chapters_and_an_underlined_thought_does_not(tmp_path):
    line = '<w:u w:val="single"/>'
    body = [para("Mlýn", look=line), para(MLYN), para("To ne.", look=line), para(JEZ)]
    path = write_docx(tmp_path / "book.docx", *body, para("Jez", look=line), para(JEZ))
    assert chapters(read_manuscript(path)) == [("Mlýn", MLYN, "*To ne.*", JEZ), ("Jez", JEZ)]


def test_the_file_name_tells_the_title_from_the_name_above_it(tmp_path):
    text = f"Žofie Jezová\n\nStarý mlýn\n\nKapitola 1\n\n{MLYN}\n\nKapitola 2\n\n{JEZ}"
    assert read_text(tmp_path, text, "stary_mlyn_v2.txt").title == "Starý mlýn"


def test_a_drop_cap_on_a_line_of_its_own_joins_its_word(tmp_path):
    text = f"Chapter 1\n\nT\n{MILL[1:]}\n\nChapter 2\n\nA\n\ncart stood there. {BARN}"
    assert chapters(read_text(tmp_path, text)) == [
        ("Chapter 1", MILL),
        ("Chapter 2", f"A cart stood there. {BARN}"),
    ]


def test_the_chapter_after_a_prologue_is_the_first(tmp_path):
    book = read_files(tmp_path, {"Prolog.txt": MLYN, "1.txt": JEZ, "postavy.txt": "Žofie: 12 let"})
    assert chapters(book) == [("Prolog", MLYN), ("Kapitola 1", JEZ)]
    assert "postavy.txt" in left_out(book)


def test_a_file_without_a_heading_takes_the_title_in_its_name(tmp_path):
    files = {"01 The Mill.txt": MILL, "02-draft.txt": WEIR, "Chapter 3 - The Road.txt": ROAD}
    book = read_files(tmp_path, files)
    assert chapters(book) == [
        ("The Mill", MILL),
        ("Chapter 2", WEIR),
        ("Chapter 3 - The Road", ROAD),
    ]


def test_the_files_in_a_chapters_folder_are_its_scenes(tmp_path):
    files = {"Chapter 1/a.txt": MILL, "Chapter 1/b.txt": WEIR, "Chapter 1/notes.txt": "Buy ink."}
    files |= {"Chapter 2/a.md": f"# Chapter 2: The Road\n\n{ROAD}", "Chapter 2/b.md": BARN}
    assert chapters(read_files(tmp_path, files)) == [
        ("Chapter 1", MILL, "* * *", WEIR),
        ("Chapter 2: The Road", ROAD, "* * *", BARN),
    ]


def test_a_hole_in_the_numbers_and_a_copy_of_a_file_are_pointed_out(tmp_path):
    book = read_files(tmp_path, {"1.txt": MILL, "2.txt": WEIR, "4.txt": ROAD, "4 (1).txt": ROAD})
    assert any("jump from 2.txt" in warning for warning in book.warnings)
    assert any("4 (1).txt" in warning and "both read" in warning for warning in book.warnings)


def test_files_numbered_in_tens_have_no_hole(tmp_path):
    book = read_files(tmp_path, {"10.txt": MILL, "20.txt": WEIR, "30.txt": ROAD})
    assert not any("jump" in warning for warning in book.warnings)
