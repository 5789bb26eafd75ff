"""The table of steps and the retry policy, through the real flow on a real Prefect server."""

from pkgutil import resolve_name

import pytest

from inkreel.errors import Busy, ProviderError
from inkreel.gates import Gate
from inkreel.providers.images.matte import MattePainter
from operations.episodes import images
from operations.episodes.pipeline import (
    PIPELINE,
    EpisodeStatus,
    Stage,
    Step,
    milestones,
    step_label,
)
from operations.episodes.status import standing_of
from tests.support.studio_kit import stored_studio


@pytest.fixture
def stored(tmp_path, tmp_path_factory):
    return stored_studio(tmp_path, tmp_path_factory)


def break_the_painter_once(studio, monkeypatch, error):
    """Ask for every picture again, and fail scene 2's first try. Return a log of the tries."""
    tries, paint = [], MattePainter.paint

    def paint_or_fail(painter, brief):
        from prefect.runtime import task_run  # late, as the runner decides Prefect's settings

        tries.append(attempt := (task_run.name, task_run.run_count))
        if attempt == ("Paint scene 2", 1):
            raise error
        return paint(painter, brief)

    monkeypatch.setattr(MattePainter, "paint", paint_or_fail)
    for number in (1, 2, 3):
        studio.edit(number, paint_again=True)
    return tries


def test_a_passing_error_is_retried_for_its_scene_alone(stored, monkeypatch):
    tries = break_the_painter_once(stored, monkeypatch, OSError("The file is in use."))

    assert stored.produce() == {"pictures": 3, "clips": 3}

    assert sorted(tries) == [
        ("Paint scene 1", 1),
        ("Paint scene 2", 1),
        ("Paint scene 2", 2),
        ("Paint scene 3", 1),
    ]
    picture_ids = [scene.picture.id for scene in stored.state().scenes]
    assert picture_ids == sorted(picture_ids)
    assert stored.state().status is EpisodeStatus.STORED


def test_a_providers_error_is_not_retried_and_the_finished_scenes_are_kept(stored, monkeypatch):
    tries = break_the_painter_once(stored, monkeypatch, ProviderError("The paint ran out."))

    with pytest.raises(ProviderError, match=r"^The paint ran out\.$"):
        stored.produce()

    assert {run_count for _, run_count in tries} == {1}
    painted = {f"Paint scene {s.scene.number}" for s in stored.state().scenes if s.picture}
    assert "Paint scene 1" in painted
    assert painted == {name for name, _ in tries} - {"Paint scene 2"}
    assert standing_of(stored.workspace, "low-tide", 1).run["error"] == "The paint ran out."


def test_a_picture_is_recorded_after_a_busy_database(stored, monkeypatch):
    errors, record = [Busy("The database is locked.")], images.record_picture

    def record_or_fail(*arguments, **options):
        if errors:
            raise errors.pop()
        record(*arguments, **options)

    monkeypatch.setattr(images, "record_picture", record_or_fail)
    stored.edit(2, paint_again=True)

    assert stored.produce() == {"pictures": 1, "clips": 1}
    assert not errors


def write_poster():
    from tasks.context import current_run

    (current_run().workspace.home / "poster.txt").write_text("Low Tide", "utf-8")


@pytest.fixture
def poster_step(stored):
    """A step of this module's own, added with one row before the last."""
    row = Stage(
        "poster",
        run=f"{__name__}:write_poster",
        is_done=lambda state: (state.workspace.home / "poster.txt").exists(),
        label="Drawing the poster",
        status=EpisodeStatus.APPROVED,
        view="Video",
        milestones=["Poster"],
    )
    PIPELINE.insert(-1, row)
    yield
    PIPELINE.remove(row)


def test_one_row_adds_a_step_to_the_flow_the_status_and_the_app(stored, poster_step):
    assert stored.state().next == "poster"
    assert step_label("poster") == "Drawing the poster"
    assert milestones()[-3:] == ["Approve", "Poster", "Store"]

    assert stored.produce() == {}

    assert (stored.workspace.home / "poster.txt").read_text("utf-8") == "Low Tide"
    standing = standing_of(stored.workspace, "low-tide", 1)
    assert (standing.status, standing.run["step"]) == (EpisodeStatus.STORED, "poster")


def test_every_step_and_gate_has_one_row_and_every_step_its_function(stored):
    # `stored` has run a flow, so Prefect is not first imported here, with the wrong settings.
    assert sorted(stage.name for stage in PIPELINE) == sorted([*Step, *Gate])
    for step in (stage for stage in PIPELINE if isinstance(stage.name, Step)):
        assert callable(resolve_name(step.run)) and step.label
