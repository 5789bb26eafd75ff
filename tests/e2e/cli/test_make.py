"""The command line as outside programs meet it: real processes, streams and exit codes."""

import json
import os
import subprocess
import sys

import psutil
import pytest

from inkreel.processes import is_running
from models.workspace import Workspace
from operations.runs.listing import list_runs
from operations.workflows.lock import freeze_chapters
from tests.support.stack import COMMAND, until
from tests.support.story import MANUSCRIPT, write_story


@pytest.fixture
def start(tmp_path):
    (tmp_path / "models").mkdir()
    for users_own in ("models/__init__.py", "tasks.py"):
        (tmp_path / users_own).write_text("raise SystemExit('not ours')", "utf-8")
    variables = {"INKREEL_HOME": str(tmp_path / "Žofie's home 100%")}
    variables |= {"INKREEL_FRAME_SIZE": "128x72", "PYTHONIOENCODING": "ascii"}

    def start(*arguments, command=COMMAND):
        return psutil.Popen(
            [*command, *map(str, arguments)],
            env=os.environ | variables,
            cwd=tmp_path,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    return start


def result_of(process):
    out, err = process.communicate()
    assert process.returncode == 0, err
    return json.loads(out)


def refusal_of(process):
    out, err = process.communicate()
    assert process.returncode and not out and "Traceback" not in err
    return err


def test_a_killed_make_goes_on_and_then_has_nothing_to_do(start, tmp_path):
    story = write_story(tmp_path, MANUSCRIPT.replace("The Ferry", "Ilka's 100%: 1 < 2, ž"))
    make = ("make", story, "--chapter", 1, "--scenes", "3-3", "--out", "my 'out' ž", "--json")
    first = start(*make)
    until(lambda: list(tmp_path.glob("*/media/assets/pictures/[!.]*")), "the first picture")
    children = first.children(recursive=True)
    spoken = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/media/assets/speech/*/*")}
    first.kill()
    first.communicate()
    until(lambda: not any(map(is_running, children)), "its Prefect server to end", 30)
    assert (
        "cut off"
        in result_of(start("status", "low-tide", "--chapter", 1, "--json"))["run"]["error"]
    )

    made = result_of(start(*make))["made"]
    assert (made["narration"], made["clips"]) == (0, 3) and made["pictures"] < 3
    assert {path: path.stat().st_mtime_ns for path in spoken} == spoken
    assert {path.name for path in (tmp_path / "my 'out' ž").iterdir()} == {
        *("episode_1.mp4", "episode_1.srt", "episode_1.vtt"),
        *("thumbnail.jpg", "description.txt", "episode.json"),
    }
    assert "Ilka's 100%: 1 ‹ 2, ž" in (tmp_path / "my 'out' ž/description.txt").read_text("utf-8")

    again = result_of(start(*make))
    assert again["book"] == "low-tide" and set(again["made"].values()) == {0}
    assert list(again["seconds"]) == ["segment", "narrate", "paint", "compose", "merge"]


def test_a_second_run_is_told_about_the_first(start, tmp_path):
    result_of(start("import", write_story(tmp_path), "--json"))
    freeze_chapters(workspace := Workspace(tmp_path / "Žofie's home 100%"), "low-tide", None)
    first = start("produce", "low-tide", "--chapter", 1, "--yes")
    try:
        until(lambda: list_runs(workspace), "the first run")
        assert f"in process {first.pid}" in refusal_of(start("produce", "low-tide", "--chapter", 1))
    finally:
        first.kill()
        first.communicate()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("make", "missing.md", "--out", "out"), "missing.md"),
        (("make", "low tide.md", "--chapter", 9, "--out", "out"), "no chapter 9"),
        (("make", "low tide.md", "--scenes", "9-2", "--out", "out"), "impossible"),
        (("make", "low tide.md", "--music", "tasks.py", "--out", "out"), "not a sound file"),
        (("make", "low tide.md", "--pictures", "models", "--out", "out"), "no pictures"),
        (("make", "low tide.md", "--out", "tasks.py"), "cannot be made a folder"),
        (("status", "nothing", "--chapter", 1), "no book called 'nothing'"),
    ],
)
def test_a_mistake_gets_one_message_that_names_it(start, tmp_path, arguments, cause):
    write_story(tmp_path)
    (message,) = refusal_of(start(*arguments, "--json")).splitlines()
    assert cause in message


def test_commands_that_run_no_flow_load_no_prefect(start, tmp_path):
    timed = [sys.executable, "-X", "importtime", *COMMAND[1:]]
    for arguments in (("import", write_story(tmp_path)), ("status", "low-tide", "--chapter", 1)):
        out, imports = start(*arguments, "--json", command=timed).communicate()
        assert json.loads(out) and "sqlmodel" in imports
        assert not {"prefect", "scipy", "cv2", "onnxruntime"} & set(imports.split())
