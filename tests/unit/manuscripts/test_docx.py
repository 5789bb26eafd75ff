"""DOCX as Word, LibreOffice, Google Docs and Scrivener write it."""

import pytest

from inkreel.manuscripts.importer import read_manuscript
from tests.support.manuscript_kit import (
    BARN,
    MILL,
    ROAD,
    WEIR,
    chapters,
    left_out,
    para,
    run,
    write_docx,
)

CENTRED = '<w:jc w:val="center"/>'
PAGE_BREAK = '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'


def style(identifier: str, name: str, more: str = "") -> str:
    return f'<w:style w:styleId="{identifier}"><w:name w:val="{name}"/>{more}</w:style>'


@pytest.fixture
def read(tmp_path):
    return lambda *body, **parts: read_manuscript(write_docx(tmp_path / "a.docx", *body, **parts))


@pytest.mark.parametrize(
    "styles",
    [
        style("S", "heading 1"),
        style("S", "Nadpis 2"),
        style("S", "Überschrift 1"),
        style("S", "Chapter Title"),
        style("S", "見出し", '<w:pPr><w:outlineLvl w:val="0"/></w:pPr>'),
        style("B", "heading 1") + style("S", "Mine", '<w:basedOn w:val="B"/>'),
    ],
)
def test_heading_styles_are_known_in_any_language(read, styles):
    book = read(
        para("mill.", style="S"), para(MILL), para("weir.", style="S"), para(WEIR), styles=styles
    )
    assert chapters(book) == [("mill.", MILL), ("weir.", WEIR)]


@pytest.mark.parametrize(
    ("properties", "look"),
    [("", "<w:b/>"), (CENTRED, ""), ("", '<w:sz w:val="32"/>'), ("<w:pageBreakBefore/>", "")],
)
def test_headings_are_known_by_mere_formatting(read, properties, look):
    book = read(
        *(para("High Water", CENTRED, look='<w:sz w:val="56"/>'), para("by Anonymous", CENTRED)),
        *(
            para("The Mill", properties, look=look),
            para(MILL),
            para("Run!", look="<w:b/>"),
            para(ROAD),
        ),
        *(para("The Weir", properties, look=look), para(WEIR)),
    )
    assert chapters(book) == [("The Mill", MILL, "**Run!**", ROAD), ("The Weir", WEIR)]
    assert (book.title, book.author) == ("High Water", "Anonymous")


def test_a_typescript_for_submission_loses_only_its_cover_sheet(read):
    book = read(
        *(para("Anonymous"), para("anon@example.org"), para("about 40 words")),
        *(para("HIGH WATER", CENTRED), para("by Anonymous", CENTRED)),
        *(
            para(run("It was ") + run("not", '<w:u w:val="single"/>') + run(" his.")),
            para("#", CENTRED),
            para(WEIR),
        ),
        header1=para("Anonymous / WATER / 2"),
    )
    assert chapters(book) == [("HIGH WATER", "It was *not* his.", "* * *", WEIR)]
    assert "Running heads" in left_out(book)


def test_automatic_chapter_numbers_and_dashes_are_written_out(read):
    numbering = "".join(
        f'<w:abstractNum w:abstractNumId="{n}"><w:lvl w:ilvl="0"><w:numFmt w:val="{notation}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl></w:abstractNum>'
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>'
        for n, notation, text in [(1, "upperRoman", "Kapitola %1"), (2, "bullet", "–")]
    )
    listed = '<w:numPr><w:numId w:val="{}"/></w:numPr>'.format
    book = read(
        *(para("Mlýn", style="H"), para("Kdo je tam?", listed(2)), para(style="H"), para(WEIR)),
        styles=style("H", "heading 1", f"<w:pPr>{listed(1)}</w:pPr>"),
        numbering=numbering,
    )
    assert chapters(book) == [("Kapitola I. Mlýn", "– Kdo je tam?"), ("Kapitola II", WEIR)]


def test_tracked_changes_are_accepted(read):
    deleted = "<w:del><w:r><w:delText>red</w:delText></w:r></w:del>"
    book = read(
        para(
            run("The door was ") + deleted + f"<w:ins>{run('green')}</w:ins>",
            "<w:rPr><w:del/></w:rPr>",
        ),
        para(run(" and shut.") + f"<w:moveFrom>{run(MILL)}</w:moveFrom>"),
        para(
            f"<w:moveTo>{run(MILL, '<w:rPrChange><w:rPr><w:i/></w:rPr></w:rPrChange>')}</w:moveTo>"
        ),
    )
    assert chapters(book) == [("Chapter 1", "The door was green and shut.", MILL)]
    assert "Tracked deletions: red" in left_out(book)


def test_notes_comments_and_the_contents_field_are_left_out(read):
    marks = '<w:r><w:footnoteReference w:id="2"/><w:commentReference w:id="1"/></w:r>'
    book = read(
        *(para("High Water", style="Title"), para("Mill 3", style="TOC1"), PAGE_BREAK),
        *(para("Mill", style="Heading1"), para(run(MILL) + marks + run("secret", "<w:vanish/>"))),
        footnotes=para("Of rye."),
        comments=para("Cut this?"),
    )
    assert (book.title, chapters(book)) == ("High Water", [("Mill", MILL)])
    assert all(text in left_out(book) for text in ("Of rye.", "Cut this?", "Mill 3", "secret"))


def test_drop_caps_split_runs_and_character_styles_make_whole_words(read):
    book = read(
        para("T", '<w:framePr w:dropCap="drop"/>', look='<w:b/><w:sz w:val="96"/>'),
        para(
            run("he mil")
            + "<w:r><w:softHyphen/></w:r>"
            + run("ler ")
            + run("knew", '<w:rStyle w:val="E"/>')
            + run(" it.", '<w:i w:val="0"/>')
        ),
        styles=style("E", "Emphasis", "<w:rPr><w:i/></w:rPr>"),
    )
    assert chapters(book) == [("Chapter 1", "The miller *knew* it.")]


def test_text_in_tables_boxes_and_after_line_breaks_is_kept(read):
    box = f"<w:r><w:pict><w:txbxContent>{para(ROAD)}</w:txbxContent></w:pict></w:r>"
    lines = "<w:r><w:br/></w:r>".join(map(run, ["Chapter 1", MILL, WEIR]))
    book = read(para(lines + box), f"<w:tbl><w:tr><w:tc>{para(BARN)}</w:tc></w:tr></w:tbl>")
    assert chapters(book) == [("Chapter 1", MILL, WEIR, ROAD, BARN)]


def test_a_rare_empty_paragraph_is_a_scene_break(read):
    scene = [para(MILL), para(WEIR)] * 5
    assert read(*scene, para(), *scene).chapters[0].text.count("* * *") == 1
    assert "* * *" not in read(*[para(MILL), para()] * 20).chapters[0].text


def test_a_rule_under_a_paragraph_is_a_scene_break_but_an_undrawn_border_is_not(read):
    border = '<w:pBdr><w:bottom w:val="{}"/></w:pBdr>'.format
    book = read(para(MILL, border("single")), para(WEIR), para("", border("nil")), para(ROAD))
    assert chapters(book) == [("Chapter 1", MILL, "* * *", WEIR, ROAD)]


def test_the_title_style_may_mark_chapters(read):
    book = read(para("Mill", style="Title"), para(MILL), para("Weir", style="Title"), para(WEIR))
    assert chapters(book) == [("Mill", MILL), ("Weir", WEIR)]
