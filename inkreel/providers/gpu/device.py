"""The author's GPU: whether torch can use it, and what a model's failures mean."""

import gc
import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec

from inkreel.checks import Check, Outcome
from inkreel.errors import InkreelError, ProviderError
from inkreel.providers.context import ProviderContext
from inkreel.providers.downloads import causes_of, download_failure
from inkreel.providers.gpu.torch_builds import nvidia_smi

SETUP_GPU = "inkreel setup gpu"

_TORCH_REMEDY = f"Run `{SETUP_GPU}`, which installs the torch that suits this machine."
_CLOSE_OTHERS = "Close what else uses the GPU, such as ACE-Step, a local language model or a game."
MEMORY_CHECK = "Free GPU memory"
_MIN_FREE_GIGABYTES = 8
_NO_CONTEXT = ProviderContext()


class OutOfMemory(ProviderError):
    """The work does not fit the GPU's memory. It may fit with more of the model kept off it."""


@dataclass(frozen=True)
class Gpu:
    """An NVIDIA card, as its driver reports it."""

    name: str
    free_gigabytes: float
    gigabytes: float


@dataclass(frozen=True)
class TorchInfo:
    """The installed torch, and the GPU that it sees."""

    version: str
    is_cuda_build: bool = False
    device: str = "cpu"
    gpu_name: str = ""
    capability: tuple[int, int] = (0, 0)
    architectures: tuple[str, ...] = ()
    """What it was compiled for, such as `sm_86` and `compute_90`."""


def require_gpu_extra(*packages: str) -> None:
    """Raise unless they are installed. Call this before importing them."""
    # The hub's client reads this once, when it is imported.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if missing := [name for name in packages if find_spec(name) is None]:
        raise ProviderError(
            f"Local models need Inkreel's `gpu` extra. Missing: {', '.join(missing)}. "
            f"Run `{SETUP_GPU}` to install it."
        )


def hub_token(context: ProviderContext) -> str | None:
    """Return HF_TOKEN. With None, the hub's client uses that of `hf auth login`, if any."""
    token = context.settings.hf_token
    return token.get_secret_value() if token else None


def choose_device(context: ProviderContext) -> str:
    """Return `cuda`, `mps` or, with a warning, `cpu`."""
    require_gpu_extra("torch")
    with translate_errors(context):
        torch = installed_torch()
    if problem := architecture_problem(torch):
        raise ProviderError(problem)
    if torch.device == "cpu":
        reason = why_no_gpu(torch, nvidia_gpu())
        context.warn(f"The model runs on the CPU, which is many times slower. {reason}")
    return torch.device


def installed_torch() -> TorchInfo:
    import torch

    version, is_cuda_build = str(torch.__version__), bool(torch.version.cuda)
    if not torch.cuda.is_available():
        device = "mps" if torch.backends.mps.is_available() else "cpu"
        return TorchInfo(version, is_cuda_build, device)
    name, capability = torch.cuda.get_device_name(), torch.cuda.get_device_capability()
    architectures = tuple(torch.cuda.get_arch_list())
    return TorchInfo(version, is_cuda_build, "cuda", name, capability, architectures)


def nvidia_gpu() -> Gpu | None:
    # Asking torch for the free memory would take some of it for as long as this process lives.
    query = "--query-gpu=name,memory.free,memory.total"
    return parse_gpu(nvidia_smi(query, "--format=csv,noheader,nounits"))


def parse_gpu(report: str) -> Gpu | None:
    row = re.search(r"^(.+), *(\d+), *(\d+)\s*$", report, re.MULTILINE)
    return Gpu(row[1], int(row[2]) / 1024, int(row[3]) / 1024) if row else None


def architecture_problem(torch: TorchInfo) -> str:
    """Say why this torch has no code for its card; empty if it has."""
    builds = []
    for name in torch.architectures:
        if match := re.match(r"(sm|compute)_(\d+)", name):
            builds.append((match[1], divmod(int(match[2]), 10)))
    needed = torch.capability
    # Machine code (sm) serves one generation; the driver compiles PTX (compute) for later ones.
    usable = [at for kind, at in builds if at <= needed and (kind != "sm" or at[0] == needed[0])]
    if usable or not builds:
        return ""
    needs = f"the {torch.gpu_name}, which needs sm_{needed[0]}{needed[1]}"
    has = f"it was built for {', '.join(torch.architectures)}"
    if needed < min(at for _, at in builds):
        return f"torch {torch.version} no longer supports {needs}: {has}. {_TORCH_REMEDY}"
    return f"torch {torch.version} is too old for {needs}: {has}. {_TORCH_REMEDY}"


def why_no_gpu(torch: TorchInfo, gpu: Gpu | None) -> str:
    if gpu is None:
        return "No GPU was found. If there is an NVIDIA card, install its latest driver."
    if not torch.is_cuda_build:
        return (
            f"torch {torch.version} is a CPU-only build, so it cannot use the {gpu.name}. "
            f"{_TORCH_REMEDY}"
        )
    return (
        f"torch {torch.version} cannot reach the {gpu.name}. Install NVIDIA's latest driver, "
        "restart the machine, and see that CUDA_VISIBLE_DEVICES does not hide the card."
    )


