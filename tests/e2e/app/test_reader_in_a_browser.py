"""The public reader, on a phone."""

import pytest
from playwright.sync_api import expect

from operations.books.chapters import read_chapter, save_chapter
from operations.publishing.releases import publish_chapters, set_video_link
from operations.workflows.lock import freeze_chapters
from tests.support.browser import app_alone, button, settle
from tests.support.canon_kit import Canon

TITLES = ("Kapitola 1. Nejneuvěřitelnější převoz", "Mlha", "Maják", "Přístav")
BROKEN_WORDS = """title => [...title.textContent.matchAll(/\\S+/g)].filter((word) => {
  const range = new Range();
  range.setStart(title.firstChild, word.index);
  range.setEnd(title.firstChild, word.index + word[0].length);
  return range.getClientRects().length > 1;
}).map(String)"""


@pytest.fixture
def app(tmp_path):
    prose = "\n\n".join(["Přívoz vyplul za svítání a Ilka stála u zábradlí."] * 40)
    workspace = Canon(tmp_path / "home").add_book(*[prose] * 4, language="cs").workspace
    for number, title in enumerate(TITLES, 1):
        save_chapter(
            workspace, read_chapter(workspace, "tale", number), title=title, markdown=prose
        )
    freeze_chapters(workspace, "tale", None)
    publish_chapters(workspace, "tale", None)
    set_video_link(workspace, "tale", 1, "https://youtu.be/abcdefghijk")
    with app_alone(workspace.home, INKREEL_SIGN_IN="true") as address:
        yield address


def read(page, app, chapter):
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto(f"{app}/read?book=tale&chapter={chapter}")
    page.locator("a.door").wait_for()
    settle(page)
    return page.locator("h1.title")


def test_next_opens_one_chapter_on_at_its_beginning(app, page):
    title = read(page, app, 2)
    button(page, "Další").dblclick(delay=60)
    expect(title).not_to_have_text("Mlha")
    settle(page)
    expect(title).to_have_text("Maják")
    expect(title).to_be_in_viewport()

    button(page, "Předchozí").click()
    expect(title).to_have_text("Mlha")
    expect(title).to_be_in_viewport()


def test_a_title_keeps_its_words_whole_and_the_page_is_czech_throughout(app, page):
    title = read(page, app, 1)
    shown = page.locator(".st-key-reader").inner_text()
    door = page.locator("a.door").inner_text()
    assert (title.evaluate(BROKEN_WORDS), shown.count("Kapitola 1"), door) == (
        [],
        1,
        "Přihlásit se",
    )
    expect(read(page, app, 2).locator("+ .note")).to_have_text("Kapitola 2")
