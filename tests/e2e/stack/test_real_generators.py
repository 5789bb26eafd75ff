"""An episode on the stack with every real generator's client, and a quota that runs out."""

import json
from pathlib import Path

import pytest

from models.tables.columns import now
from models.workspace import Workspace
from operations.runs.queue import update_run
from tests.support.needs import needs
from tests.support.services.ace_step_server import AceStepServer
from tests.support.services.gemini_server import KEY
from tests.support.services.tiny_flux import tiny_flux
from tests.support.stack import until

pytestmark = [pytest.mark.stack, needs("torch", "diffusers")]


def test_an_episode_is_parked_by_its_quota_and_ends_by_itself(stack_with_book, gemini, tmp_path):
    with AceStepServer() as ace_step:
        stack = stack_with_book(
            **gemini.variables,
            **dict.fromkeys(("INKREEL_LLM", "INKREEL_NARRATOR", "INKREEL_EMBEDDER"), "gemini"),
            INKREEL_PAINTER=f"diffusers:{tiny_flux(tmp_path / 'tiny-flux')}",
            INKREEL_COMPOSER="ace-step",
            INKREEL_ACE_STEP_URL=ace_step.url,
        )
        gemini.speech_left = 2
        with stack:
            parked = stack.run("produce", "low-tide", "--chapter", 1, "--scenes", "3-3", "--yes")
            assert "Estimated cost" in parked.stderr and "parked until" in parked.stderr

            gemini.speech_left = 2
            update_run(Workspace(stack.home), 1, resume_at=now())
            output = until(
                lambda: stack.ask("status", "low-tide", "--chapter", 1)["output"], "the episode"
            )
            records = [
                stack.api("POST", f"{what}/filter", {})
                for what in ("flow_runs", "task_runs", "logs", "artifacts", "deployments")
            ]
            assert len(stack.flow_runs("generate-media")) == 2

    credits = str(json.loads(Path(output, "episode.json").read_text("utf-8"))["credits"])
    assert all(name in credits for name in ("gemini-3.8-flash-tts", "tiny-flux", "ACE-Step"))
    (ctx,) = ace_step.jobs.values()
    assert (ctx.fields["bpm"], ctx.fields["lm_temperature"]) == (66, 0.8)
    assert KEY not in f"{records}{stack.log.read_text('utf-8')}"
    files = [file for file in stack.home.rglob("*") if file.is_file()]
    assert not [file for file in files if KEY.encode() in file.read_bytes()]
