"""Where chapters begin, and what they are called."""

import pytest

from tests.support.manuscript_kit import (
    BARN,
    MILL,
    ROAD,
    WEIR,
    chapters,
    left_out,
    read_text,
    spaced,
)


@pytest.mark.parametrize("joint", ["\n\n", "\n", "\r\n\r\n\r\n", "\r"])
@pytest.mark.parametrize(
    "headings",
    [
        "Chapter 1|Chapter 2",
        "CHAPTER IX.|CHAPTER X.",
        "chapter i|chapter ii",
        "Chapter Twenty-One|Chapter Twenty Two",
        "Chapter One Hundred|Chapter One Hundred and One",
        "Chapter the First|Chapter the Second",
        "First Chapter|The Second Chapter",
        "Chapter 1 The Mill|Chapter 2 The Weir",
        "Chapter 1 — The Mill|Chapter 2: Who Took It?",
        "Chapter 1. In which a sack is counted.|Chapter 2. In which it is not.",
        "Chapter 1. A sack is counted.|Chapter 2. The water rises.",
        "Chapter One: Two Sacks|Chapter Two: I Wait",
        "Ch. 1|Ch. 2",
        "STAVE I: THE MILL|STAVE II: THE WEIR",
        "Kapitola první|Kapitola druhá",
        "KAPITOLA DVACÁTÁ PRVNÍ|KAPITOLA DVAADVACÁTÁ",
        "Kapitola první, v níž se počítá|Kapitola druhá, ve které se čeká",
        "První kapitola|Druhá kapitola: Jez",
        "1. kapitola|2. kapitola – jez",
        "I. KAPITOLA|II. KAPITOLA",
        "Hlava I.|Hlava II.",
        "1|2",
        "01|02",
        "1.|2.",
        "I|II",
        "ONE|TWO",
        "One|Two",
        "Jedna|Dvě",
        "První|Druhá",
        "- 1 -|- 2 -",
        "1. The Mill|2. The Weir",
        "1 The Mill|2 The Weir",
        "I. THE MILL|II. THE WEIR",
        "Letter 1|Letter 2",
        "Part One|Part Two",
        "Prologue|Epilogue",
        "Prolog|Kapitola 1",
        "THE MILL|THE WEIR",
        "The Mill|The Weir",
        "Starý mlýn|Pod jezem",
        "=== Chapter 1 ===|=== Chapter 2 ===",
    ],
)
def test_headings_are_found_however_they_are_worded(tmp_path, headings, joint):
    first, second = headings.split("|")
    book = read_text(tmp_path, joint.join([first, MILL, ROAD, second, WEIR]))
    assert chapters(book) == [(first.strip("=- "), MILL, ROAD), (second.strip("=- "), WEIR)]


@pytest.mark.parametrize(
    ("first", "second", "titles"),
    [
        (
            "CHAPTER I.\nThe Mill",
            "CHAPTER II.\nThe Weir",
            "CHAPTER I. The Mill|CHAPTER II. The Weir",
        ),
        ("1\n\nThe Mill", "2\n\nWho Took It?", "1. The Mill|2. Who Took It?"),
        ("I.\n\nTHE MILL.", "II.\n\nTHE WEIR.", "I. THE MILL.|II. THE WEIR."),
        (
            "Kapitola 1\n\nStarý mlýn",
            "Kapitola 2\n\nKdo to byl?",
            "Kapitola 1. Starý mlýn|Kapitola 2. Kdo to byl?",
        ),
        (
            "# Chapter 1\n## The Mill",
            "# Chapter 2\n## The Weir",
            "Chapter 1. The Mill|Chapter 2. The Weir",
        ),
        ("## 1\n## The Mill", "## 2\n## The Weir", "1. The Mill|2. The Weir"),
        (
            "Chapter 1\n\n# The Mill",
            "Chapter 2\n\n# The Weir",
            "Chapter 1. The Mill|Chapter 2. The Weir",
        ),
        (
            "Chapter 1\n\nIntroduction",
            "Chapter 2\n\nConclusion",
            "Chapter 1. Introduction|Chapter 2. Conclusion",
        ),
        ("The Mill\n========", "The Weir\n========", "The Mill|The Weir"),
        ("#Chapter 1", "#Chapter 2", "Chapter 1|Chapter 2"),
        ("**Chapter 1**", "**Chapter 2**", "Chapter 1|Chapter 2"),
    ],
)
def test_a_title_on_the_next_line_joins_its_number(tmp_path, first, second, titles):
    book = read_text(tmp_path, spaced(first, MILL, second, WEIR))
    assert chapters(book) == list(zip(titles.split("|"), [MILL, WEIR], strict=True))


