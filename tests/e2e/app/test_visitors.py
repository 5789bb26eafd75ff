"""`inkreel serve`, as a visitor and as the owner, in a browser."""

import os
import re
import subprocess
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from inkreel.processes import kill_all
from operations.access.sign_in import password_setting
from operations.providers.env_file import write_settings
from operations.publishing.questions import reads_since
from operations.publishing.releases import set_video_link
from tests.support.browser import APP, app_alone, button, choose, settle
from tests.support.shop_kit import LATER, UNPUBLISHED, Shop
from tests.support.stack import COMMAND, free_port
from ui.app.components.layout import SCRIPTS

PASSWORD = "a password of the owner's"
PUBLIC = {"shelves", "series", "volume", "read", "wiki", "bookstore", "home"}


@pytest.fixture
def workspace(tmp_path):
    return Shop(tmp_path / "home").stocked().workspace


@contextmanager
def served(workspace):
    process = psutil.Popen(
        [*COMMAND, "serve", "--port", str(port := free_port())],
        env={**os.environ, "INKREEL_HOME": str(workspace.home)},
        stdout=subprocess.PIPE,
    )
    try:
        assert str(port).encode() in process.stdout.readline()
        yield f"http://127.0.0.1:{port}", process
    finally:
        kill_all([*process.children(recursive=True), process])


def ask(page, question):
    count = page.get_by_test_id("stChatMessage").count()
    page.get_by_test_id("stChatInputTextArea").fill(question)
    page.get_by_test_id("stChatInputTextArea").press("Enter")
    expect(page.get_by_test_id("stChatMessage")).to_have_count(count + 2)
    settle(page)
    return page.get_by_test_id("stChatMessage").last.inner_text()


@pytest.mark.parametrize("command", [["serve"], ["up", "--host", "0.0.0.0"]])
def test_it_does_not_start_without_a_password(workspace, command):
    environment = {**os.environ, "INKREEL_HOME": str(workspace.home)}
    ran = subprocess.run([*COMMAND, *command], env=environment, capture_output=True, timeout=120)
    assert ran.returncode == 1 and b"inkreel password" in ran.stderr


def test_a_visitor_reads_and_asks_but_reaches_nothing_private(workspace, page):
    write_settings(workspace, password_setting(PASSWORD))
    set_video_link(workspace, "tale", 1, "https://youtu.be/abcdefghijk")
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", received.append))

    def was_sent(word):
        return any(word.encode() in frame for frame in received)

    with served(workspace) as (address, process):
        scripts = {file.stem for file in (APP.parent / "views").glob("[a-z]*.py")}
        addresses = (scripts - set(SCRIPTS.values())) | set(SCRIPTS)
        for name in sorted(addresses - PUBLIC):
            page.goto(f"{address}/{name}?book=tale&chapter=3")
            expect(page.locator("h1.title")).to_have_text("For the owner only")
        page.goto(f"{address}/read?book=tale&chapter=3")
        expect(page.get_by_text("Nothing is published at this address")).to_be_visible()
        page.goto(f"{address}/wiki?series=tale&title=ilka")
        expect(page.get_by_text("no such page")).to_be_visible()

        page.goto(f"{address}/shelves")  # the owner's address of it, which they will pass on
        settle(page)
        expect(page.get_by_role("link", name="tale")).to_be_visible()
        expect(page.get_by_text("Page not found")).to_have_count(0)
        page.goto(f"{address}/bookstore")
        page.get_by_role("link", name="tale").click()
        button(page, "Start reading").click()
        expect(page.locator(".prose")).to_contain_text("fed the gulls herring")
        expect(page.get_by_role("link", name="Watch on YouTube")).to_have_attribute(
            "href", re.compile("abcdefghijk$")
        )
        assert "how far" in ask(page, "Who fed the gulls?")
        button(page, "I have read this").click()
        expect(page.get_by_test_id("stChatMessage")).to_have_count(0)
        assert "herring" in ask(page, "Who fed the gulls?")
        assert "cannot find" in ask(page, "Where was the brass key?")
        page.get_by_role("link", name="Wiki").click()
        page.get_by_role("link", name="Old Brann").click()
        expect(page.locator("blockquote")).to_contain_text("lighthouse")
        assert not was_sent(LATER) and not was_sent("Orsolya")
        page.get_by_role("combobox").click()
        page.get_by_role("option", name="Chapter 2").click()
        expect(page.get_by_test_id("stChatMessage")).to_have_count(0)
        assert LATER in ask(page, "Where was the brass key?")
        assert "cannot find" in ask(page, "Who was poisoned?")
        assert was_sent(LATER) and not was_sent(UNPUBLISHED)
        assert [(r.chapter, r.reads) for r in reads_since(workspace)] == [(1, 1)]

        page.get_by_role("link", name="Sign in").click()
        for typed in ("a wrong guess", PASSWORD):
            page.get_by_label("The owner's password").fill(typed)
            page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_text("The studio is read-only")).to_be_visible()
        assert "inkreel_owner" not in page.evaluate("document.cookie")
        page.goto(f"{address}/teo")
        expect(page.get_by_test_id("stChatMessage")).to_contain_text("Nothing waits for you")
        page.goto(f"{address}/book?book=tale&view=publishing")
        choose(page, button(page.locator(".st-key-card-row-release-2"), "Change"), "Withdraw")
        expect(page.locator(".st-key-card-row-release-2")).to_contain_text("Not published")
        # A page that was drawn for the owner does nothing once the sign-in is gone.
        write_settings(workspace, password_setting("another long password"))
        choose(page, button(page.locator(".st-key-card-row-release-3"), "Change"), "Publish now")
        # A list waits for the earlier page's title to go, where one text would fail on finding two.
        expect(page.locator("h1.title")).to_have_text(["For the owner only"])
        page.goto(f"{address}/read?book=tale&chapter=3")
        expect(page.get_by_text("Nothing is published at this address")).to_be_visible()
        for child in [process, *process.children(recursive=True)]:
            assert "prefect" not in " ".join(child.cmdline())
        assert not (workspace.home / "prefect").exists()


def test_behind_a_proxy_that_nobody_declared_the_app_is_still_closed(workspace, page):
    with app_alone(workspace.home) as address:
        page.goto(f"{address}/wiki?title=old-brann")
        expect(page.get_by_text(f"Cause of death: {UNPUBLISHED}").first).to_be_visible()
        page.set_extra_http_headers({"X-Forwarded-For": "198.51.100.7"})
        page.goto(f"{address}/system")
        expect(page.locator("h1.title")).to_have_text("For the owner only")
