"""Seeded properties of the word account: each word is in a chapter, a title or `skipped`."""

import re
import shutil
import textwrap
from collections import Counter
from html import escape
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkreel.errors import ManuscriptError
from inkreel.manuscripts.checks import UNPLACED, missing_words
from inkreel.manuscripts.importer import read_manuscript
from inkreel.manuscripts.structure import chapters as chapters_module
from inkreel.text.markup import plain
from tests.support.manuscript_kit import (
    BARN,
    JEZ,
    MILL,
    ROAD,
    WEIR,
    page,
    para,
    read_text,
    seeded,
    spaced,
    table,
    write_docx,
    write_source_epub,
)


# A book is a list of elements: a paragraph, a heading that begins with `#`, or a table's rows.
def is_heading(element):
    return isinstance(element, str) and element.startswith("#")


def as_lines(element, width=0):
    if isinstance(element, str):
        return textwrap.fill(element, width) if width else element
    rows = [f"| {' | '.join(row)} |" for row in element]
    return "\n".join([rows[0], "|" + "---|" * len(element[0]), *rows[1:]])


def as_markup(element):
    if is_heading(element):
        marks, _, title = element.partition(" ")
        return f"<h{len(marks)}>{escape(title)}</h{len(marks)}>"
    if isinstance(element, str):
        return f"<p>{escape(element)}</p>"
    rows = ("".join(f"<td>{cell}</td>" for cell in row) for row in element)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def as_text(book, path, width=0):
    lines = (as_lines(e.lstrip("# ") if is_heading(e) else e, width) for e in book)
    path.write_text(spaced(*lines), encoding="utf-8")


def as_markdown(book, path):
    path.write_text(spaced(*map(as_lines, book)), encoding="utf-8")


def as_docx(book, path):
    def xml(element):
        if is_heading(element):
            return para(escape(element.lstrip("# ")), style=f"Heading{element.count('#')}")
        return para(escape(element)) if isinstance(element, str) else table(*element)

    write_docx(path, *map(xml, book))


def as_html(book, path):
    path.write_text(page("".join(map(as_markup, book))), encoding="utf-8")


def as_epub(book, path):
    starts = range(0, len(book), 4)
    write_source_epub(path, {f"p{n}": "".join(map(as_markup, book[n : n + 4])) for n in starts})


def as_folder(book, path):
    """Write a file for each chapter, in one format after another."""
    shutil.rmtree(path, ignore_errors=True)
    path.mkdir()
    starts = [n for n, element in enumerate(book) if not n or is_heading(element)]
    for number, (start, end) in enumerate(zip(starts, [*starts[1:], None], strict=True), 1):
        suffix, write = [("md", as_markdown), ("docx", as_docx), ("html", as_html)][number % 3]
        write(book[start:end], path / f"{number}.{suffix}")


WRITERS = {
    "book.txt": as_text,
    "wrapped.txt": lambda book, path: as_text(book, path, 62),
    "book.md": as_markdown,
    "book.docx": as_docx,
    "book.html": as_html,
    "book.epub": as_epub,
    "folder": as_folder,
}


def words_of(*elements):
    return re.findall(r"[^\W_]+", str(elements).replace("\\n", " "))


levels = st.integers(1, 15).map(str)
repeated = st.one_of(
    st.sampled_from([["London, 3 March"], ["ODILE"], ["Still no rain"], ["Odile", "The mill"]]),
    levels.map(lambda n: ["STATUS", "Name: Odile", f"Level: {n}", "HP: 45 / 100"]),
    levels.map(lambda n: [[("Name", "Odile"), ("Level", n), ("Wits", "9")]]),
    levels.map(lambda n: [[("Item", "Count", "Source"), ("Rope", n, "Chapter 2")]]),
)
scenes = st.tuples(st.one_of(st.just([]), repeated), st.sampled_from([MILL, WEIR, ROAD, JEZ]))
asides = st.sampled_from([[], ["A/N: Sorry to be late!"], ["Previous Chapter | Next Chapter"]])
chapters = st.tuples(st.lists(scenes, min_size=1, max_size=4), asides)


