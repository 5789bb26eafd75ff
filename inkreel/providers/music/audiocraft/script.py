"""`python script.py REQUEST ANSWER`, two JSON files. A request with no take only tries the imports.

It runs in audiocraft's interpreter, which has nothing of Inkreel's and may be Python 3.9.
"""

from __future__ import annotations

import json
import sys
import traceback
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

_STEPS_BETWEEN_REPORTS = 25


def main(request_file: str, answer_file: str) -> int:
    take = json.loads(Path(request_file).read_text("utf-8")).get("take")
    answer: dict[str, Any] = {"stage": "importing"}
    try:
        answer["torch"] = _torch_info()
        _stub_optional_packages()
        answer["audiocraft"] = import_module("audiocraft").__version__
        if take:
            answer["stage"] = "loading"
            model = _load(take["model"], answer["torch"]["device"])
            answer["stage"] = "composing"
            _compose(model, take)
            answer["rate"] = model.sample_rate
    except Exception as error:
        traceback.print_exc()
        answer["error"] = f"{type(error).__name__}: {error}"
    Path(answer_file).write_text(json.dumps(answer), "utf-8")
    return int("error" in answer)


def _torch_info() -> dict[str, Any]:
    import torch

    info = {"version": str(torch.__version__), "is_cuda_build": bool(torch.version.cuda)}
    if not torch.cuda.is_available():
        return {**info, "device": "cpu"}
    return {
        **info,
        "device": "cuda",
        "gpu_name": torch.cuda.get_device_name(),
        "capability": torch.cuda.get_device_capability(),
        "architectures": torch.cuda.get_arch_list(),
    }


def _stub_optional_packages() -> None:
    """audiocraft imports two packages whose builds each fit one torch, and hardly uses them.

    torchaudio serves its training and melodies. It attends with torch, and takes from xformers only
    `unbind`, and any object to mark attention as causal.
    """
    import torch

    if not _can_import("torchaudio"):
        _stub_module(
            "torchaudio", transforms=_stub_module("torchaudio.transforms", MelSpectrogram=None)
        )
    if not _can_import("xformers.ops"):
        used = {"unbind": torch.unbind, "LowerTriangularMask": object}
        _stub_module(
            "xformers", ops=_stub_module("xformers.ops", memory_efficient_attention=None, **used)
        )


def _can_import(name: str) -> bool:
    try:
        import_module(name)
    except Exception:
        return False
    return True


def _stub_module(name: str, **contents: object) -> ModuleType:
    module = sys.modules[name] = module_from_spec(ModuleSpec(name, None))
    vars(module).update(contents)
    return module


def _load(name: str, device: str) -> Any:
    if name == "debug":
        # It would download a spaCy model, only to split words.
        spacy: Any = import_module("spacy")
        spacy.load = lambda _: spacy.blank("en")
    return import_module("audiocraft.models").MusicGen.get_pretrained(name, device=device)


def _compose(model: Any, take: dict[str, Any]) -> None:
    import numpy as np
    import torch

    model.set_generation_params(
        # A little over, as it rounds down to whole frames. It continues past 30 seconds by itself.
        duration=take["seconds"] + 1.5 / model.frame_rate,
        temperature=take["temperature"],
        # Any top_p replaces its own limit to the likeliest 250, and 1 would leave no limit at all.
        top_p=take["top_p"] if take["top_p"] < 1 else 0,
    )
    model.set_custom_progress_callback(_report)
    torch.manual_seed(take["seed"])
    sound = model.generate([take["description"]], progress=True)
    np.save(take["file"], sound[0].float().cpu().numpy())


def _report(steps: int, _: int) -> None:
    if steps % _STEPS_BETWEEN_REPORTS == 0:
        print(f"Composed {steps} steps.", flush=True)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
