"""The headings and numbering that serial writers use, and lines that only look like them."""

import pytest

from inkreel.manuscripts.importer import read_manuscript
from tests.support.manuscript_kit import (
    BARN,
    MILL,
    ROAD,
    WEIR,
    chapters,
    left_out,
    paragraphs,
    read_files,
    read_text,
    spaced,
    titles,
    write_source_epub,
)

M, W, R = (f"<p>{text}</p>" for text in (MILL, WEIR, ROAD))
TWO = [("Chapter 1", MILL), ("Chapter 2", WEIR)]


def test_bare_numbers_count_past_a_thousand_and_years_are_no_chapters(tmp_path):
    book = read_text(tmp_path, spaced(*(f"{n}\n\n{MILL}" for n in range(990, 1010))))
    assert titles(book) == [str(n) for n in range(990, 1010)]
    assert (
        len(read_text(tmp_path, spaced(MILL, "1875", MILL, "1876", WEIR, "1877", ROAD)).chapters)
        == 1
    )


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("# Chapter 1: The Mill\n\n**Chapter 1 - The Mill**", "Chapter 1: The Mill"),
        ("# Chapter 1: The Mill\n\nChapter One\n\nTHE MILL", "Chapter 1: The Mill"),
        ("# The Mill\n\nChapter 1: The Mill", "Chapter 1: The Mill"),
        ("# The Mill\n\n## The Mill", "The Mill"),
        ("Chapter 1\n\nChapter 1", "Chapter 1"),
    ],
)
def test_a_title_repeated_under_its_heading_is_read_once(tmp_path, typed, title):
    book = read_text(tmp_path, spaced(typed, MILL, "# Chapter 2", WEIR))
    assert chapters(book) == [(title, MILL), TWO[1]]
    assert "Repeated titles" in left_out(book)


def test_a_first_sentence_may_echo_the_title(tmp_path):
    book = read_text(tmp_path, spaced("# The Mill", "The mill.", MILL, "# Weir", WEIR))
    assert chapters(book)[0] == ("The Mill", "The mill.", MILL)


def test_a_title_may_begin_with_i(tmp_path):
    book = read_text(tmp_path, spaced("I", "I AM BORN", MILL, "II", "I OBSERVE", WEIR))
    assert titles(book) == ["I. I AM BORN", "II. I OBSERVE"]


@pytest.mark.parametrize(
    "heading",
    [
        *["Bonus Chapter: The Road", "Side Story 2 - The Road", "Extra 1", "Bonus: The Road"],
        *["FINALE.", "Interlude (Odile)", "Chapter 1.5", "Bonusová kapitola", "Vedlejší příběh 1"],
    ],
)
def test_a_chapter_outside_the_numbering_is_found(tmp_path, heading):
    book = read_text(tmp_path, spaced("Chapter 1", MILL, heading, ROAD, "Chapter 2", WEIR))
    assert (chapters(book), book.warnings) == ([TWO[0], (heading, ROAD), TWO[1]], ())


@pytest.mark.parametrize(
    "lines",
    [
        ["Bonus: +5 Strength"],
        ["Class: Miller", "Special: Night Vision"],
        ["PHASE 2"],
        ["The door said:", "CHAPTER 11"],
        ["The poster read:", "TONIGHT", "GRAND FINALE"],
    ],
)
def test_a_line_of_a_game_or_a_sign_starts_no_chapter(tmp_path, lines):
    book = read_text(tmp_path, spaced("Chapter 1", MILL, *lines, ROAD, "Chapter 2", WEIR))
    assert (titles(book), paragraphs(book)) == (["Chapter 1", "Chapter 2"], [MILL, *lines, ROAD])


@pytest.mark.parametrize(
    ("sign", "gap"),
    [
        (["She read:", "RIVER BOARD", "-----", "NO FISHING"], ""),
        (["A notice hung on the gate.", "NO FISHING"], ""),
        (["She stopped.", "    NO FISHING"], ""),
        (["She stopped.", "NO FISHING"], "\n\n"),
    ],
)
def test_a_sign_in_capitals_is_no_title_among_titles_in_capitals(tmp_path, sign, gap):
    book = read_text(tmp_path, spaced("THE MILL", MILL, *sign, ROAD, f"{gap}THE WEIR", WEIR))
    assert titles(book) == ["THE MILL", "THE WEIR"]
    assert "NO FISHING" in paragraphs(book)


