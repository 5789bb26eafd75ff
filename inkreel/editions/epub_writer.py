"""A book as EPUB 3, with the `toc.ncx` that older readers need."""

import re
from datetime import UTC, datetime
from html import escape
from io import BytesIO
from pathlib import Path

from ebooklib import epub

from inkreel import files
from inkreel.errors import InvalidInput
from inkreel.manuscripts.manuscript import Manuscript, ManuscriptChapter
from inkreel.manuscripts.readers.epub_package import GENERATOR
from inkreel.text.languages import Terms, terms_in
from inkreel.text.markup import SCENE_BREAK, paragraph_html, paragraphs

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_STYLE = """\
body { line-height: 1.4; }
h1 { font-size: 1.5em; font-weight: normal; margin: 3em 0 2em; text-align: center;
     page-break-after: avoid; }
p { margin: 0; text-indent: 1.3em; orphans: 2; widows: 2; }
h1 + p, p.scene-break + p { text-indent: 0; }
p.scene-break { margin: 1.2em 0; text-align: center; text-indent: 0; page-break-after: avoid; }
.title-page h1 { font-size: 2.2em; margin: 25% 0 1em; }
.title-page p { margin: 0.8em 0; text-align: center; text-indent: 0; }
.title-page .author { font-size: 1.3em; }
.title-page .series { font-style: italic; margin-top: 3em; }
.cover { margin: 0; text-align: center; }
.cover img { max-height: 100%; max-width: 100%; }
nav ol { list-style: none; padding: 0; }
nav li { margin: 0.5em 0; }
"""
_PAGE = """\
<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops" \
lang="{language}" xml:lang="{language}">
<head>
<title>{title}</title>
<link rel="stylesheet" type="text/css" href="style.css"/>
</head>
<body>
{body}
</body>
</html>
"""


class _Page(epub.EpubHtml):
    """Written as given: EbookLib would parse it again as HTML, and re-indent the paragraphs."""

    def get_content(self, default: bytes | None = None) -> bytes:
        return bytes(self.content)


def write_epub(
    book: Manuscript,
    path: Path,
    *,
    identifier: str,
    series_position: int | None,
    modified: datetime,
) -> None:
    """Write the book. `identifier` is the same for all its exports, so readers keep their place."""
    if not book.chapters:
        raise InvalidInput(f"“{book.title}” has no chapters to export. Lock one first.")
    terms = terms_in(book.language)
    volume = _book_with_metadata(book, identifier, series_position)
    volume.add_item(epub.EpubItem("style", "style.css", "text/css", _STYLE.encode()))
    front = [_page("title-page", terms.title_page, _title_page(book, series_position, terms), book)]
    volume.guide = [{"type": "title-page", "href": "title-page.xhtml", "title": terms.title_page}]
    if book.cover:
        picture = "cover.png" if book.cover.startswith(b"\x89PNG") else "cover.jpg"
        volume.set_cover(picture, book.cover, create_page=False)
        image = f'<img src="{picture}" alt="{terms.cover}: {_escape(book.title)}"/>'
        body = f'<section class="cover" epub:type="cover">{image}</section>'
        front.insert(0, _page("cover", terms.cover, body, book))
        volume.guide.insert(0, {"type": "cover", "href": "cover.xhtml", "title": terms.cover})
    chapters = []
    for number, chapter in enumerate(book.chapters, 1):
        title = chapter.title.strip() or f"{terms.chapter} {number}"
        chapters.append(_page(f"chapter-{number:03}", title, _chapter(chapter), book))
    navigation = epub.EpubNav(title=terms.contents)
    navigation.add_link(href="style.css", rel="stylesheet", type="text/css")
    for item in (*front, *chapters, navigation, epub.EpubNcx()):
        volume.add_item(item)
    volume.toc = chapters
    volume.spine = [*front, navigation, *chapters]
    volume.guide.append({"type": "text", "href": chapters[0].file_name, "title": chapters[0].title})
    options = {
        "mtime": modified.astimezone(UTC),
        "landmark_title": terms.contents,
        "epub3_pages": False,
    }
    # In memory first, since EbookLib's own `write_epub` swallows a failure to write.
    packed = BytesIO()
    writer = epub.EpubWriter(packed, volume, options)
    writer.process()
    writer.write()
    files.write_bytes(path, packed.getvalue())


def _book_with_metadata(
    book: Manuscript, identifier: str, series_position: int | None
) -> epub.EpubBook:
    volume = epub.EpubBook()
    volume.set_identifier(identifier)
    volume.set_title(_valid_in_xml(book.title).strip() or terms_in(book.language).book)
    volume.set_language(book.language)
    volume.set_unique_metadata("OPF", "generator", "", {"name": "generator", "content": GENERATOR})
    if author := _valid_in_xml(book.author).strip():
        volume.add_author(author, role="aut")
    if series := _valid_in_xml(book.series).strip():
        volume.add_metadata(
            None, "meta", series, {"property": "belongs-to-collection", "id": "series"}
        )
        refinements = {"collection-type": "series"}
        calibre = {"calibre:series": series}
        if series_position is not None:
            refinements["group-position"] = calibre["calibre:series_index"] = str(series_position)
        for name, value in refinements.items():
            volume.add_metadata(None, "meta", value, {"refines": "#series", "property": name})
        for name, value in calibre.items():
            volume.add_metadata(None, "meta", "", {"name": name, "content": value})
    return volume


def _page(name: str, title: str, body: str, book: Manuscript) -> _Page:
    page = _Page(uid=name, file_name=f"{name}.xhtml", title=_valid_in_xml(title))
    page.content = _PAGE.format(language=book.language, title=_escape(title), body=body).encode()
    return page


def _title_page(book: Manuscript, series_position: int | None, terms: Terms) -> str:
    lines = [f"<h1>{_escape(book.title)}</h1>"]
    if book.author:
        lines.append(f'<p class="author">{_escape(book.author)}</p>')
    if book.series:
        position = "" if series_position is None else f" · {terms.book} {series_position}"
        lines.append(f'<p class="series">{_escape(book.series)}{position}</p>')
    return "\n".join(['<section class="title-page" epub:type="titlepage">', *lines, "</section>"])


def _chapter(chapter: ManuscriptChapter) -> str:
    lines = [f"<h1>{_escape(chapter.title)}</h1>"]
    for span in paragraphs(chapter.text):
        paragraph = span.of(chapter.text)
        if paragraph == SCENE_BREAK:
            lines.append(f'<p class="scene-break" role="separator">{SCENE_BREAK}</p>')
        else:
            lines.append(_valid_in_xml(paragraph_html(paragraph)))
    return "\n".join(['<section epub:type="chapter" role="doc-chapter">', *lines, "</section>"])


def _valid_in_xml(text: str) -> str:
    return _NOT_IN_XML.sub("", text)


def _escape(text: str) -> str:
    return escape(_valid_in_xml(text))
