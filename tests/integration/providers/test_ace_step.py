import socket
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest

from inkreel.checks import Outcome
from inkreel.errors import InvalidInput, ProviderError
from inkreel.processes import is_running
from inkreel.providers.context import ProviderContext
from inkreel.providers.gpu import device
from inkreel.providers.music.ace_step.launcher import split_command
from inkreel.providers.protocols import MusicBrief
from inkreel.providers.registry import composer_for
from inkreel.settings import Settings
from tests.support.services.ace_step_server import AceStepServer, music, refusal
from tests.support.services.loopback import HANG_UP, Response

ROOT = Path(__file__).parents[3]
BRIEF = MusicBrief("calm, tichá hudba", 72, "F#m", 10, 0.8, seed=7)
KEY = "a-key-of-the-authors"
HEALTH = SUBMIT = POLL = None
"""Among faults, each lets that request by."""


class Cancelled(Exception):
    pass


@pytest.fixture
def server():
    with AceStepServer(key=KEY) as running:
        yield running


def composer_at(url, *, warn=pytest.fail, pause=lambda _: time.sleep(0.02), **settings):
    settings = Settings(ace_step_url=url, **{"ace_step_key": KEY, **settings})
    return composer_for("ace-step", ProviderContext(settings, warn=warn, pause=pause))


def failure(composer, kind=ProviderError):
    with pytest.raises(kind) as caught:
        composer.compose(BRIEF)
    assert KEY not in str(caught.value)
    return str(caught.value)


def submissions(server):
    return sum(request.path == "/release_task" for request in server.requests)


def test_the_server_understands_the_brief_despite_its_defaults(server):
    composer_at(server.url).compose(BRIEF)

    (job,) = server.jobs.values()
    assert job.fields == {
        **{"prompt": BRIEF.prompt, "lyrics": "[Instrumental]", "bpm": 72, "key_scale": "F# minor"},
        **{"audio_duration": 10, "audio_format": "wav", "batch_size": 1},
        **{"use_random_seed": False, "seed": 7, "lm_temperature": 0.8, "lm_top_p": 0.95},
        **{"thinking": True, "use_cot_caption": False, "use_cot_language": False},
    }


def test_values_at_the_edges_keep_their_meaning(server):
    composer_at(server.url).compose(replace(BRIEF, temperature=0, top_p=1, seed=-1))

    (job,) = server.jobs.values()
    assert job.fields["lm_temperature"] < 0.05
    assert job.fields["lm_top_p"] > 0.99
    assert job.fields["seed"] == 2**32 - 1


@pytest.mark.parametrize("subtype", ["FLOAT", "PCM_16", "PCM_24"])
def test_the_music_arrives_as_it_was_made(server, subtype):
    server.wav_subtype = subtype
    audio = composer_at(server.url).compose(BRIEF)

    (job,) = server.jobs.values()
    assert (audio.rate, audio.samples.shape) == (48_000, (480_000, 2))
    assert np.abs(audio.samples - music(job.fields, 7)).max() < 1e-4


def test_float_samples_past_full_scale_are_scaled_down(server):
    server.gain = 4
    assert np.abs(composer_at(server.url).compose(BRIEF).samples).max() == pytest.approx(1)


def test_a_shortened_take_is_kept_with_a_warning(server):
    server.max_seconds, warnings = 12, []
    audio = composer_at(server.url, warn=warnings.append).compose(replace(BRIEF, seconds=600))

    assert audio.seconds == 12
    assert "12 seconds of music, not 600" in warnings[0]


def test_a_brief_out_of_range_is_never_sent(server):
    with pytest.raises(InvalidInput, match="30 to 300"):
        composer_at(server.url).compose(replace(BRIEF, bpm=20))
    assert not server.requests


def test_a_server_that_is_down_is_named_with_both_remedies(server):
    server.stop()
    composer = composer_at(server.url)

    message = failure(composer)
    assert all(part in message for part in (server.url, "acestep-api", "ACE_STEP_COMMAND"))
    assert [(c.outcome, c.detail) for c in composer.checks()] == [(Outcome.FAILED, message)]


