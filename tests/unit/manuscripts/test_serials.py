"""What is story and what is not, in the files of serial writers and libraries."""

import pytest

from inkreel.manuscripts.importer import read_manuscript
from tests.support.manuscript_kit import (
    BARN,
    JEZ,
    MILL,
    MLYN,
    ROAD,
    WEIR,
    chapters,
    left_out,
    page,
    para,
    paragraphs,
    read_text,
    spaced,
    table,
    titles,
    write_docx,
    write_source_epub,
)

M, W, R = (f"<p>{text}</p>" for text in (MILL, WEIR, ROAD))
TWO = [("Chapter 1", MILL), ("Chapter 2", WEIR)]


def read_html(tmp_path, body):
    return read_text(tmp_path, page(body), "book.html")


def test_a_table_is_a_paragraph_a_row_in_every_format(tmp_path):
    rows = [("Strength", "12"), ("Wits:", "9"), ("Rope", "2", "hemp")]
    cells = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    typed = "Strength | 12\n---|---\nWits: | 9\nRope | 2 | hemp"
    drawn = "+----+----+\n| Strength | 12 |\n| Wits: | 9 |\n| Rope | 2 | hemp |\n+----+----+"
    books = [
        read_manuscript(write_docx(tmp_path / "a.docx", para(MILL), table(*rows))),
        read_html(tmp_path, f"{M}<table>{cells}</table>"),
        read_text(tmp_path, spaced(MILL, typed), "a.md"),
        read_text(tmp_path, spaced(MILL, drawn)),
    ]
    for book in books:
        assert paragraphs(book) == [MILL, "Strength: 12", "Wits: 9", "Rope; 2; hemp"]


def test_a_table_that_only_frames_the_page_keeps_its_headings(tmp_path):
    framed = f"<table><tr><td><h2>Chapter 1</h2>{M}<h2>Chapter 2</h2>{W}</td></tr></table>"
    assert chapters(read_html(tmp_path, framed)) == TWO


@pytest.mark.parametrize(
    "lines",
    [
        ["Contents", "Rope", "Lamp oil", "Bread"],
        ["Gold ........ 12", "Rope ........ 3", "Oil ........ 1"],
        ["1. He rose.", "2. He went down to the water and waited there.", "3. He came home."],
        ["HP 45 / 100"],
    ],
)
def test_lines_that_recur_are_story(tmp_path, lines):
    book = read_text(tmp_path, spaced("Chapter 1", MILL, *lines, ROAD, "Chapter 2", WEIR, *lines))
    assert (paragraphs(book), paragraphs(book, 1)) == ([MILL, *lines, ROAD], [WEIR, *lines])
    assert not book.skipped


def test_a_name_at_the_top_of_each_page_is_no_running_head(tmp_path):
    scene = [para("Odile, at the mill", "<w:pageBreakBefore/>"), para(MILL)]
    path = write_docx(
        tmp_path / "a.docx", para("Chapter 1", style="Heading1"), para(WEIR), *scene * 3
    )
    book = read_manuscript(path)
    assert str(chapters(book)).count("Odile, at the mill") == 3


@pytest.mark.parametrize(
    "line",
    [
        "<I see it> he thought.",
        "<a boat is coming> the heron sent.",
        "<Mark> Are you there?",
        "[HP]: 45/100",
        "He cast [Fireball](Lv.4) twice.",
        "It was 50%% rye and 50%% chaff.",
        "[[HP 45/100]]",
        "[[Accept | Decline]]",
    ],
)
def test_speech_and_messages_are_no_markup(tmp_path, line):
    book = read_text(tmp_path, spaced("# Mill", MILL, line, WEIR), "a.md")
    assert paragraphs(book) == [MILL, line, WEIR]


