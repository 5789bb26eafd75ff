import pytest

from operations.job import Job
from tests.workspace.arthur_kit import Office
from tests.workspace.canon_kit import Canon


@pytest.fixture
def impatient(monkeypatch):
    """Retries do not wait."""
    pause = Job.pause
    monkeypatch.setattr(Job, "pause", lambda job, seconds: pause(job, 0))


@pytest.fixture
def office(openai, tmp_path, impatient):
    return Office(tmp_path / "home", openai)


@pytest.fixture
def canon(openai, tmp_path):
    return Canon(tmp_path / "home", embedder="openai", **openai.settings)
