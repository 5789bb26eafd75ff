"""The exported EPUB is valid, says what it should, and reads back as the same book."""

import os
import shutil
import subprocess
import zipfile
from dataclasses import replace
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from inkreel.editions.epub_writer import write_epub
from inkreel.errors import InvalidInput
from inkreel.manuscripts.editor_text import tidy_chapter
from inkreel.manuscripts.importer import read_manuscript
from inkreel.manuscripts.manuscript import Manuscript, ManuscriptChapter
from tests.support.manuscript_kit import MLYN

SAMPLE = Path(__file__).parents[3] / "media" / "sample" / "story.md"
DEBIAN_EPUBCHECK = Path("/usr/share/java/epubcheck.jar")
CZECH = Manuscript(
    title="Velká voda <2> & spol.",
    language="cs",
    chapters=(ManuscriptChapter("Mlýn", f"{MLYN}\n\n* * *\n\n*a* **b** \\<c> & d"),),
    author="Anonym",
    series="Řeka & jez",
)


def jpeg() -> bytes:
    content = BytesIO()
    Image.new("RGB", (60, 90), "navy").save(content, "JPEG")
    return content.getvalue()


def export(book: Manuscript, folder: Path) -> Path:
    path = folder / "out" / "book.epub"
    identifier = "urn:uuid:7d444840-9dc0-41d1-b245-5ffdce74fad2"
    modified = datetime(2026, 3, 1, 12, tzinfo=UTC)
    write_epub(book, path, identifier=identifier, series_position=2, modified=modified)
    return path


def test_the_package_holds_the_books_facts_in_its_language(tmp_path):
    with zipfile.ZipFile(export(replace(CZECH, cover=jpeg()), tmp_path)) as archive:
        package, nav, ncx, title_page, chapter = (
            archive.read(f"EPUB/{name}").decode()
            for name in (
                "content.opf",
                "nav.xhtml",
                "toc.ncx",
                "title-page.xhtml",
                "chapter-001.xhtml",
            )
        )
    facts = ['version="3.0"', "urn:uuid:7d444840", "2026-03-01T12:00:00Z", 'group-position">2<']
    assert all(fact in package for fact in facts)
    assert "Obsah" in nav
    assert "Mlýn" in ncx
    assert "Řeka &amp; jez · Kniha 2" in title_page
    assert "<em>a</em> <strong>b</strong> &lt;c&gt; &amp; d" in chapter


@pytest.mark.parametrize(
    "book", [replace(CZECH, cover=jpeg()), replace(CZECH, author="", series="")]
)
def test_the_export_reads_back_as_the_same_book(tmp_path, book):
    assert replace(read_manuscript(export(book, tmp_path)), skipped=()) == book


AWKWARD = [
    *("Contents", "Preface", "Part One", "Chapter 2", "12", "Page 3", "* * *", "THE END", "Cover"),
    *("*** END OF THE PROJECT GUTENBERG EBOOK ***", "[1] note", "a[1]", "<p>&amp;", "#", "]]>"),
    *("*T*he", "it- self", "a\xa0*b*", "**_x_** y", "", "Copyright 2020"),
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=12), max_size=5).map("\n\n".join)


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.tuples(st.sampled_from(AWKWARD), texts), min_size=1, max_size=4))
def test_chapters_read_back_whatever_they_are_called_or_contain(tmp_path, drafts):
    written = tuple(ManuscriptChapter(title, tidy_chapter(text)) for title, text in drafts)
    assert read_manuscript(export(replace(CZECH, chapters=written), tmp_path)).chapters == written


def test_a_book_without_chapters_is_refused(tmp_path):
    with pytest.raises(InvalidInput, match="no chapters"):
        export(replace(CZECH, chapters=()), tmp_path)


def epubcheck() -> list[str]:
    if DEBIAN_EPUBCHECK.exists() and shutil.which("java"):
        return ["java", "-jar", str(DEBIAN_EPUBCHECK)]
    if program := shutil.which("epubcheck"):
        return [program]
    if os.environ.get("CI"):
        pytest.fail("epubcheck must be installed in CI")
    pytest.skip("epubcheck is not installed")


def test_epubcheck_has_no_warning_for_the_sample_story(tmp_path):
    book = replace(read_manuscript(SAMPLE), cover=jpeg(), author="Anonymous", series="Samples")
    command = [*epubcheck(), "--failonwarnings", str(export(book, tmp_path))]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert result.returncode == 0, result.stdout + result.stderr