@pytest.mark.parametrize(
    ("typed", "read", "skipped"),
    [
        ("[[Odile]] left [[Places/Mill#Wheel]].", ["Odile left Mill."], "Places Wheel"),
        ("She left [[The Mill|home]].", ["She left home."], "The Mill"),
        ("![[map.png]]", [], "map.png"),
        ("She ==ran==. ^a1b2c3", ["She ran."], "a1b2c3"),
        ("> [!quote] Odile\n>\n> Come.", ["Odile", "Come."], "quote"),
        ("She %%or he?%% ran.", ["She ran."], "or he?"),
        ("%%\nCut this.\n\n# Old draft\n\nAnd this.\n%%", [], "Cut this."),
    ],
)
def test_obsidians_marks_are_read(tmp_path, typed, read, skipped):
    book = read_text(tmp_path, spaced("# Mill", "#draft #pov/odile", MILL, typed, WEIR), "a.md")
    assert paragraphs(book) == [MILL, *read, WEIR]
    assert skipped in left_out(book)


def test_an_embedded_note_is_warned_of(tmp_path):
    assert (
        "“Scene 2” is embedded"
        in read_text(tmp_path, f"{MILL}\n\n![[Scene 2]]", "a.md").warnings[0]
    )


@pytest.mark.parametrize(
    "aside",
    [
        "<p>Chapter Notes</p><blockquote><p>Late again.</p><p>Sorry.</p></blockquote>",
        '<p>Chapter Notes</p><div>See the end of the chapter for <a href="#n">notes</a></div>',
        '<div class="portlet author-note-portlet"><p>A note from me</p><p>Late.</p></div>',
        "<p>A/N: Late again.</p><p>Thanks for reading!</p>",
        "<p><b>Author’s Note</b></p><p>Late again.</p>",
        "<p>Pozn. autorky: Zase pozdě.</p>",
        '<p><a href="a">Previous</a> <a href="b">Next</a></p>',
        '<p><a href="b">Chapter 3: The Road →</a></p>',
        "<p>« Předchozí kapitola | Obsah | Další kapitola »</p>",
        "<p>Next Chapter</p>",
        "<p>Previous: The Mill | Next: The Road</p>",
    ],
)
def test_notes_and_links_at_either_end_of_a_chapter_are_left_out(tmp_path, aside):
    for body in (
        f"<h2>Chapter 1</h2>{aside}{M}<h2>Chapter 2</h2>{W}",
        f"<h2>Chapter 1</h2>{M}{aside}<h2>Chapter 2</h2>{W}{aside}",
    ):
        book = read_html(tmp_path, body)
        assert chapters(book) == TWO
        assert {part.what for part in book.skipped} & {"Authors' notes", "Navigation links"}


@pytest.mark.parametrize(
    "line", ["Author's note: the miller lied.", "Next chapter.", "Next", "Home", "Note: buy oil"]
)
def test_the_same_words_within_the_story_stay(tmp_path, line):
    book = read_text(tmp_path, spaced("Chapter 1", MILL, line, ROAD, "Chapter 2", WEIR))
    assert paragraphs(book) == [MILL, line, ROAD]


@pytest.mark.parametrize("joint", ["</p><p>", "<br/>"])
def test_a_note_takes_none_of_the_story_under_it(tmp_path, joint):
    book = read_html(
        tmp_path, f"<h2>Chapter 1</h2>{M}<hr/><p>A/N: Gore ahead.{joint}It bit.</p>{W}"
    )
    assert chapters(book) == [("Chapter 1", MILL, "* * *", "It bit.", WEIR)]


def test_a_word_of_back_matter_cuts_no_story_short(tmp_path):
    book = read_text(tmp_path, spaced("# Mill", MILL, "# Acknowledgement", ROAD, "# Weir", WEIR))
    assert titles(book) == ["Mill", "Acknowledgement", "Weir"]
    book = read_text(tmp_path, spaced(*TWO[0], *TWO[1], "Dedication", ROAD))
    assert paragraphs(book, 1) == [WEIR, "Dedication", ROAD]
    opening = "This is a work of fiction, my lawyer says. I drowned the miller."
    assert chapters(read_text(tmp_path, spaced(opening, *TWO[0])))[0] == ("Prologue", opening)


def test_an_archives_own_pages_go_and_the_authors_afterword_stays(tmp_path):
    site = (
        '<div id="{0}"><h2>{0}</h2><p class="message">Posted on the archive, with tags.</p></div>'
    )
    pages = {
        "a": site.format("preface"),
        "b": f"<h1>High Water</h1><p>Summary</p><blockquote>{R}</blockquote>",
        "c": f"<h2>Chapter 1</h2>{M}",
        "d": f'<section epub:type="backmatter afterword"><h2>Afterword</h2>{W}</section>',
        "e": site.format("afterword"),
    }
    book = read_manuscript(write_source_epub(tmp_path / "a.epub", pages))
    assert chapters(book) == [("Chapter 1", MILL), ("Afterword", WEIR)]


