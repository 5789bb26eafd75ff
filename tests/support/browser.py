"""Real Chromium, and the app served by itself."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
from playwright.sync_api import sync_playwright

from inkreel.machine import BUNDLE
from inkreel.processes import kill_all
from tests.support.stack import free_port, until

APP = BUNDLE / "ui" / "app" / "main.py"
PATIENCE_MS = 120_000
IS_IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"]'
_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]


class NoBrowser(Exception):
    pass


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        on_path = shutil.which("chromium") or shutil.which("chromium-browser")
        program = os.environ.get("CHROMIUM") or on_path or playwright.chromium.executable_path
        if not Path(program).is_file():
            raise NoBrowser(
                "Chromium was not found. Put it on PATH, name it in CHROMIUM, "
                "or run `playwright install chromium`."
            )
        with playwright.chromium.launch(executable_path=program, args=_FLAGS) as browser:
            yield browser


def new_page(browser, **options):
    page = browser.new_page(**{"viewport": {"width": 1360, "height": 900}, **options})
    page.set_default_timeout(PATIENCE_MS)
    return page


@contextmanager
def app_alone(home, **variables):
    """Yield the address of the app on that workspace, with no stack behind it."""
    port = free_port()
    options = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    process = psutil.Popen(
        [
            sys.executable,
            "-P",
            "-m",
            "streamlit",
            "run",
            APP.with_name("server.py"),
            *options,
            "--server.fileWatcherType=none",
        ],
        env={**os.environ, "INKREEL_HOME": str(home), **variables},
        stdout=subprocess.DEVNULL,
    )

    def answers():
        assert process.poll() is None
        with suppress(httpx.HTTPError):
            return httpx.get(f"http://127.0.0.1:{port}/_stcore/health", trust_env=False).is_success

    try:
        until(answers, "the app")
        yield f"http://127.0.0.1:{port}"
    finally:
        kill_all([process, *process.children(recursive=True)])


def settle(page):
    """Wait until the page has been drawn to its end."""
    page.locator("h1.title, [data-testid=stAlertContentError]").first.wait_for()
    page.wait_for_timeout(250)
    page.locator(IS_IDLE).wait_for(state="attached")
    page.locator('[data-testid="stSkeleton"]').first.wait_for(state="detached")


def button(within, label):
    """Find a button by its words, whatever its icon is called."""
    page = getattr(within, "page", within)
    words = page.get_by_text(label, exact=True)
    return within.locator("button:visible").filter(has=words)


def choose(page, menu, choice):
    menu.click()
    page.get_by_role("menuitem", name=choice, exact=True).click()


def dialog(page, title):
    return page.get_by_role("dialog").filter(has=page.get_by_text(title, exact=True))
