"""The temporary Prefect server under Ctrl-C and sudden deaths, with real processes."""

import os
import signal
import subprocess
import sys
import tempfile

import psutil
import pytest

from deployments.temporary_server.process import ServerFolder, remove_abandoned_folders
from inkreel.processes import is_running, kill_all
from models.tables import RunState
from models.workspace import Workspace
from operations.runs.listing import list_runs
from tests.support.stack import until
from tests.support.story import write_story

# The command line, held in its first step. Like real work, the step takes a moment to unwind.
HELD_COMMAND = """
import pathlib, signal, time
from operations.runs.context import RunContext
from ui.cli.main import main

def held(ctx, name):
    pathlib.Path("held").touch()
    try:
        ctx.pause(600)
    finally:
        time.sleep(0.5)

RunContext.step = held
signal.signal(signal.SIGINT, signal.default_int_handler)
main()
"""
PRESS_CTRL_C = """
import ctypes, sys
windows = ctypes.windll.kernel32
windows.FreeConsole()
assert windows.AttachConsole(int(sys.argv[1]))
windows.SetConsoleCtrlHandler(None, True)
assert windows.GenerateConsoleCtrlEvent(0, 0)
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def held_make(tmp_path, temporary):
    """Return `make` in a terminal of its own, in the middle of its flow."""
    arguments = ["make", str(write_story(tmp_path)), "--chapter", "1", "--out", "out"]
    command = psutil.Popen(
        [sys.executable, "-P", "-c", HELD_COMMAND, *arguments],
        env=os.environ | {"INKREEL_HOME": str(tmp_path / "home")},
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    until(lambda: (tmp_path / "held").exists() or command.poll() is not None, "the flow")
    assert command.poll() is None, command.stderr.read()
    family = [command, *command.children(recursive=True)]
    yield command
    kill_all(family)
    command.stderr.close()


def servers_of(command):
    children = command.children(recursive=True)
    return [child for child in children if "deployments.temporary_server.server" in child.cmdline()]


def press_ctrl_c(command):
    """Interrupt every process of the command's terminal."""
    if sys.platform == "win32":
        subprocess.run([sys.executable, "-c", PRESS_CTRL_C, str(command.pid)], check=True)
    else:
        os.killpg(command.pid, signal.SIGINT)


def test_ctrl_c_ends_the_command_and_leaves_no_server_or_folder(held_make, temporary, tmp_path):
    servers = servers_of(held_make)
    press_ctrl_c(held_make)
    _, said = held_make.communicate(timeout=90)
    assert "Interrupted. Run it again to go on." in said and "Traceback" not in said
    assert list_runs(Workspace(tmp_path / "home"))[0].run.state is RunState.CANCELLED
    assert servers and not any(map(is_running, servers))
    assert not list(temporary.glob("inkreel-prefect-*"))


def test_a_command_whose_server_dies_ends_and_says_so(held_make, temporary, tmp_path):
    kill_all(servers_of(held_make))
    _, said = held_make.communicate(timeout=90)
    assert held_make.returncode == 1 and "Traceback" not in said
    assert "Error: The temporary Prefect server ended unexpectedly." in said
    run = list_runs(Workspace(tmp_path / "home"))[0].run
    assert run.state is RunState.FAILED and "ended unexpectedly" in run.error
    assert not list(temporary.glob("inkreel-prefect-*"))


def test_a_killed_commands_folder_is_removed_but_never_one_in_use(temporary):
    owner = (
        "from deployments.temporary_server.process import *; f = ServerFolder(); print(); input()"
    )
    with psutil.Popen(
        [sys.executable, "-u", "-c", owner], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        other.stdout.readline()
        (theirs,) = temporary.iterdir()
        ours = ServerFolder()
        (being_made := temporary / "inkreel-prefect-new").mkdir()
        (half_removed := temporary / "inkreel-prefect-old").mkdir()
        for folder in (theirs, half_removed):
            os.utime(folder, (1e9, 1e9))
        remove_abandoned_folders()
        assert set(temporary.iterdir()) == {theirs, ours.path, being_made}

        os.utime(theirs)
        kill_all([other, *other.children()])
    remove_abandoned_folders()
    assert set(temporary.iterdir()) == {ours.path, being_made}
    ours.remove()
    assert set(temporary.iterdir()) == {being_made}