@pytest.mark.parametrize(
    "line",
    [
        "Chapter 2 of the manual was about sluices.",
        "Chapter 2 was missing",
        "Chapter 2. That was where she had stopped reading.",
        "Chapter 11 Bankruptcy was all that was left to him.",
        "“Chapter Two,” she said.",
        "Part two of the plan was harder.",
        "Book one for me.",
        "Part one.",
        "I",
        "I did.",
        "One.",
        "1984",
        "7",
        "No.",
        "Silence",
        "NO ENTRY",
        "Notes",
        "Contents",
        "Dedication.",
        "The end.",
        "…",
        "?",
    ],
)
@pytest.mark.parametrize("headings", [("Chapter 1", "Chapter 2"), ("1", "2"), ("# Mill", "# Weir")])
def test_a_line_of_prose_is_no_heading(tmp_path, line, headings):
    book = read_text(tmp_path, spaced(headings[0], MILL, line, ROAD, headings[1], WEIR))
    assert [c[1:] for c in chapters(book)] == [(MILL, line, ROAD), (WEIR,)]


@pytest.mark.parametrize("line", ["Rain.", "“Odile!”", "Dear Odile,", "She ran.", "— Kdo je tam?"])
def test_a_short_first_line_is_no_title(tmp_path, line):
    book = read_text(tmp_path, spaced("Chapter 1", line, MILL, "Chapter 2", line, WEIR))
    assert chapters(book) == [("Chapter 1", line, MILL), ("Chapter 2", line, WEIR)]


@pytest.mark.parametrize(
    "middle", [["One.", "Two.", "Three."], ["1. Rope", "2. Lamp oil", "3. Bread"], ["3", "2", "1"]]
)
def test_counting_and_lists_stay_in_a_story_without_headings(tmp_path, middle):
    book = read_text(tmp_path, spaced(MILL, *middle, WEIR))
    assert [c.text.replace("\\", "") for c in book.chapters] == [
        spaced(MILL, *middle, WEIR).strip()
    ]


@pytest.mark.parametrize(
    "marks",
    [
        "PART ONE|Chapter 1|Chapter 2|PART TWO|Chapter 1|Chapter 2",
        "BOOK I\n\nSPRING|I|II|BOOK II\n\nAUTUMN|I|II",
        "Část první|1|2|Část druhá|3|4",
        "První díl: Jaro|1. kapitola|2. kapitola|Druhý díl: Podzim|1. kapitola|2. kapitola",
        "SPRING|Chapter 1|Chapter 2|AUTUMN|Chapter 1|Chapter 2",
        "# Spring|## Mill|## Weir|# Autumn|## Road|## Barn",
        "# Part One|# Mill|# Weir|# Part Two|# Road|# Barn",
        "# High Water\n## Spring|### 1|### 2|## Autumn|### 1|### 2",
        "# Spring|Chapter 1|Chapter 2|# Autumn|Chapter 3|Chapter 4",
        "PART ONE|THE MILL|THE WEIR|PART TWO|THE ROAD|THE BARN",
    ],
)
def test_parts_are_no_chapters_and_numbering_may_restart(tmp_path, marks):
    one, a, b, two, c, d = marks.split("|")
    book = read_text(tmp_path, spaced(one, a, MILL, b, WEIR, two, c, ROAD, d, BARN))
    titles = [title.lstrip("# ") for title in (a, b, c, d)]
    assert chapters(book) == list(zip(titles, [MILL, WEIR, ROAD, BARN], strict=True))
    assert two.lstrip("# ").split("\n")[0] in left_out(book)


