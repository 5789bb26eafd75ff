"""A run that moves on disturbs no dialog, focus or playback."""

import pytest
from playwright.sync_api import expect

from inkreel.gates import Gate
from inkreel.video.effects import Effect
from operations.episodes import gates
from tests.support.browser import app_alone, button, settle

EPISODE = "episode?book=low-tide&chapter=1"


@pytest.fixture
def app(studio):
    """The episode waits at the scenes gate."""
    studio.edit(1, effect=Effect.FADE_THROUGH_BLACK)
    with app_alone(studio.workspace.home) as address:
        yield address


def move_on(studio, page):
    step = page.locator(".steps [aria-current]")
    before = step.inner_text()
    gates.approve(studio.workspace, 1, studio.state().question.gate)
    expect(step).not_to_have_text(before)
    settle(page)


def test_a_dialog_keeps_its_typing_and_its_focus(studio, app, page):
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket))
    page.goto(f"{app}/{EPISODE}&view=cuts")
    button(page, "Briefs").first.click()
    title = page.get_by_role("textbox", name="Title")
    title.select_text()
    page.keyboard.type("Casting")
    gates.approve(studio.workspace, 1, Gate.SCENES)
    for _ in range(5):  # the page asks by itself whether work has moved on
        sockets[-1].wait_for_event("framesent")
    settle(page)
    page.keyboard.type(" Off")
    expect(title).to_have_value("Casting Off")

    page.keyboard.press("Escape")
    expect(page.locator(".steps [aria-current]")).to_have_text("Merge")


def test_a_field_keeps_its_focus_though_the_page_would_follow_the_episode(studio, app, page):
    page.goto(f"{app}/{EPISODE}")
    settle(page)
    brief = page.get_by_role("textbox", name="Narrator brief")
    brief.select_text()
    page.keyboard.type("Slowly")
    settle(page)
    move_on(studio, page)
    page.keyboard.type(", and low")
    expect(brief).to_have_value("Slowly, and low")


@pytest.mark.parametrize("view", ["", "&view=soundtrack"])
def test_a_player_plays_on(studio, app, page, view):
    page.goto(f"{app}/{EPISODE}{view}")
    settle(page)
    page.locator("h1.title").click()
    player = page.locator("audio").first.element_handle()
    player.evaluate("audio => (audio.loop = true, audio.play())")
    settle(page)
    move_on(studio, page)
    assert player.evaluate("audio => audio.isConnected && !audio.paused")
