"""EPUB as publishers and converters write it."""

import pytest

from inkreel.errors import ManuscriptError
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
    write_source_epub,
)

M, W, R, B = (f"<p>{text}</p>" for text in (MILL, WEIR, ROAD, BARN))
TWO = [("Mill", MILL), ("Weir", WEIR)]


@pytest.fixture
def read(tmp_path):
    return lambda *args, **more: read_manuscript(
        write_source_epub(tmp_path / "a.epub", *args, **more)
    )


@pytest.mark.parametrize(
    ("pages", "links"),
    [
        ({"z": f"<h1>Mill</h1>{M}", "a": f"<h3>Weir</h3>{W}"}, ["z", "a"]),
        ({"a": f'<h2 id="m">Mill</h2>{M}<a id="w"/><hr/><h2>Weir</h2>', "b": W}, ["a#m", "a#w"]),
        ({"a": f'<h2>Mill</h2><a id="m"/>{M}<h2>Weir</h2><a name="w"/>{W}'}, ["a#m", "a#w"]),
        ({"a": f"<h2>Mill</h2>{M}<h2>Weir</h2>{W}"}, ["a#lost", "a#gone"]),
        ({"a": M, "b": W}, ["a", "b"]),
        ({"a": f"<p><b>Mill</b></p>{M}", "b": f"<div>WEIR</div>{W}"}, ["a", "b"]),
        ({"a": f'<h1><img alt="Mill"/></h1>{M}', "b": f"<h1><img/></h1>{W}"}, ["a", "b"]),
        ({"a": '<img src="x"/>', "b": M, "c": '<img src="y"/>', "d": W}, ["a", "c"]),
        ({"a": f"<h1>Mill</h1>{M}", "b": f"<h1>Weir</h1>{W}"}, []),
        ({"a": f"<h1>Mill</h1>{M}", "b": f"<h1>Weir</h1>{W}"}, ["a"]),
        ({"a": f"<h1>Mill</h1><p>{MILL}<br>", "b": f"<H1>Weir</H1><P>{WEIR}&nbsp;"}, ["a", "b"]),
    ],
)
def test_chapters_follow_spine_and_contents_however_they_lie_in_files(read, pages, links):
    assert chapters(read(pages, list(zip(["Mill", "Weir"], links, strict=False)))) == TWO


@pytest.mark.parametrize(
    ("link", "stored"),
    [
        ("Text/High%20Water.xhtml", "OEBPS/Text/High Water.xhtml"),
        ("High%20Water.xhtml", "OEBPS/High%20Water.xhtml"),
        ("../Text/./a.xhtml", "Text/a.xhtml"),
        ("text/A.XHTML", "OEBPS/Text/a.xhtml"),
        ("Text\\a.xhtml", "OEBPS/Text/a.xhtml"),
        ("ml%C3%BDn.xhtml", "OEBPS/mly\u0301n.xhtml"),
        ("/OEBPS/a.xhtml", "OEBPS/a.xhtml"),
    ],
)
def test_paths_are_found_however_they_are_spelled(read, link, stored):
    book = read(
        {link: "", "b": W},
        [("Mill", link), ("Weir", "b")],
        extra={f"OEBPS/{link}": None, stored: page(M)},
    )
    assert chapters(book) == TWO


def test_semantic_markup_gives_parts_titles_and_matter(read):
    def chapter(number, title, text):
        heading = f'<hgroup><h3>{number}</h3><p epub:type="title">{title}</p></hgroup>'
        return f'<section epub:type="chapter">{heading}{text}</section>'

    book = read(
        {
            "i": f'<body epub:type="frontmatter"><h2>A Word First</h2>{R}</body>',
            "p": '<section epub:type="part"><h2>Spring</h2></section>',
            "a": chapter("I", "Mill", f'<p>{MILL}<a epub:type="noteref" href="n#1">1</a></p>'),
            "b": chapter("II", "Weir", W),
            "n": '<section epub:type="endnotes"><h2>Endnotes</h2><p id="1">Of rye.</p></section>',
            "c": f'<section epub:type="colophon">{B}</section>',
        },
        [
            ("A Word First", "i"),
            ("Spring", "p", [("I: Mill", "a"), ("II: Weir", "b")]),
            ("Endnotes", "n"),
            ("Colophon", "c"),
        ],
    )
    assert chapters(book) == [("I. Mill", MILL), ("II. Weir", WEIR)]
    assert all(
        text in left_out(book) for text in ("Of rye.", "Spring", "A Word First", "They found")
    )


def test_a_converted_book_has_its_emphasis_and_headings_in_classes(read):
    css = ".c1 { font-size: 1.6em } span.c2, .x { font-style: italic } .c3 { font-style: normal }"
    text = '<div>It was <span class="c2">not <span class="c3">at</span> all</span> his.</div>'
    book = read(
        {
            "split_000": f'<p class="c1">Mill</p>{M}',
            "split_001": f'{text}<p class="c1">Weir</p>{W}',
        },
        [("Start", "split_000")],
        css=css,
    )
    assert chapters(book) == [("Mill", MILL, "It was *not* at *all* his."), ("Weir", WEIR)]