@pytest.mark.parametrize(
    "parts", ["Arc 1: Rye|Arc 2: Oats", "Phase the First|Phase the Second", "Sezóna 1|Sezóna 2"]
)
def test_arcs_and_phases_are_parts(tmp_path, parts):
    one, two = parts.split("|")
    assert chapters(read_text(tmp_path, spaced(one, *TWO[0], two, *TWO[1]))) == TWO


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("𝐂𝐡𝐚𝐩𝐭𝐞𝐫 𝟐", "Chapter 2"),
        ("✦ Ｃｈａｐｔｅｒ Ｔｗｏ ✦", "Chapter Two"),
        ("ᴄʜᴀᴘᴛᴇʀ ᴛᴡᴏ", "chapter two"),
        ("C H A P T E R   T W O", "CHAPTER TWO"),
        ("🌙 Chapter 2 🌙", "Chapter 2"),
        ("【Chapter 2】", "Chapter 2"),
        ("C H A P T E R 2", "CHAPTER 2"),
        ("E P I L O G", "EPILOG"),
        ("\xa0Chapter\xa02", "Chapter 2"),
        ("#\xa0Weir", "Weir"),
        ("\xa0# Weir", "Weir"),
    ],
)
def test_a_heading_in_styled_or_spaced_letters_is_read_plainly(tmp_path, typed, title):
    book = read_text(tmp_path, spaced("# Chapter 1", MILL, typed, WEIR))
    assert chapters(book) == [TWO[0], (title, WEIR)]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("Chapter 41.txt|Chapter 42.txt", "Chapter 41|Chapter 42"),
        ("tide_099.txt|tide_100.txt", "Chapter 99|Chapter 100"),
        ("41 Mill.txt|42 Weir.txt", "41. Mill|42. Weir"),
        ("1.txt|1.5.txt|2.txt", "Chapter 1|Chapter 1.5|Chapter 2"),
        ("1 Mill.txt|1.5 Weir.txt|2 Road.txt", "Mill|Weir|Road"),
        ("Kapitola 1.txt|Kapitola 1,5.txt|Kapitola 2.txt", "Chapter 1|Chapter 1.5|Chapter 2"),
        ("2024-01-05 Mill.md|2024-01-12 Weir.md", "Mill|Weir"),
        ("The Mill.md|Bonus Chapter.md|Afterword.md", "The Mill|Bonus Chapter|Afterword"),
        ("10.txt|20.txt", "Chapter 1|Chapter 2"),
        ("Introduction.txt|1.txt|Afterword.txt", "Introduction|Chapter 1|Afterword"),
    ],
)
def test_a_folder_keeps_the_authors_numbers(tmp_path, names, expected):
    texts = [MILL, WEIR, ROAD]
    book = read_files(tmp_path, dict(zip(names.split("|"), texts, strict=False)))
    assert chapters(book) == list(zip(expected.split("|"), texts, strict=False))
    assert not book.warnings


def test_a_header_names_its_chapter_or_else_the_whole_book(tmp_path):
    files = {
        "1.md": f"---\ntitle: 'Odile''s Mill' # for now\n---\n\n1875\n\n{MILL}",
        "2.md": f"---\ntitle: Weir: A Flood\n---\n\n## Morning\n\n{WEIR}",
    }
    assert chapters(read_files(tmp_path, files)) == [
        ("Odile's Mill", "1875", MILL),
        ("Weir: A Flood", "**Morning**", WEIR),
    ]
    files = {
        f"{n}.md": f"---\ntitle: High Water\n---\n{text}" for n, text in [(1, MILL), (2, WEIR)]
    }
    book = read_files(tmp_path, files)
    assert (book.title, chapters(book)) == ("High Water", TWO)


