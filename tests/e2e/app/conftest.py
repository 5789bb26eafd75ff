import os
from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from tests.support.browser import APP, PATIENCE_MS, NoBrowser, chromium, new_page
from tests.support.pages import drawn
from tests.support.studio_kit import stored_studio
from ui.app.components.layout import script_of


@pytest.fixture
def studio(tmp_path, tmp_path_factory):
    return stored_studio(tmp_path, tmp_path_factory)


@pytest.fixture
def visit(monkeypatch):
    def visit(workspace, address):
        monkeypatch.setenv("INKREEL_HOME", str(workspace.home))
        name, _, query = address.partition("?")
        app = AppTest.from_file(APP, default_timeout=120).run().switch_page(script_of(name))
        app.query_params.update(parse_qsl(query))
        return drawn(app)

    return visit


@pytest.fixture
def page():
    """Ask for it last: Playwright keeps an event loop running, which a flow must not find."""
    expect.set_options(timeout=PATIENCE_MS)
    try:
        with chromium() as browser:
            yield new_page(browser)
    except NoBrowser as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))
