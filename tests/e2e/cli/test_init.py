"""`init` at a terminal and without one."""

import json
import os
import select
import subprocess

import pytest

from inkreel.settings import load_settings
from tests.support.services.gemini_server import KEY
from tests.support.stack import COMMAND, until


def test_without_a_terminal_nothing_is_asked_and_a_failed_trial_is_told(gemini, tmp_path):
    variables = {**os.environ, **gemini.variables, "INKREEL_HOME": str(tmp_path)}
    command = [*COMMAND, "init", "--llm", "gemini:gemini-9", "--narrator", "gemini", "--json"]
    ran = subprocess.run(command, env=variables, stdin=subprocess.DEVNULL, capture_output=True)
    checks = {check["name"]: check["outcome"] for check in json.loads(ran.stdout)["checks"]}
    assert (ran.returncode, checks["Writer"], checks["Narrator, tried"]) == (1, "failed", "passed")
    assert KEY not in (tmp_path / ".env").read_text("utf-8")


def test_at_a_terminal_it_asks_hides_the_key_and_suits_czech(gemini, tmp_path):
    termios = pytest.importorskip("termios", reason="needs a pseudo-terminal")
    terminal, its_end = os.openpty()
    variables = {**os.environ, "GOOGLE_GEMINI_BASE_URL": gemini.url, "INKREEL_HOME": str(tmp_path)}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), its_end)
    process = subprocess.Popen([*COMMAND, "init"], env=variables, start_new_session=True, **streams)
    os.close(its_end)
    shown = b""
    for question, answer in [
        *(("Languages", "cs, en"), ("Language model", "gemeni"), ("Language model", "gemini")),
        *(("Narrator", "gemini"), ("Painter", ""), ("Composer", ""), ("[multilingual]", "")),
        *(("Gemini key", KEY), ("Most dollars", "5"), ("The choices are in", "")),
    ]:
        start = len(shown)
        while question.encode() not in shown[start:]:
            assert select.select([terminal], [], [], 300)[0], shown.decode()
            shown += os.read(terminal, 4096)
        if answer == KEY:  # what is typed before the echo goes off is thrown away
            until(lambda: not termios.tcgetattr(terminal)[3] & termios.ECHO, "a hidden prompt")
        os.write(terminal, f"{answer}\n".encode())
    assert process.wait(60) == 0, shown.decode()
    os.close(terminal)
    assert KEY.encode() not in shown and len(gemini.spoken) == 1
    settings = load_settings(tmp_path)
    assert (settings.embedder, settings.monthly_cap) == ("multilingual", 5)
    assert settings.gemini_api_key.get_secret_value() == KEY
