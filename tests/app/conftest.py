import os

import pytest
from playwright.sync_api import expect

from tests.app.browser import PATIENCE_MS, NoBrowser, chromium, new_page
from tests.workspace.studio_kit import stored_studio


@pytest.fixture
def studio(tmp_path, tmp_path_factory):
    return stored_studio(tmp_path, tmp_path_factory)


@pytest.fixture
def page():
    """Ask for it last: Playwright keeps an event loop running, which a flow must not find."""
    expect.set_options(timeout=PATIENCE_MS)
    try:
        with chromium() as browser:
            yield new_page(browser)
    except NoBrowser as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))