@pytest.mark.parametrize(
    "contents",
    [
        "Contents\n\nChapter 1: The Mill\nChapter 2: The Weir",
        "CONTENTS\nChapter 1: The Mill\nChapter 2: The Weir",
        "Table of Contents\n\nChapter 1: The Mill\n\nChapter 2: The Weir",
        "Obsah\n\n1. The Mill ........ 3\n2. The Weir ........ 9",
        "Contents\n\nThe Mill\nThe Weir",
        "Contents\n\nThe Mill\t3\n\nThe Weir\t9\n\nAbout the Author\t12",
        "CONTENTS\n\nCHAPTER        PAGE\n\n I. THE MILL      1\nII. THE WEIR      9",
        "Contents\n\nChapter 1\nThe Mill\n\nChapter 2\nThe Weir",
        "Chapter 1: The Mill\nChapter 2: The Weir",
        "Contents\n\n- [The Mill](#the-mill)\n- [The Weir](#the-weir)",
    ],
)
@pytest.mark.parametrize("mark", ["", "## "])
def test_a_contents_list_is_left_out_and_named(tmp_path, contents, mark):
    one, two = "Chapter 1: The Mill", "Chapter 2: The Weir"
    book = read_text(tmp_path, spaced("HIGH WATER", contents, mark + one, MILL, mark + two, WEIR))
    assert chapters(book) == [(one, MILL), (two, WEIR)]
    assert "Table of contents" in left_out(book)
    assert (book.title, book.warnings) == ("HIGH WATER", ())


def test_a_contents_list_with_parts_or_at_the_end_is_left_out(tmp_path):
    listing = "Contents\n\nPart One\nChapter 1\nChapter 2\nPart Two\nChapter 1"
    story = ["Part One", "Chapter 1", MILL, "Chapter 2", WEIR, "Part Two", "Chapter 1", ROAD]
    expected = [("Chapter 1", MILL), ("Chapter 2", WEIR), ("Chapter 1", ROAD)]
    assert chapters(read_text(tmp_path, spaced(listing, *story))) == expected
    assert chapters(read_text(tmp_path, spaced(*story, listing))) == expected


@pytest.mark.parametrize("mark", ["", "# "])
def test_front_and_back_matter_are_left_out_with_their_sizes(tmp_path, mark):
    book = read_text(
        tmp_path,
        spaced(
            *(f"{mark}High Water", "by Anonymous", "Copyright © 2020. All rights reserved."),
            *("For my mother, who kept the lamp lit for all of us.", f"{mark}Author's Note", ROAD),
            *(f"{mark}Chapter 1", MILL, f"{mark}Epilogue", WEIR),
            *(f"{mark}Acknowledgements", BARN, f"{mark}About the Author", "Nothing is known."),
        ),
    )
    assert chapters(book) == [("Chapter 1", MILL), ("Epilogue", WEIR)]
    assert (book.title, book.author) == ("High Water", "Anonymous")
    sizes = {part.what: part.words for part in book.skipped}
    assert sizes == {
        "Front matter": 19,  # not the title, which is used
        "Author's Note": 19,
        "Acknowledgements": 18,
        "About the Author": 6,
    }


def test_prose_before_the_first_heading_is_kept(tmp_path):
    book = read_text(tmp_path, spaced("HIGH WATER", ROAD, BARN, "Chapter 1", MILL))
    assert chapters(book) == [("Prologue", ROAD, BARN), ("Chapter 1", MILL)]
    assert "before the first heading" in book.warnings[0]
    book = read_text(tmp_path, spaced("She ran.", "Chapter 2", MILL))
    assert chapters(book) == [("Chapter 1", "She ran."), ("Chapter 2", MILL)]