def test_matter_known_only_from_the_contents_is_left_out(read):
    book = read(
        {
            "t": "<h1>High Water</h1><h2>Anonymous</h2>",
            "d": R,
            "a": f"<p>Chapter 1</p><p>Mill</p>{M}",
            "b": f"<h2>2</h2>{W}",
            "z": B,
        },
        [
            ("High Water", "t"),
            ("Dedication", "d"),
            ("Mill", "a"),
            ("2. Weir", "b"),
            ("About the Author", "z"),
        ],
    )
    assert chapters(book) == [("Chapter 1. Mill", MILL), ("2. Weir", WEIR)]


def test_a_subheading_that_the_contents_pass_over_stays_in_its_chapter(read):
    book = read(
        {"a": f"<h1>Mill</h1>{M}<h2>Later</h2>{R}", "b": f"<h1>Weir</h1>{W}"},
        [("Mill", "a"), ("Weir", "b")],
    )
    assert chapters(book) == [("Mill", MILL, "**Later**", ROAD), TWO[1]]


def test_without_headings_or_contents_each_file_is_a_chapter(read):
    book = read({"a": f"<p>{MLYN}</p>", "b": f"<p>{JEZ}</p>"}, language="en")
    assert chapters(book) == [("Kapitola 1", MLYN), ("Kapitola 2", JEZ)]
    assert "--language" in book.warnings[0]


@pytest.mark.parametrize(
    "opening",
    [
        '<p><span class="dropcap"><b>T</b></span>he',
        '<p><img alt="T" src="t.png"/>he',
        '<div><img alt="T" src="t.png"/></div><p>The',
        '<div class="dropcap">T</div><p>he',
        '<p><span class="dropcap">T</span>\n he',
        '<p>T<span epub:type="pagebreak">12</span>h&#173;e',
    ],
)
def test_drop_caps_are_joined(read, opening):
    assert chapters(read({"a": f"<h1>Mill</h1>{opening}{MILL[3:]}</p>"})) == TWO[:1]


@pytest.mark.parametrize(
    "note",
    [
        '<a href="#n"><sup>1</sup></a></p><p id="n">1. Of rye.</p>',
        '<sup><a id="r" href="#n">1</a></sup></p><p><a id="n" href="#r">1</a> Of rye.</p>',
        '<a class="fnanchor" href="#n">[1]</a></p><div class="footnote"><p>Of rye.</p></div>',
        '<a role="doc-noteref" href="#n">*</a></p><aside role="doc-footnote">Of rye.</aside>',
        "<sup>1</sup></p><p><sup>1</sup> Of rye.</p>",
    ],
)
def test_footnotes_are_left_out(read, note):
    book = read({"a": f"<h1>Mill</h1><p>{MILL}{note}{W}"})
    assert chapters(book) == [("Mill", MILL, WEIR)]
    assert "Of rye." in left_out(book)


@pytest.mark.parametrize(
    "mark",
    [
        "<hr/>",
        "<p>* * *</p>",
        '<p class="scene-break"/>',
        '<p><img alt="* * *"/></p>',
        "<h3>⁂</h3>",
    ],
)
def test_scene_breaks_are_kept(read, mark):
    assert chapters(read({"a": f"<h1>Mill</h1>{M}{mark}{W}"})) == [("Mill", MILL, "* * *", WEIR)]


def test_a_letter_classed_as_a_note_or_an_aside_is_story(read):
    book = read({"a": f'<h1>Mill</h1><div class="note">{M}</div><aside>{W}</aside>{ROAD}'})
    assert chapters(book) == [("Mill", MILL, WEIR, ROAD)]


def test_drm_is_refused_but_a_scrambled_font_is_not(read):
    def encrypted(member):
        return {
            "META-INF/encryption.xml": f'<encryption><CipherReference URI="{member}"/></encryption>'
        }

    assert read({"a": M}, extra=encrypted("OEBPS/font.otf")).chapters[0].text == MILL
    with pytest.raises(ManuscriptError, match="DRM"):
        read({"a": M}, extra=encrypted("OEBPS/a"))
    with pytest.raises(ManuscriptError, match="DRM"):
        read({"a": M}, extra={"META-INF/sinf.xml": "<x/>", "OEBPS/a": bytes(range(256))})


def test_a_missing_chapter_file_is_named(read):
    with pytest.raises(ManuscriptError, match=r"weir\.xhtml is missing"):
        read({"a": M, "weir.xhtml": W}, extra={"OEBPS/weir.xhtml": None})


def test_a_publishers_page_and_a_closing_imprint_are_no_chapters(read):
    story = {name: f"<h2>{name}</h2>{M * 20}" for name in ("Mill", "Weir")}
    front = "<h1>High Water</h1><p>A Tale</p><h2>The River Press</h2><p>Third printing</p>"
    back = "<p>High Water</p><p>ISBN 000</p><p>Set in ten point.</p>"
    book = read({"t": front, **story, "z": back})
    assert chapters(book) == [("Mill", *[MILL] * 20), ("Weir", *[MILL] * 20)]
    assert all(text in left_out(book) for text in ("Third printing", "ISBN"))


def test_a_large_hidden_part_is_warned_of(read):
    book = read({"a": f'<h1>Mill</h1>{M}<div style="display: none">{W * 20}</div>'})
    assert "Hidden text" in book.warnings[0]
