"""What import refuses, and that it says why."""

import subprocess
import sys

import pytest

from inkreel.errors import ManuscriptError
from inkreel.manuscripts import limits
from inkreel.manuscripts.importer import read_manuscript
from tests.support.manuscript_kit import MILL, page, para, write_docx, write_source_epub, write_zip


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n* * *\n", "no text"),
        (b"<!-- later -->", "no text.*Comments"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99), r"\.doc"),
        (rb"{\rtf1 Hello}", "RTF"),
        (b"\x89PNG\r\n", "picture"),
        (bytes(range(256)), "not text"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"> " * 200 + b"# deep <!-- -->", "nested"),
    ],
)
def test_the_message_names_the_cause_whatever_the_file_is_called(tmp_path, content, cause):
    (tmp_path / "book.docx").write_bytes(content)
    with pytest.raises(ManuscriptError, match=cause):
        read_manuscript(tmp_path / "book.docx")


def test_a_missing_file_and_other_archives_are_named(tmp_path):
    with pytest.raises(ManuscriptError, match="no file or folder"):
        read_manuscript(tmp_path / "gone.txt")
    with pytest.raises(ManuscriptError, match="OpenDocument"):
        read_manuscript(write_zip(tmp_path / "a", {"content.xml": "<x/>"}))
    with pytest.raises(ManuscriptError, match="unpack it"):
        read_manuscript(write_zip(tmp_path / "a", {"1.txt": MILL}))


def test_an_oversized_text_is_refused(tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(limits.MAX_TEXT_BYTES + 1)
    with pytest.raises(ManuscriptError, match="limit of 30 MB"):
        read_manuscript(tmp_path / "a.txt")


def test_an_archive_that_unpacks_to_too_much_is_refused(tmp_path):
    half = b" " * (limits.MAX_UNPACKED_BYTES // 2 + 1)
    path = write_source_epub(
        tmp_path / "a", {"a": "", "b": ""}, extra={"OEBPS/a": half, "OEBPS/b": half}
    )
    with pytest.raises(ManuscriptError, match="unpacks to more than the limit"):
        read_manuscript(path)


@pytest.mark.parametrize("depth", [150, 5000])
def test_deep_nesting_is_refused(tmp_path, depth):
    paths = [
        write_source_epub(tmp_path / "a", {"a": "<div>" * depth + MILL + "</div>" * depth}),
        write_source_epub(tmp_path / "b", {"a": "<br>" + "<div>" * depth + MILL}),
        write_docx(tmp_path / "c", "<w:sdt>" * depth + para(MILL) + "</w:sdt>" * depth),
    ]
    for path in paths:
        with pytest.raises(ManuscriptError, match="nested deeper"):
            read_manuscript(path)


def test_entities_are_neither_expanded_nor_fetched(tmp_path):
    (tmp_path / "other.txt").write_text("Elsewhere", encoding="utf-8")
    doctype = f'<!DOCTYPE html [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]><html'
    source = page(f"<p>{MILL} &x;</p>").replace("<html", doctype)
    book = read_manuscript(write_source_epub(tmp_path / "a", {"a": ""}, extra={"OEBPS/a": source}))
    assert book.chapters[0].text == rf"{MILL} \&x;"


def test_reading_plain_text_loads_no_format_library(tmp_path):
    (tmp_path / "a.txt").write_text(MILL, encoding="utf-8")
    script = (
        "import sys, pathlib; from inkreel.manuscripts.importer import read_manuscript;"
        "read_manuscript(pathlib.Path(sys.argv[1]));"
        "print(sorted({'lxml', 'ebooklib', 'markdown_it'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", script, str(tmp_path / "a.txt")]
    assert subprocess.check_output(command, encoding="utf-8").strip() == "[]"
