"""Seeded properties: import loses, doubles and moves no word, and damage gives clear errors."""

import re
import textwrap
import zipfile
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkreel.errors import ManuscriptError
from inkreel.manuscripts.importer import read_manuscript
from inkreel.text.markup import plain
from tests.support.manuscript_kit import (
    MILL,
    WEIR,
    para,
    seeded,
    write_docx,
    write_source_epub,
    write_zip,
)

VOCABULARY = [
    "the",
    "mill",
    "I",
    "a",
    "chapter",
    "part",
    "one",
    "two",
    "3",
    "1984",
    "IV",
    "notes",
    "end",
    "žába",
    "well-worn",
    "it's",
    "&",
    "<b>",
    "5*3",
]
HEADINGS = ["Chapter {}", "Kapitola {}: Jez", "{}. kapitola", "CHAPTER {}. THE MILL"]

sentences = st.builds(
    lambda opener, words, end: f"{opener} {' '.join(words)}{end}",
    st.sampled_from(["She", "Then", "Řeka", "“Well,” said"]),
    st.lists(st.sampled_from(VOCABULARY), min_size=1, max_size=14),
    st.sampled_from(".?!…"),
)
paragraphs = st.lists(sentences, min_size=1, max_size=4).map(" ".join)
books = st.lists(st.lists(paragraphs, min_size=1, max_size=5), min_size=1, max_size=4)
Book = list[tuple[str, list[str]]]


def as_text(book: Book, path, width=0):
    lines = (line for title, body in book for line in [title, *body])
    wrapped = (textwrap.fill(line, width) if width else line for line in lines)
    path.write_text(("\n\n" if width else "\n").join(wrapped), encoding="utf-8")


def as_markdown(book: Book, path):
    lines = (line for title, body in book for line in [f"## {title}", *body])
    path.write_text(re.sub(r"[*<]", r"\\\g<0>", "\n\n".join(lines)), encoding="utf-8")


def as_docx(book: Book, path):
    write_docx(
        path,
        *(
            para(title, style="Heading1") + "".join(para(escape(p)) for p in body)
            for title, body in book
        ),
    )


def as_epub(book: Book, path):
    """Cut into files at every third paragraph, wherever the chapters begin."""
    elements = []
    for number, (title, body) in enumerate(book):
        elements += [f'<h2 id="c{number}">{title}</h2>', *(f"<p>{escape(p)}</p>" for p in body)]
    pages = {f"p{n}": "".join(elements[n : n + 3]) for n in range(0, len(elements), 3)}
    contents = [
        (title, f"{name}#c{number}")
        for number, (title, _) in enumerate(book)
        for name, body in pages.items()
        if f'id="c{number}"' in body
    ]
    write_source_epub(path, pages, contents)


WRITERS = {
    "lines": as_text,
    "wrapped": lambda book, path: as_text(book, path, 62),
    "markdown": as_markdown,
    "docx": as_docx,
    "epub": as_epub,
}


@pytest.mark.parametrize("form", WRITERS)
@seeded
@given(bodies=books, heading=st.sampled_from(HEADINGS))
def test_no_word_is_lost_doubled_or_moved(tmp_path, form, bodies, heading):
    if form in ("lines", "wrapped"):
        bodies = [[paragraph.replace("*", "×") for paragraph in body] for body in bodies]
    book = [(heading.format(number), body) for number, body in enumerate(bodies, 1)]
    WRITERS[form](book, tmp_path / "book")
    read = read_manuscript(tmp_path / "book")
    assert [(c.title, plain(c.text).split()) for c in read.chapters] == [
        (title, " ".join(body).split()) for title, body in book
    ]


SOUND = [("Chapter 1", [MILL, WEIR]), ("Chapter 2", [WEIR])]
damage = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 40), st.binary(max_size=6)), min_size=1, max_size=3
)


def damaged(content: bytes, cuts) -> bytes:
    for place, length, junk in cuts:
        start = int(place * len(content))
        content = content[:start] + junk + content[start + (length or len(junk)) :]
    return content


def reads_or_explains(path) -> bool:
    try:
        return bool(read_manuscript(path).chapters)
    except ManuscriptError as error:
        return path.name in str(error)


@pytest.mark.parametrize("form", WRITERS)
@seeded
@given(cuts=damage, share=st.sampled_from([1, 1, 1, 0.9, 0.3]))
def test_a_damaged_file_is_read_or_gives_a_clear_error(tmp_path, form, cuts, share):
    path = tmp_path / "book"
    WRITERS[form](SOUND, path)
    content = damaged(path.read_bytes(), cuts)
    path.write_bytes(content[: int(share * len(content))])
    assert reads_or_explains(path)


@pytest.mark.parametrize("form", ["docx", "epub"])
@settings(seeded, max_examples=120)
@given(cuts=damage, victim=st.integers(0, 99))
def test_damage_within_a_sound_archive_is_read_or_gives_a_clear_error(tmp_path, form, cuts, victim):
    path = tmp_path / "book"
    WRITERS[form](SOUND, path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = list(members)[victim % len(members)]
    assert reads_or_explains(write_zip(path, members | {name: damaged(members[name], cuts)}))