@pytest.mark.parametrize("key", [None, "another-key-entirely"])
def test_a_refused_key_is_not_tried_again_and_fails_the_check(server, key):
    composer = composer_at(server.url, ace_step_key=key)

    assert "ACESTEP_API_KEY" in failure(composer)
    assert submissions(server) == 1
    assert composer.checks()[0].outcome is Outcome.FAILED


def test_the_check_composes_nothing(server):
    assert composer_at(server.url).checks()[0].outcome is Outcome.PASSED
    assert not server.jobs


def test_a_server_that_loads_at_its_first_job_is_said_to_and_is_given_the_time(server):
    server.is_loaded, server.load = False, lambda: time.sleep(0.6)
    (check,) = composer_at(server.url).checks()
    assert check.outcome is Outcome.UNCHECKED
    assert "first job" in check.detail

    assert composer_at(server.url, request_seconds=0.5).compose(BRIEF).seconds == 10


def test_a_busy_server_cannot_be_checked(server):
    server.faults = [server.silence]
    assert composer_at(server.url, request_seconds=0.2).checks()[0].outcome is Outcome.UNCHECKED


@pytest.mark.parametrize("page", [Response(b"<html>"), Response([1]), refusal(404, "Not Found")])
def test_another_service_on_the_port_is_recognised(server, page):
    server.faults = [page]
    assert "is not ACE-Step" in failure(composer_at(server.url))


def test_a_system_proxy_is_not_used_for_loopback(server, monkeypatch):
    with AceStepServer() as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        composer_at(server.url).compose(BRIEF)
    assert not proxy.requests


def test_a_full_queue_is_waited_out(server):
    server.faults, waits = [HEALTH, *[refusal(429, "Server busy: queue is full")] * 2], []
    composer_at(server.url, pause=waits.append).compose(BRIEF)

    assert len(server.jobs) == 1
    assert waits[:2] == [30, 30]


def test_a_queue_that_stays_full_is_reported(server):
    server.faults = [HEALTH, *[refusal(429, "Server busy: queue is full")] * 4]
    assert "queue is full" in failure(composer_at(server.url))


@pytest.mark.parametrize(
    "refused",
    [refusal(400, f"No bpm, {KEY}"), Response({"data": None, "code": 500, "error": "No bpm"})],
)
def test_a_refusal_is_quoted_and_final(server, refused):
    server.faults = [HEALTH, refused]
    assert "No bpm" in failure(composer_at(server.url))
    assert submissions(server) == 1


@pytest.mark.parametrize("lost", [HANG_UP, refusal(500, "Internal Server Error")])
def test_a_submission_whose_answer_was_lost_is_not_doubled(server, lost):
    server.faults = [HEALTH, lambda request: server.answer(request) and lost]
    assert "not sent twice" in failure(composer_at(server.url))
    assert len(server.jobs) == 1


def test_failed_polls_and_downloads_are_repeated_without_a_second_job(server):
    cut_short = Response(b"RIFF", headers={"Content-Length": 999})
    overloaded = refusal(503, "Unavailable")
    server.faults = [HEALTH, SUBMIT, HANG_UP, overloaded, POLL, POLL, HANG_UP, cut_short]

    assert composer_at(server.url).compose(BRIEF).seconds == 10
    assert (submissions(server), server.faults) == (1, [])


def test_a_server_that_is_mute_while_it_loads_its_models_is_waited_for(server, monkeypatch):
    monkeypatch.setattr("inkreel.providers.music.ace_step.client._BRIEF_SECONDS", 0.2)
    server.faults = [server.silence, SUBMIT, *[server.silence] * 5]
    assert composer_at(server.url).compose(BRIEF).seconds == 10


def test_a_server_that_goes_down_during_the_job_is_reported(server):
    composer = composer_at(server.url, pause=lambda _: server.stop())
    assert "stopped answering" in failure(composer)


def test_a_job_that_the_server_forgot_does_not_wait_for_the_deadline(server):
    composer = composer_at(server.url, pause=lambda _: server.jobs.clear())
    assert "no longer knows the job" in failure(composer)
    assert submissions(server) == 1


