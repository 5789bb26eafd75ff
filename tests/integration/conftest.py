import pytest

from operations.runs.context import RunContext
from tests.support.arthur_kit import ArthurDriver
from tests.support.canon_kit import Canon
from tests.support.shop_kit import Shop


@pytest.fixture
def impatient(monkeypatch):
    """Retries do not wait."""
    pause = RunContext.pause
    monkeypatch.setattr(RunContext, "pause", lambda ctx, seconds: pause(ctx, 0))


@pytest.fixture
def arthur(openai, tmp_path, impatient):
    return ArthurDriver(tmp_path / "home", openai)


@pytest.fixture
def canon(openai, tmp_path):
    return Canon(tmp_path / "home", embedder="openai", **openai.settings)


@pytest.fixture
def shop(openai, tmp_path):
    return Shop(tmp_path / "home", embedder="openai", **openai.settings).stocked()