def free_memory() -> None:
    """Give back the memory of models that nothing refers to any more."""
    gc.collect()
    if (torch := sys.modules.get("torch")) is None:
        return
    # After a CUDA fault every call fails, and would hide the error that matters.
    with suppress(RuntimeError):
        if torch.cuda.is_initialized():
            torch.cuda.empty_cache()
        elif torch.backends.mps.is_available():
            torch.mps.empty_cache()


def gpu_checks() -> list[Check]:
    try:
        require_gpu_extra("torch")
        with translate_errors():
            torch = installed_torch()
    except ProviderError as error:
        unchecked = Check("CUDA", Outcome.UNCHECKED, "That takes a working torch.")
        return [Check("torch", Outcome.FAILED, str(error)), unchecked, memory_check(nvidia_gpu())]
    return checks_of(torch, nvidia_gpu())


def checks_of(torch: TorchInfo, gpu: Gpu | None) -> list[Check]:
    installed = Check("torch", Outcome.PASSED, f"Version {torch.version}.")
    if torch.device == "mps":
        return [installed, Check("GPU", Outcome.PASSED, "torch uses Apple's GPU.")]
    if torch.device == "cpu":
        return [
            installed,
            Check("CUDA", Outcome.FAILED, why_no_gpu(torch, gpu)),
            Check("GPU architecture", Outcome.UNCHECKED, "That takes CUDA."),
            memory_check(gpu),
        ]
    problem = architecture_problem(torch)
    outcome = Outcome.FAILED if problem else Outcome.PASSED
    return [
        installed,
        Check("CUDA", Outcome.PASSED, f"torch sees the {torch.gpu_name}."),
        Check("GPU architecture", outcome, problem or "torch has code for this card."),
        memory_check(gpu),
    ]


def memory_check(gpu: Gpu | None) -> Check:
    if gpu is None:
        return Check(
            MEMORY_CHECK, Outcome.UNCHECKED, "nvidia-smi, of NVIDIA's driver, reported no card."
        )
    detail = f"{gpu.free_gigabytes:.1f} of {gpu.gigabytes:.1f} GB on the {gpu.name}."
    if gpu.free_gigabytes >= min(_MIN_FREE_GIGABYTES, gpu.gigabytes * 2 / 3):
        return Check(MEMORY_CHECK, Outcome.PASSED, detail)
    return Check(MEMORY_CHECK, Outcome.FAILED, f"Only {detail} {_CLOSE_OTHERS}")


@contextmanager
def translate_errors(context: ProviderContext = _NO_CONTEXT, model: str = "") -> Iterator[None]:
    """Turn any failure to download, load or run `model`, a hub id, into a `ProviderError`."""
    try:
        yield
    except InkreelError:
        raise
    except Exception as error:
        causes = causes_of(error)
        # Their frames would keep the model on the GPU for as long as the error lives.
        for cause in causes:
            traceback.clear_frames(cause.__traceback__)
        details = " ".join(f"{type(cause).__name__} {cause}" for cause in causes).lower()
        if _FULL_GPU.search(details):
            raise OutOfMemory(f"The GPU ran out of memory. {_CLOSE_OTHERS}") from None
        quoted = f"{type(error).__name__}: {' '.join(str(error).split()[:50])}"
        if remedy := remedy_for(details):
            message = f"{remedy} ({quoted})"
        else:
            message = download_failure(error, model, has_token=bool(hub_token(context)))
        message = message or f"{model or 'The model'} failed with {quoted}"
        # The original is dropped too, as it may quote the token.
        message = re.sub(r"\bhf_[A-Za-z0-9]{20,}", "[secret]", message)
        raise context.error(message) from None


_FULL_GPU = re.compile(
    r"outofmemoryerror|(cuda|hip|mps)[\w :]* out of memory|(cublas|cudnn)_status_alloc_failed"
)
_REMEDIES = (
    ("no kernel image", f"This build of torch has no code for the card. {_TORCH_REMEDY}"),
    (
        "driver on your system is too old|driver version is insufficient",
        "NVIDIA's driver is too old for this torch. Install the latest, and restart the machine.",
    ),
    (
        "paging file is too small|error 1455|defaultcpuallocator|cannot allocate memory"
        "|memoryerror",
        "The machine's own memory (RAM) ran out. Close other programs, enlarge the paging file "
        "or swap, or choose a smaller model.",
    ),
    (
        r"error loading .*\.dll|dll load failed",
        "Windows could not load torch's libraries. Install Microsoft's Visual C++ "
        f"Redistributable. If that does not help: {_TORCH_REMEDY}",
    ),
    (
        "safetensorerror|unable to load weights",
        "A file of the model is damaged. Delete the model's folder, and download it again.",
    ),
    (
        "cuda error|cublas_status|cudnn_status",
        "The GPU's driver reported a fault, after which this process cannot use the card. "
        "Start Inkreel again; if it recurs, install NVIDIA's latest driver.",
    ),
)


def remedy_for(message: str) -> str:
    """Return the remedy for an error of torch's, or nothing if it is not a known one."""
    return next(
        (remedy for pattern, remedy in _REMEDIES if re.search(pattern, message.lower())), ""
    )