@pytest.mark.parametrize("name", WRITERS)
@settings(seeded, max_examples=60)
@given(drawn=st.lists(chapters, min_size=1, max_size=4))
def test_tables_and_repeated_lines_arrive_and_the_rest_is_counted(tmp_path, name, drawn):
    book, story, left_out = [], [], []
    for number, (parts, aside) in enumerate(drawn, 1):
        body = [element for lines, prose in parts for element in [*lines, prose]]
        book += [f"# Chapter {number}", *body, *aside]
        story.append(words_of(f"Chapter {number}", *body))
        left_out += words_of(*aside)
    WRITERS[name](book, tmp_path / name)
    read = read_manuscript(tmp_path / name, language="en")
    assert [words_of(c.title, plain(c.text)) for c in read.chapters] == story
    assert sum(part.words for part in read.skipped) == len(left_out)


JUMBLE = [
    *["Chapter 1", "Chapter 2", "Chapter 2 @", "Part One", "Part Two: @", "Phase 2", "Prologue"],
    *["1", "2", "3", "I.", "II. @", "Page 2", "Page 3", "* * *", "oOo", "@ @", "THE END"],
    *["Contents", "Preface", "Notes", "Acknowledgements", "Author's Note", "Next Chapter"],
    *["# @", "## @", "### @", "# Chapter 3", "## Dedication", "by @", "Copyright © 2020 @."],
    *["“@!”", "[1] @.", "@[1] went on", "— @", "and so @ went home.", "A/N: @.", "It said @:"],
    *["[Illustration: @]", "Transcriber's note", "𝐂𝐡𝐚𝐩𝐭𝐞𝐫 𝟒", "C H A P T E R  5", "Level: 1"],
    *["[[@|@]] ran.", "%% @ %%", "[@](https://example.org/@) ran.", "@ ran.[^a]", "[^a]: @"],
    [("Wits", "9")],
    [("Chapter 1", "2"), ("Chapter 2", "3")],
    *[f"@ {MILL} @."] * 14,
]


@pytest.mark.parametrize("name", WRITERS)
@settings(seeded, max_examples=120)
@given(elements=st.lists(st.sampled_from(JUMBLE), min_size=1, max_size=14))
def test_in_any_jumble_each_word_is_kept_in_order_or_counted_as_skipped(tmp_path, name, elements):
    serial = count()
    book = [re.sub("@", lambda _: f"Wx{next(serial)}x", e) if "@" in e else e for e in elements]
    WRITERS[name](book, tmp_path / name)
    try:
        read = read_manuscript(tmp_path / name, language="en")
    except ManuscriptError as error:
        assert "no text" in str(error)
        return
    assert UNPLACED not in [part.what for part in read.skipped]
    texts = " ".join(plain(chapter.text) for chapter in read.chapters)
    order = [int(number) for number in re.findall(r"Wx(\d+)x", texts)]
    assert order == sorted(set(order))
    kept = words_of(texts, read.title, *(chapter.title for chapter in read.chapters))
    restyled = words_of("𝐂𝐡𝐚𝐩𝐭𝐞𝐫 𝟒 C H A P T E R 5 oOo")
    missing = Counter(word for word in words_of(*book) if word not in restyled) - Counter(kept)
    # `skipped` counts `Author's` as one word.
    assert missing.total() - missing["s"] <= sum(part.words for part in read.skipped)


def test_words_that_a_faulty_rule_drops_are_counted_and_warned_of(tmp_path, monkeypatch):
    text_of = chapters_module._text
    monkeypatch.setattr(chapters_module, "_text", lambda body, *rest: text_of(body[:1], *rest))
    book = read_text(tmp_path, spaced("Chapter 1", MILL, "Odile wept.", "Chapter 2", BARN))
    assert [(part.what, part.words, part.excerpt) for part in book.skipped] == [
        (UNPLACED, 2, "odile wept")
    ]
    assert "Some words of the file are in no chapter: “odile wept”" in book.warnings[0]


def test_joined_pieces_are_no_loss_and_one_of_two_like_words_is():
    assert missing_words(["T", "he mil-", "ler"], ["The miller"]) == []
    assert missing_words(["T", "he rain, rain"], ["The rain"]) == ["rain"]
