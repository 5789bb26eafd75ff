"""Only the author discards typed text, whatever other tabs, reloads and runs do."""

import pytest
from playwright.sync_api import expect

from agents.arthur.craft_notes import ProposedNote
from agents.arthur.guides import Layer
from models.queries.books import find_book, record_state
from operations.books.chapters import read_chapter
from operations.writing.craft import read_craft, save_notes
from tests.support.browser import app_alone, button, dialog, new_page, settle
from tests.support.stack import until

EDITOR = "chapter?book=low-tide&chapter=2&view=edit"


@pytest.fixture
def app(studio):
    with app_alone(studio.workspace.home) as address:
        yield address


def box(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def opened(page, address):
    page.goto(address)
    settle(page)
    return page


def is_kept(workspace, words):
    return any(words in file.read_text("utf-8") for file in workspace.home.glob("drafts/[!.]*"))


def type_until_kept(workspace, field, words):
    field.fill(words)
    until(lambda: is_kept(workspace, words), "the draft", 120)
    settle(field.page)


def test_two_tabs_on_one_chapter_each_keep_their_words(studio, app, page):
    workspace = studio.workspace
    first, second = (opened(p, f"{app}/{EDITOR}") for p in (page, new_page(page.context.browser)))
    type_until_kept(workspace, box(first, "Text"), "Words of the first tab.")

    button(second, "Save as a new version").click()
    expect(second.get_by_text("Nothing has changed.")).to_be_visible()
    assert is_kept(workspace, "Words of the first tab.")

    type_until_kept(workspace, box(second, "Text"), "Rival prose")
    button(second, "Save as a new version").click()
    expect(second.get_by_text("Saved as version 2.")).to_be_visible()
    button(first, "Save as a new version").click()
    refusal = dialog(first, "That could not be done")
    expect(refusal).to_contain_text("Rival prose")
    expect(refusal).to_contain_text("Words of the first tab.")
    assert is_kept(workspace, "Words of the first tab.")

    first.reload()
    expect(box(first, "Text")).to_have_value("Words of the first tab.")
    button(first, "Save mine anyway").click()
    expect(first.get_by_text("Saved as version 3.")).to_be_visible()
    texts = [read_chapter(workspace, "low-tide", 2, n).text for n in (2, 3)]
    assert texts == ["Rival prose", "Words of the first tab."]
    assert not list(workspace.home.glob("drafts/*"))


def test_steady_typing_outlives_a_reload_to_the_last_letter(studio, app, page):
    editor = box(opened(page, f"{app}/{EDITOR}"), "Text")
    editor.select_text()
    page.keyboard.type(typed := "The heron had not yet made up its mind about the eel", delay=40)
    page.reload()
    settle(page)
    expect(editor).to_have_value(typed)
    until(lambda: is_kept(studio.workspace, typed), "the draft", 120)


def test_typing_in_craft_stays_when_a_lock_files_its_note(studio, app, page):
    workspace = studio.workspace
    guide = box(opened(page, f"{app}/desk?book=low-tide&view=craft"), "Guide")
    guide.press_sequentially("Keep the gulls")
    settle(page)
    with workspace.db.write() as session:
        book = find_book(session, "low-tide")
        save_notes(workspace, session, book, [ProposedNote(Layer.BOOK, "Fewer adverbs.")])
        book.title = "Lower Tide"  # a sign that the page has been drawn again
        record_state(session, book, "Renamed")
    expect(page.locator("h1.title")).to_have_text("Lower Tide")
    settle(page)
    page.keyboard.type(" quiet.")
    expect(guide).to_have_value("Keep the gulls quiet.")
    expect(page.get_by_text("Fewer adverbs.").first).to_be_visible()

    button(page, "Keep both").click()
    button(page, "Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    saved = read_craft(workspace, "low-tide")[-1].text
    assert "Keep the gulls quiet." in saved and "Fewer adverbs." in saved


@pytest.mark.parametrize("way_out", ["a click outside", "Escape"])
def test_a_new_canon_section_outlives_its_dialog(studio, app, page, way_out):
    button(opened(page, f"{app}/canon?book=low-tide&view=documents"), "Add a section").click()
    box(page, "Heading").fill("Tides")
    words = box(page, "Text; none deletes the section")
    words.press_sequentially("They come twice a day.")
    if way_out == "Escape":
        page.keyboard.press("Escape")
    else:
        page.mouse.click(5, 450)
    expect(page.get_by_role("dialog")).to_have_count(0)
    until(lambda: is_kept(studio.workspace, "They come twice a day."), "the draft", 120)

    page.reload()
    button(page, "Add a section").click()
    expect(words).to_have_value("They come twice a day.")
    expect(box(page, "Heading")).to_have_value("Tides")
    button(page, "Save").click()
    expect(page.locator(".document")).to_contain_text(["They come twice a day."])
    assert not is_kept(studio.workspace, "They come twice")


def test_a_message_that_is_not_sent_yet_outlives_a_reload_and_another_page(app, page):
    message = opened(page, f"{app}/teo").get_by_test_id("stChatInputTextArea")
    message.press_sequentially("What is left")
    page.reload()
    expect(message).to_have_value("What is left")

    page.get_by_role("link", name="Pictures").click()
    expect(page.locator("h1.title")).to_have_text("Pictures")
    settle(page)
    page.go_back()
    expect(message).to_have_value("What is left")
