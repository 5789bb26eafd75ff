"""MusicGen through Meta's audiocraft, in an interpreter of its own that ends with each take."""

import json
import re
from pathlib import Path
from typing import Any

from inkreel.checks import Check, Outcome
from inkreel.errors import InkreelError, ProviderError
from inkreel.files import temporary_folder
from inkreel.processes import Program
from inkreel.providers.context import ProviderContext as ProviderContext
from inkreel.providers.gpu import device
from inkreel.providers.music.audiocraft.environment import SCRIPT, SETUP, built_python
from inkreel.providers.music.musicgen_checkpoints import (
    MusicGenBase,
    checkpoint_of,
    description_of,
    to_stereo,
)
from inkreel.providers.protocols import Audio, MusicBrief
from inkreel.scenes.music_brief import check_music_brief

_REMEDIES = {
    r"out of memory": "Close what else uses the GPU, or choose audiocraft:small.",
    r"RepositoryNotFound|GatedRepo": "Check the model's name. A private one needs HF_TOKEN.",
    r"ConnectionError|LocalEntryNotFound|connect to": "Check the connection to huggingface.co.",
    r"state_dict\.bin": "That model is not in audiocraft's format. Try the composer musicgen.",
}


class AudiocraftComposer(MusicGenBase):
    provider = "audiocraft"
    _has_composed = False

    def compose(self, brief: MusicBrief) -> Audio:
        import numpy as np

        brief = check_music_brief(brief)
        with temporary_folder() as folder:
            sound = Path(folder, "sound.npy")
            take = {
                "model": self._checkpoint(),
                "description": description_of(brief),
                "seconds": brief.seconds,
                "temperature": brief.temperature,
                "top_p": brief.top_p,
                "seed": brief.seed % 2**32,
                "file": str(sound),
            }
            answer = self._run_script({"take": take})
            channels = np.load(sound)
        torch = _torch_info(answer)
        if torch.device == "cpu" and not self._has_composed:
            reason = self._why_no_gpu(torch)
            self._context.warn(f"audiocraft ran on the CPU, which is many times slower. {reason}")
        self._has_composed = True
        return to_stereo(channels, answer["rate"], brief.seconds)

    def checks(self) -> list[Check]:
        try:
            self._checkpoint()
            answer = self._run_script({})
        except InkreelError as error:
            return [Check("audiocraft", Outcome.FAILED, str(error))]
        torch = _torch_info(answer)
        detail = f"Version {answer['audiocraft']}, on torch {torch.version}, in {self._python()}."
        if torch.device == "cpu":
            gpu = Outcome.FAILED, self._why_no_gpu(torch)
        elif device.architecture_problem(torch):
            gpu = Outcome.FAILED, f"Its torch has no code for the card. {self._torch_remedy()}"
        else:
            gpu = Outcome.PASSED, f"It sees the {torch.gpu_name}."
        return [Check("audiocraft", Outcome.PASSED, detail), Check("audiocraft's GPU", *gpu)]

    def _checkpoint(self) -> str:
        # `debug` is audiocraft's own test model, which makes noise and downloads nothing.
        return "debug" if self._choice == "debug" else checkpoint_of(self._choice)

    def _python(self) -> Path:
        if configured := self._context.settings.audiocraft_python:
            if not (python := configured.expanduser().absolute()).is_file():
                raise ProviderError(
                    f"INKREEL_AUDIOCRAFT_PYTHON is {python}, but there is no such file. Give the "
                    f"python of an environment that has audiocraft, or unset it and run `{SETUP}`."
                )
            return python
        if built := built_python():
            return built
        raise ProviderError(f"audiocraft needs an environment of its own. Run `{SETUP}`.")

    def _run_script(self, request: dict[str, Any]) -> dict[str, Any]:
        settings = self._context.settings
        variables = {
            "HF_HUB_DISABLE_TELEMETRY": "1",
            # The hub's client then reports a download into a pipe too, which shows it to be alive.
            "TQDM_POSITION": "-1",
        }
        if token := device.hub_token(self._context):
            variables["HF_TOKEN"] = token
        with temporary_folder() as folder:
            request_file, answer_file = Path(folder, "request.json"), Path(folder, "answer.json")
            request_file.write_text(json.dumps(request), "utf-8")
            with Program(
                [self._python(), SCRIPT, request_file, answer_file], variables=variables
            ) as script:
                while (code := script.exit_code(wait=0.5)) is None:
                    if script.silent_seconds > settings.request_seconds:
                        raise self._context.error(
                            f"audiocraft made no progress for {settings.request_seconds:g} seconds "
                            "(INKREEL_REQUEST_SECONDS), and was stopped. Its last lines:\n"
                            f"{script.log_tail()}"
                        )
                    self._context.pause(0)
            if not answer_file.is_file():
                raise self._context.error(
                    f"audiocraft's interpreter ended with exit code {code} and no answer. The "
                    f"machine may have run out of memory; if not, {self._repair_advice()} "
                    f"Its last lines:\n{script.log_tail()}"
                )
            answer = json.loads(answer_file.read_text("utf-8"))
        if "error" in answer:
            raise self._context.error(self._explain(answer["error"], answer["stage"]))
        return answer

    def _explain(self, error: str, stage: str) -> str:
        cause = error.strip().partition("\n")[0][:400].rstrip(".")
        if stage == "importing":
            problem = f"{self._python()} cannot import audiocraft: {cause}."
            return f"{problem} To mend that, {self._repair_advice()}"
        remedies = {"no kernel image": self._torch_remedy(), **_REMEDIES}
        remedy = next((text for pattern, text in remedies.items() if re.search(pattern, error)), "")
        return f"audiocraft failed while {stage} ({self._choice}): {cause}. {remedy}".strip()

    def _why_no_gpu(self, torch: device.TorchInfo) -> str:
        gpu = device.nvidia_gpu()
        if gpu and not torch.is_cuda_build:
            return f"Its torch is a CPU-only build. {self._torch_remedy()}"
        return device.why_no_gpu(torch, gpu)

    def _repair_advice(self) -> str:
        if self._context.settings.audiocraft_python:
            return f"repair that environment, or unset INKREEL_AUDIOCRAFT_PYTHON and run `{SETUP}`."
        return f"run `{SETUP}` again."

    def _torch_remedy(self) -> str:
        is_chosen = self._context.settings.audiocraft_python
        run = "Unset INKREEL_AUDIOCRAFT_PYTHON and run" if is_chosen else "Run"
        return f"{run} `{SETUP}`, which installs the torch that suits the card."


def _torch_info(answer: dict[str, Any]) -> device.TorchInfo:
    facts = answer["torch"]
    lists = {name: tuple(value) for name, value in facts.items() if isinstance(value, list)}
    return device.TorchInfo(**facts | lists)
