"""Plain text, Markdown and folders, as writers save them."""

import textwrap
import unicodedata

import pytest

from inkreel.errors import InvalidInput, ManuscriptError
from inkreel.manuscripts.importer import read_manuscript
from inkreel.text.languages import guess_language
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
    read_text,
    write_docx,
)

LONG = [f"{MILL} {WEIR}", f"{ROAD} {BARN} {MILL}", "“Who is there?”", f"{BARN} {WEIR} It rained."]


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1250", "iso-8859-2"],
)
def test_czech_is_read_in_any_encoding(tmp_path, encoding):
    first = MLYN.translate({8222: '"', 8220: '"'}) if "iso" in encoding else MLYN
    (tmp_path / "a.txt").write_bytes(f"{first}\r\n\r\n{JEZ}\r\n".encode(encoding))
    book = read_manuscript(tmp_path / "a.txt")
    assert chapters(book) == [("Kapitola 1", first, JEZ)]
    assert (book.language, book.warnings) == ("cs", ())


def test_western_accents_are_not_taken_for_czech(tmp_path):
    text = f"{MILL} “Crème brûlée à la carte,” said the señor — for £3."
    (tmp_path / "a.txt").write_bytes(text.encode("cp1252"))
    assert read_manuscript(tmp_path / "a.txt").chapters[0].text == text


def test_the_encoding_may_be_named(tmp_path):
    text = f"{MILL} His name was Dvořák."
    (tmp_path / "a.txt").write_bytes(text.encode("cp1250"))
    settled = read_manuscript(tmp_path / "a.txt", encoding="windows-1250")
    assert (settled.chapters[0].text, settled.warnings) == (text, ())


def test_accents_are_composed_and_soft_hyphens_dropped(tmp_path):
    typed = unicodedata.normalize("NFD", MLYN).replace("pytle", "pyt\xadle")
    assert read_text(tmp_path, typed).chapters[0].text == MLYN


def test_language_may_be_named_and_doubt_says_so(tmp_path):
    assert "--language" in read_text(tmp_path, "Odile.").warnings[0]
    assert read_manuscript(tmp_path / "book.txt", language="cs-CZ").language == "cs"
    with pytest.raises(InvalidInput, match="--language"):
        read_manuscript(tmp_path / "book.txt", language="klingon")
    with pytest.raises(InvalidInput, match="--encoding"):
        read_manuscript(tmp_path / "book.txt", encoding="runes")


@pytest.mark.parametrize("name", ["book.txt", "book.md"])
@pytest.mark.parametrize("width", [40, 60, 72, 100])
@pytest.mark.parametrize(
    ("indent", "margin", "joint"),
    [("", "", "\n\n"), ("    ", "", "\n"), ("\t", "", "\n\n"), ("     ", "  ", "\n")],
)
def test_hard_wrapped_paragraphs_are_put_together(tmp_path, name, width, indent, margin, joint):
    wrapped = [
        textwrap.fill(p, width, initial_indent=indent, subsequent_indent=margin) for p in LONG
    ]
    book = read_text(tmp_path, joint.join(["Chapter 1", *wrapped, "Chapter 2", *wrapped]), name)
    assert chapters(book) == [("Chapter 1", *LONG), ("Chapter 2", *LONG)]


def test_double_spaced_lines_are_put_together(tmp_path):
    text = "\n\n".join(textwrap.fill(paragraph, 60) for paragraph in LONG).replace("\n", "\n\n")
    assert chapters(read_text(tmp_path, text)) == [("Chapter 1", *LONG)]


def test_a_wrapped_line_that_begins_like_a_heading_is_prose(tmp_path):
    lines = [
        "He had read the manual twice that winter, and he knew it well.",
        "Chapter 2 said that the sluice must never be opened at night, and",
        "so he left it shut, as he had been told to do by the author of",
        "Chapter 3.",
    ]
    text = "\n\n".join(["Chapter 1", textwrap.fill(LONG[1], 66), "\n".join(lines)])
    assert chapters(read_text(tmp_path, text)) == [("Chapter 1", LONG[1], " ".join(lines))]


@pytest.mark.parametrize("name", ["book.txt", "book.md"])
@pytest.mark.parametrize(
    "mark", ["***", "* * *", "#", "# # #", "---", "~", "⁂", "oOo", "§", "-=-=-"]
)
@pytest.mark.parametrize("joint", ["\n\n", "\n"])
def test_any_ornament_is_a_scene_break(tmp_path, name, mark, joint):
    book = read_text(tmp_path, joint.join([MILL, mark, WEIR, mark]), name)
    assert chapters(book) == [("Chapter 1", MILL, "* * *", WEIR)]


def test_emphasis_is_kept_and_other_marks_stay_text(tmp_path):
    book = read_text(tmp_path, "It was _not_ **his**, _un_likely in 17__, and 2 * 3 <b> C:\\x.")
    assert (
        book.chapters[0].text
        == r"It was *not* **his**, *un*likely in 17\_\_, and 2 \* 3 \<b> C:\\x."
    )


@pytest.mark.parametrize(
    "furniture",
    [
        "{n}",
        "- {n} -",
        "Page {n} of 9",
        "[Pg {n}]",
        "HIGH WATER {n}",
        "{n}\n\fHigh Water",
        "Anon / Water / {n}",
    ],
)
def test_page_numbers_and_running_heads_are_left_out(tmp_path, furniture):
    one, two, three = (furniture.format(n=n) for n in (2, 3, 4))
    parts = [
        "Chapter 1",
        MILL[:48],
        one,
        MILL[49:],
        ROAD,
        two,
        BARN,
        "Chapter 2",
        WEIR[:54],
        three,
        WEIR[55:],
    ]
    book = read_text(tmp_path, "\n\n".join(parts))
    assert chapters(book) == [("Chapter 1", MILL, ROAD, BARN), ("Chapter 2", WEIR)]
    assert book.skipped