def test_a_job_that_never_ends_meets_the_deadline(server):
    server.polls_until_done = float("inf")
    message = failure(composer_at(server.url, ace_step_seconds=1))
    assert all(part in message for part in ("INKREEL_ACE_STEP_SECONDS", "Step 3/8"))


@pytest.mark.parametrize(
    ("ending", "explanation"),
    [
        ((2, {"status": 2}), "gave no reason (its last word: Step 3/8)"),
        ((2, {"status": 0}), "after an hour"),
        ((2, {"error": f"Traceback:\n  x\nValueError: {KEY}\nA hint"}), "ValueError: [secret]."),
        ((2, {"error": "torch.OutOfMemoryError: CUDA out of memory."}), "shorter loop"),
        (
            (2, {"error": "RuntimeError: Insufficient free VRAM: need ~1.8 GB, only 0.0 GB"}),
            "ACESTEP_OFFLOAD_DIT_TO_CPU=true",
        ),
        ((2, {"error": "RuntimeError: 5Hz LM init failed: off"}), "ACESTEP_INIT_LLM=true"),
        ((1, {"file": ""}), "without saving any audio"),
        ((1, {"file": "/v1/audio?path=elsewhere.wav"}), "outside allowed directory"),
        ((1, {"file": "/health"}), "not audio"),
    ],
)
def test_a_job_that_ends_badly_explains_itself_and_is_not_sent_again(server, ending, explanation):
    server.ending = ending
    assert explanation in failure(composer_at(server.url))
    assert submissions(server) == 1


def test_a_file_that_has_gone_is_reported(server):
    server.faults = [HEALTH, SUBMIT, POLL, POLL, lambda _: server.files.clear()]
    assert "Audio file not found" in failure(composer_at(server.url))


@pytest.mark.parametrize("gain", [0, float("nan")])
def test_silence_and_broken_samples_are_refused(server, gain):
    server.gain = gain
    assert "silence or broken samples" in failure(composer_at(server.url))


def test_the_key_never_follows_a_file_to_another_server(server):
    with AceStepServer() as other:
        composer, address = composer_at(server.url), f"{other.url}/v1/audio?path=a"
        server.faults = [HEALTH, SUBMIT, POLL, POLL, Response(b"", 302, {"Location": address})]
        failure(composer)
        for file in (address, address.removeprefix("http:"), address.replace("http://", "@")):
            server.ending = 1, {"file": file}
            assert "not on its server" in failure(composer)
    assert not other.requests


@pytest.mark.parametrize(
    ("command", "windows", "words"),
    [
        (r"C:\O'Hara\uv.exe run --port 1", True, [r"C:\O'Hara\uv.exe", "run", "--port", "1"]),
        (r'"C:\ACE Step\py.exe" --at="D:\a #1"', True, [r"C:\ACE Step\py.exe", r"--at=D:\a #1"]),
        (r"/opt/ace\ step/run 'a b'", False, ["/opt/ace step/run", "a b"]),
    ],
)
def test_a_command_is_split_as_its_system_would(command, windows, words):
    assert split_command(command, windows=windows) == words


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def starting(port, command=None, **options):
    command = command or f'"{sys.executable}" -m tests.support.services.ace_step_server {port}'
    options = {"ace_step_command": command, "ace_step_folder": ROOT, **options}
    return composer_at(f"http://127.0.0.1:{port}", **options)


def script(folder, source):
    (file := folder / "a launcher.py").write_text(source, "utf-8")
    return f'"{sys.executable}" "{file}"'


def descendants():
    return set(filter(is_running, psutil.Process().children(recursive=True)))


@pytest.fixture
def started():
    before = descendants()
    return lambda: descendants() - before


@pytest.mark.parametrize(
    ("options", "explanation"),
    [
        ({"ace_step_command": "cd ace && uv run acestep-api"}, "without a shell"),
        ({"ace_step_command": '"uv run'}, "not closed"),
        ({"ace_step_command": "no-such-program x"}, "'no-such-program', which is not a program"),
        ({"ace_step_folder": ROOT / "nowhere"}, "no such folder"),
    ],
)
def test_a_command_that_cannot_run_is_explained_here_and_by_the_check(port, options, explanation):
    composer = starting(port, **options)
    assert explanation in failure(composer, InvalidInput)
    assert explanation in composer.checks()[0].detail