def test_stories_under_a_section_with_prose_of_its_own_are_chapters(tmp_path):
    pages = {"s": f"<h2>River Tales</h2>{R}", "a": f"<h3>Mill</h3>{M}", "b": f"<h3>Weir</h3>{W}"}
    pages |= {"t": f"<h2>Hill Tales</h2>{R}", "c": f"<h3>Barn</h3>{M}"}
    contents = [
        ("River Tales", "s", [("Mill", "a"), ("Weir", "b")]),
        ("Hill Tales", "t", [("Barn", "c")]),
    ]
    book = read_manuscript(write_source_epub(tmp_path / "a.epub", pages, contents))
    assert titles(book) == ["River Tales", "Mill", "Weir", "Hill Tales", "Barn"]


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        ("PROLOGUE\n\nI|II|I|II", "PROLOGUE|I|II"),
        ("PROLOGUE|2|3|1|2", "PROLOGUE|1|2"),
        ("1|2|Epilogue\n\n1|2", "1|2|Epilogue"),
        ("THE MILL|THE WEIR\n\nI|II|THE BARN", "THE MILL|THE WEIR|THE BARN"),
        (
            "TALE I. MILL|TALE II. WEIR|III. ROAD|IV. BARN",
            "TALE I. MILL|TALE II. WEIR|III. ROAD|IV. BARN",
        ),
    ],
)
def test_numbered_sections_stay_in_their_prologue_or_story(tmp_path, headings, expected):
    texts = [MILL, WEIR, ROAD, BARN, MILL][: headings.count("|") + 1]
    pairs = zip(headings.split("|"), texts, strict=True)
    book = read_text(tmp_path, spaced(*(line for pair in pairs for line in pair)))
    assert titles(book) == expected.split("|")
    assert [line for row in chapters(book) for line in row[1:] if line != "* * *"] == texts


@pytest.mark.parametrize(
    "ending", [["It read:", "Name: Odile", "Level: 2"], [f"{MILL[:-1]}, and I remain,", "Odile"]]
)
def test_a_heading_may_follow_a_form_or_a_signature(tmp_path, ending):
    book = read_text(tmp_path, spaced("Chapter 1", ROAD, *ending, "Epilogue", WEIR))
    assert titles(book) == ["Chapter 1", "Epilogue"]


@pytest.mark.parametrize(
    ("headings", "warning"),
    [
        ("Chapter 1|Chapter 2|Chapter 4", "from “Chapter 2” to “Chapter 4”"),
        ("Chapter 1|Chapter 2|Chapter 2", "from “Chapter 2” to “Chapter 2”"),
        ("CHAPTER XXXVIII|CHAPTER XXXVIX|CHAPTER XL", "“CHAPTER XXXVIX” is misspelt"),
        ("XXXVIII|XXXVIX|XL", "with “XXXVIX” between"),
        ("Chapter 1|Chpater 2|Chapter 3", "with “Chpater 2” between"),
    ],
)
def test_a_gap_or_a_misspelling_in_the_numbering_is_named(tmp_path, headings, warning):
    names = headings.split("|")
    book = read_text(tmp_path, spaced(*(line for name in names for line in (name, MILL))))
    assert titles(book) == names
    assert len(book.warnings) == 1 and warning in book.warnings[0]


def test_a_chapter_many_times_the_usual_length_is_named(tmp_path):
    def read(paragraphs):
        story = [
            "Chapter 1",
            *[MILL] * 5,
            "Chapter 2",
            *[WEIR] * paragraphs,
            "Chapter 3",
            *[MILL] * 5,
        ]
        return read_text(tmp_path, spaced(*story))

    assert read(12).warnings == ()
    assert "“Chapter 2” is 7 times as long" in read(30).warnings[0]


def test_a_chapter_in_two_parts_and_a_short_afterword_raise_no_warning(tmp_path):
    story = ["Chapter 1 (Part 1)", *[MILL] * 20, "Chapter 1 (Part 2)", *[WEIR] * 20]
    assert read_text(tmp_path, spaced("Foreword", ROAD, *story, "Afterword", BARN)).warnings == ()