def test_a_chapter_may_be_called_like_front_matter(tmp_path):
    book = read_text(tmp_path, spaced("# Mill", MILL, "# Dedication", ROAD, "# Weir", WEIR))
    assert [chapter.title for chapter in book.chapters] == ["Mill", "Dedication", "Weir"]


def test_subheadings_stay_in_their_chapter_and_section_numbers_become_breaks(tmp_path):
    book = read_text(tmp_path, spaced("# Mill", MILL, "## Later", ROAD, "# Weir", WEIR))
    assert chapters(book) == [("Mill", MILL, "**Later**", ROAD), ("Weir", WEIR)]
    book = read_text(tmp_path, spaced("I. MILL", "I.", MILL, "II.", ROAD, "II. WEIR", WEIR))
    assert chapters(book) == [("I. MILL", MILL, "* * *", ROAD), ("II. WEIR", WEIR)]


def test_an_empty_numbered_chapter_keeps_its_place(tmp_path):
    book = read_text(tmp_path, spaced("Chapter 1", MILL, "Chapter 2", "Chapter 3", WEIR))
    assert chapters(book) == [("Chapter 1", MILL), ("Chapter 2",), ("Chapter 3", WEIR)]
    assert "“Chapter 2” has no text" in book.warnings[0]


def test_any_other_empty_heading_is_reported(tmp_path):
    book = read_text(tmp_path, spaced("# Mill", MILL, "# Ideas", "# Weir", WEIR))
    assert chapters(book) == [("Mill", MILL), ("Weir", WEIR)]
    assert "Ideas" in book.warnings[0]
    assert "Ideas" in left_out(book)


def test_the_books_title_outlasts_revisions(tmp_path):
    drafts = [
        spaced(MILL),
        spaced(WEIR, MILL),
        spaced("# Mill", MILL),
        spaced("# Mill", MILL, "# Weir", WEIR),
    ]
    assert {read_text(tmp_path, text, "high_water.md").title for text in drafts} == {"High water"}
    drafts = [spaced("# Flood", *front, "## Mill", MILL) for front in ([], [ROAD], [ROAD] * 9)]
    assert {read_text(tmp_path, text).title for text in drafts} == {"Flood"}


def test_a_part_within_a_chapter_does_not_swallow_the_next_chapter(tmp_path):
    book = read_text(tmp_path, spaced("# Chapter 1", MILL, "Part 2", ROAD, "# Chapter 2", WEIR))
    assert chapters(book) == [("Chapter 1", MILL, "Part 2", ROAD), ("Chapter 2", WEIR)]


def test_repeated_prose_is_not_taken_for_a_contents_list(tmp_path):
    story = ["Prologue", MILL, "1", WEIR, "2", MILL, "Epilogue", WEIR]
    book = read_text(tmp_path, spaced(*story, "Contents", "Prologue\n1\n2\nEpilogue"))
    assert [line for chapter in chapters(book) for line in chapter] == story


def test_a_title_page_in_the_chapters_own_capitals_is_no_chapter(tmp_path):
    book = read_text(tmp_path, spaced("HIGH WATER", "For my mother.", "MILL", MILL, "WEIR", WEIR))
    assert (book.title, chapters(book)) == ("HIGH WATER", [("MILL", MILL), ("WEIR", WEIR)])


@pytest.mark.parametrize("lines", [("She waited", "It rained"), ("3 May", "4 May")])
def test_short_lines_do_not_divide_a_story_without_headings(tmp_path, lines):
    book = read_text(tmp_path, spaced(MILL, lines[0], WEIR, lines[1], ROAD))
    assert chapters(book) == [("Chapter 1", MILL, lines[0], WEIR, lines[1], ROAD)]


def test_a_sentence_in_capitals_is_no_title_among_titles_in_capitals(tmp_path):
    book = read_text(tmp_path, spaced("MILL", MILL, "KEEP OUT.", ROAD, "WHO TOOK IT?", WEIR))
    assert chapters(book) == [("MILL", MILL, "KEEP OUT.", ROAD), ("WHO TOOK IT?", WEIR)]