def test_one_server_is_started_for_a_batch_and_ended_as_a_tree(
    port, tmp_path, started, monkeypatch
):
    monkeypatch.setenv("PYTHONSAFEPATH", "1")
    launcher = (
        "import os, subprocess, sys\n"
        "port = os.environ['ACESTEP_API_PORT']\n"
        "subprocess.run([sys.executable, '-m', 'tests.support.services.ace_step_server', port])"
    )
    composer = starting(port, script(tmp_path, launcher))
    assert composer.checks()[0].outcome is Outcome.PASSED
    assert not started()

    try:
        composer.compose(BRIEF)
        tree = started()
        composer.compose(BRIEF)
        assert started() == tree
        assert "ACESTEP_API_KEY" in failure(starting(port, ace_step_key=None))
    finally:
        composer.release()
    assert len(tree) >= 3
    assert not any(map(is_running, tree))


def test_a_server_that_was_running_is_used_and_left_running(server, started):
    composer = starting(server.url.rpartition(":")[2])
    composer.compose(BRIEF)
    assert not started()
    composer.release()
    assert composer.compose(BRIEF).seconds == 10


def test_a_server_that_dies_as_it_starts_is_quoted(port, tmp_path):
    source = "import os, sys; print('🎵', os.environ['ACESTEP_API_KEY']); sys.exit('No weights')"
    message = failure(starting(port, script(tmp_path, source)))
    assert "exit code 1" in message
    assert message.endswith("🎵 [secret]\nNo weights")


@pytest.mark.parametrize(
    ("gigabytes", "own_file", "offload"),
    [(11.9, "", "true"), (24, "", "None"), (11.9, "ACESTEP_OFFLOAD_DIT_TO_CPU=false", "None")],
)
def test_a_started_server_is_given_the_settings_that_suit_the_card(
    port, tmp_path, monkeypatch, gigabytes, own_file, offload
):
    monkeypatch.setattr(device, "nvidia_gpu", lambda: device.Gpu("RTX", gigabytes, gigabytes))
    (tmp_path / ".env").write_text(own_file, "utf-8")
    source = (
        "import os\n"
        "print(*(os.getenv(f'ACESTEP_{n}') for n in ('INIT_LLM', 'NO_INIT', 'OFFLOAD_DIT_TO_CPU')))"
    )
    message = failure(starting(port, script(tmp_path, source), ace_step_folder=tmp_path))
    assert message.endswith(f"true false {offload}")


def test_a_download_that_outlasts_the_deadline_is_not_cut_off(port, tmp_path):
    source = (
        "import sys, time\n"
        "for percent in range(25):\n"
        "    print(f'{percent}%', end='\\r'); time.sleep(0.1)\n"
        "sys.exit('Downloaded')"
    )
    message = failure(starting(port, script(tmp_path, source), ace_step_seconds=2))
    assert message.endswith("Downloaded")


def test_a_server_that_never_listens_is_ended_at_the_deadline(port, tmp_path, started):
    command = script(tmp_path, "import time; time.sleep(600)")
    assert "nothing answered" in failure(starting(port, command, ace_step_seconds=0.3))
    assert not started()


def test_cancelling_the_start_ends_the_server(port, started):
    def cancel(_):
        raise Cancelled

    failure(starting(port, pause=cancel), Cancelled)
    assert not started()


def test_a_started_server_does_not_outlive_a_killed_parent(port):
    source = (
        "from tests.integration.providers.test_ace_step import BRIEF, starting\n"
        f"composer = starting({port}); composer.compose(BRIEF); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", source], cwd=ROOT, **pipes) as parent:
        assert parent.stdout.readline()
        tree = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    deadline = time.monotonic() + 30
    while any(map(is_running, tree)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert tree
    assert not any(map(is_running, tree))
