"""What an EPUB's style sheets do to its text, sound or broken."""

import pytest

from inkreel.manuscripts.importer import read_manuscript
from tests.support.manuscript_kit import MILL, page, write_source_epub

BODY = f'<h1>Mill</h1><p>{MILL} It was <span id="w" class="a šikmé">not</span> his.</p>'
PLAIN, ITALIC, HIDDEN = "It was not his.", "It was *not* his.", "It was his."
SLANT = ".a { font-style: italic }"


@pytest.fixture
def last_sentence(tmp_path):
    def read(css, head=""):
        extra = {"OEBPS/one": page(BODY).replace("</head>", f"{head}</head>"), "OEBPS/b.css": SLANT}
        path = write_source_epub(tmp_path / "a.epub", {"one": BODY}, css=css, extra=extra)
        return read_manuscript(path).chapters[0].text.removeprefix(f"{MILL} ")

    return read


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("SPAN.a.šikmé { FONT-STYLE: Italic !important }", ITALIC),
        ("#w { font-style: italic } span.a { font-style: normal }", ITALIC),
        (f"{SLANT} span {{ font-style: normal }}", ITALIC),
        (f"{SLANT} .šikmé {{ font-style: normal }}", PLAIN),
        ('.a { content: "}/*"; background: url(a;b); font-style: /* so */ italic }', ITALIC),
        (
            f'@charset "utf-8"; @font-face {{ font-style: normal }} @page {{ @top {{}} }} {SLANT}',
            ITALIC,
        ),
        (".a { font-style: italic", ITALIC),
        (f"@media screen, print {{ {SLANT} }}", ITALIC),
        (".a { display: none }", HIDDEN),
        (".a { display: none } @media all { .a { display: inline } }", PLAIN),
        (".a::before, .a:hover, nav .a, .a[hidden], p.a { display: none }", PLAIN),
    ],
)
def test_rules_apply_as_in_a_browser(last_sentence, css, expected):
    assert last_sentence(css) == expected


@pytest.mark.parametrize(
    "media", ["print", "amzn-kf8", "amzn-mobi", "not screen", "screen and (max-width: 9em)"]
)
def test_rules_for_print_or_one_device_hide_nothing(last_sentence, media):
    assert last_sentence(f"@media {media} {{ .a {{ display: none }} }} {SLANT}") == ITALIC
    assert last_sentence("", f'<style media="{media}">.a {{ display: none }}</style>') == PLAIN
    assert last_sentence("", f'<link rel="stylesheet" media="{media}" href="b.css"/>') == PLAIN
    assert last_sentence("", f"<style>@import 'b.css' {media};</style>") == PLAIN


@pytest.mark.parametrize("source", ["'b.css'", "url(b.css)", 'url( "b.css" ) screen'])
def test_an_imported_sheet_counts(last_sentence, source):
    assert last_sentence("", f"<style>@import {source};</style>") == ITALIC


@pytest.mark.parametrize(
    "css",
    [
        "{" * 20_000,
        "@media all {" * 5_000,
        f".a {{ display: {'f(' * 20_000} }}",
        f".a {{ font-size: {'9' * 5_000}px }}",
        "/* never closed",
        '} .a { display: "never closed\n } @import; @media all;',
        "x " * 5_000 + "span { display: none }",
        bytes(range(256)),
    ],
    ids=lambda css: repr(css[:16]),
)
def test_a_broken_sheet_costs_neither_text_nor_the_next_sheet(last_sentence, css):
    assert last_sentence(css, f"<style>{SLANT}</style>") == ITALIC