def test_a_refrain_or_a_dateline_is_no_running_head(tmp_path):
    lines = [
        "Still no rain",
        MILL,
        "March 3",
        WEIR,
        "Still no rain",
        "March 4",
        ROAD,
        "Still no rain",
        "March 5",
        BARN,
    ]
    book = read_text(tmp_path, "\n\n".join(["Chapter 1", BARN, *lines]))
    assert chapters(book) == [("Chapter 1", BARN, *lines)]


def test_notes_and_picture_marks_are_left_out(tmp_path):
    parts = [
        f"{MILL}[1]",
        "[Illustration: A sack",
        "of flour]",
        f"{WEIR} [2]",
        "[1] Of rye.",
        "[Footnote 2: At six.]",
        "See [3].",
    ]
    book = read_text(tmp_path, "\n\n".join(parts))
    assert chapters(book) == [("Chapter 1", MILL, WEIR, "See [3].")]
    assert {part.what for part in book.skipped} == {"Footnotes", "Picture captions"}


def test_a_licence_is_left_out_but_not_a_story_after_it(tmp_path):
    licensed = [
        *(
            "A Project Gutenberg eBook",
            "Title: High Water",
            "*** START OF THE PROJECT GUTENBERG EBOOK ***",
        ),
        *("Chapter 1", MILL, "*** END OF THE PROJECT GUTENBERG EBOOK ***", "Terms follow."),
        "Project Gutenberg asks that they be kept.",
    ]
    book = read_text(tmp_path, "\n\n".join([*licensed, "Chapter 1", WEIR]))
    assert chapters(book) == [("Chapter 1", MILL), ("Chapter 1", WEIR)]
    assert book.title == "High Water"


def test_markdown_is_read_as_a_writer_means_it(tmp_path):
    text = f"""---
title: "High Water"
author: Anonymous
---
# The Mill {{#mill}}

    {MILL}[^a]

- Who is there?
- Nobody.

1984. A <i>bad</i> year &amp; a [wet](https://example.org) one.{{>>true?<<}}

> Press <Enter>.

[Odile]: hello

![A sack](sack.png)

[^a]: Of rye.
"""
    book = read_text(tmp_path, text, "wrongly-named.txt")
    assert chapters(book) == [
        (
            *("The Mill", MILL, r"\- Who is there?", r"\- Nobody."),
            *(r"1984\. A *bad* year & a wet one.", r"Press \<Enter>.", r"[Odile\]: hello"),
        )
    ]
    assert (book.title, book.author) == ("High Water", "Anonymous")
    assert all(text in left_out(book) for text in ("Of rye.", "true?", "A sack"))


def test_markdown_may_have_a_line_for_each_paragraph_or_each_sentence(tmp_path):
    assert chapters(read_text(tmp_path, f"# A\n{MILL}\n{WEIR}\n")) == [("A", MILL, WEIR)]
    book = read_text(tmp_path, f"# A\n\n{MILL}\n{WEIR}\n\n{ROAD}\n{BARN}\n")
    assert chapters(book) == [("A", f"{MILL} {WEIR}", f"{ROAD} {BARN}")]


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def test_a_folder_is_read_in_natural_order_whatever_its_formats(tmp_path):
    fill(tmp_path, {"ch10.txt": ROAD, "ch2.md": f"## Weir\n\n{WEIR}", "epilogue.txt": BARN})
    fill(tmp_path, {".DS_Store": "x", "~$ch1.docx": "x", "map.png": "x", "notes.txt": "Buy ink."})
    write_docx(tmp_path / "ch1.docx", para("The Mill", look="<w:b/>"), para(MILL))
    book = read_manuscript(tmp_path)
    assert chapters(book) == [
        ("The Mill", MILL),
        ("Weir", WEIR),
        ("Chapter 10", ROAD),
        ("Epilogue", BARN),
    ]
    assert all(name in left_out(book) for name in (".DS_Store", "~$ch1", "map.png", "notes.txt"))


def test_files_numbered_in_words_and_parts_in_subfolders_are_in_order(tmp_path):
    fill(tmp_path, {"Part One/Chapter Two.txt": WEIR, "Part One/Chapter Three.txt": ROAD})
    fill(tmp_path, {"Part Two/Chapter One.txt": BARN, "Prologue.txt": MILL})
    assert [c.text for c in read_manuscript(tmp_path).chapters] == [MILL, WEIR, ROAD, BARN]


def test_an_empty_or_unreadable_file_in_a_folder_is_reported(tmp_path):
    fill(tmp_path, {"1.txt": MILL, "2.txt": "", "3.txt": WEIR, "4.pdf": "%PDF-1.4"})
    book = read_manuscript(tmp_path)
    assert chapters(book) == [("Chapter 1", MILL), ("Chapter 2",), ("Chapter 3", WEIR)]
    assert all(name in " ".join(book.warnings) for name in ("2.txt", "4.pdf"))


def test_a_folder_without_chapters_is_refused(tmp_path):
    fill(tmp_path, {"map.png": "x"})
    with pytest.raises(ManuscriptError, match=r"no text.*map\.png"):
        read_manuscript(tmp_path)


def test_a_few_words_are_not_taken_for_a_third_language():
    assert guess_language("Some words are here.").code == "en"