@pytest.mark.parametrize("mark", ["", "# "])
@pytest.mark.parametrize("names", ["Introduction|Afterword", "Foreword|Appendix", "Úvod|Doslov"])
def test_an_introduction_or_afterword_with_prose_is_kept(tmp_path, mark, names):
    first, last = names.split("|")
    text = spaced(mark + first, ROAD, f"{mark}Chapter 1", MILL, mark + last, BARN)
    assert chapters(read_text(tmp_path, text)) == [(first, ROAD), TWO[0], (last, BARN)]


def test_a_few_opening_words_are_kept_unless_they_stand_among_front_matter(tmp_path):
    story = ["Chapter 1", *[MILL] * 30]
    assert chapters(read_text(tmp_path, spaced("HIGH WATER", ROAD, *story)))[0] == (
        "Prologue",
        ROAD,
    )
    book = read_text(tmp_path, spaced("HIGH WATER", "© 2020", ROAD, *story))
    assert titles(book) == ["Chapter 1"] and "Nobody had used" in left_out(book)


def test_the_epigraph_of_a_part_opens_its_first_chapter(tmp_path):
    book = read_text(tmp_path, spaced("PART ONE", "Water finds a way.", "Chapter 1", MILL))
    assert chapters(book) == [("Chapter 1", "Water finds a way.", MILL)]


def test_prose_after_the_end_is_kept(tmp_path):
    book = read_text(tmp_path, spaced("Chapter 1", MILL, "THE END", WEIR))
    assert paragraphs(book) == [MILL, "THE END", WEIR]


def test_a_submission_loses_its_address_and_a_letter_keeps_it(tmp_path):
    address = ["1 Sample Lane", "anon@example.org"]
    front = ["Anonymous\t\tabout 900 words", *address, "HIGH WATER", "by Anonymous"]
    book = read_text(tmp_path, spaced(*front, MILL))
    assert (chapters(book), book.author) == ([("HIGH WATER", MILL)], "Anonymous")
    letter = ["Mill Office", *address, "Dear Odile,", MILL]
    assert paragraphs(read_text(tmp_path, spaced(*letter))) == letter


def test_a_czech_librarys_imprint_pages_are_left_out(tmp_path):
    def lines(*texts):
        return "".join(f"<p>{text}</p>" for text in texts)

    pages = {
        "a": lines(
            "Text jsme převzali z knihy, která vyšla před válkou, a opravili jeho pravopis.",
            "Toto vydání podléhá licenci Creative Commons.",
        ),
        "b": f"<h2>Mlýn</h2>{lines(MLYN)}",
        "c": f"<h2>Jez</h2>{lines(JEZ)}",
        "d": lines("Starý mlýn", "Edice Řeka", "Vydala Obecní knihovna", "ISBN 000"),
    }
    book = read_manuscript(write_source_epub(tmp_path / "a.epub", pages, language="cs"))
    assert (chapters(book), book.warnings) == ([("Mlýn", MLYN), ("Jez", JEZ)], ())
    opening = "První vydání té knihy vyšlo v Brně roku 1931 a můj děd je celé spálil na dvoře."
    book = read_text(tmp_path, spaced(opening, "Kapitola 1", MLYN))
    assert chapters(book)[0] == ("Prolog", opening)


def test_a_transcribers_closing_notes_start_no_chapter(tmp_path):
    notes = ["Transcriber's notes to this edition:", "Chapter 1:", "A comma was added."]
    book = read_text(tmp_path, spaced(*TWO[0], *TWO[1], *notes))
    assert chapters(book) == TWO
    assert "A comma was added" in left_out(book)


def test_letters_garbled_by_an_earlier_saving_are_pointed_out(tmp_path):
    garbled = "Mlynář".encode().decode("cp1250")
    assert f"as in “{garbled}”" in read_text(tmp_path, f"{JEZ} {garbled}").warnings[0]
