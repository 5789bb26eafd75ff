"""PyTorch's builds for CUDA, and which of them suits the card and the driver in this machine."""

import re
import shutil
import subprocess
from dataclasses import dataclass

from inkreel.errors import ProviderError

PYTORCH_INDEX = "https://download.pytorch.org/whl"
TORCH_VERSION = "2.13.0"
"""The tested release. `_BUILDS` is from its support matrix, in PyTorch's RELEASE.md."""

# "CUDA Version: 13.0", or from driver 610 on, "CUDA UMD Version: 13.3"
_CUDA_VERSION = re.compile(r"CUDA (?:UMD )?Version *: *(\d+)\.(\d+)")
# "NVIDIA GeForce RTX 5070, 12.0"
_CARD_ROW = re.compile(r"^(.+), *(\d+)\.(\d+)\s*$", re.MULTILINE)
_UPDATE_DRIVER = "Install NVIDIA's latest driver, restart the machine, and run this again."


@dataclass(frozen=True)
class Driver:
    """NVIDIA's driver, and its first card."""

    gpu_name: str
    capability: tuple[int, int]
    cuda: tuple[int, int]
    """The newest CUDA that it runs."""


@dataclass(frozen=True)
class TorchBuild:
    name: str
    cuda_major: int
    """A driver runs the builds of its own major version of CUDA, and earlier ones."""
    min_capability: tuple[int, int]
    max_capability: tuple[int, int]

    @property
    def index(self) -> str:
        return f"{PYTORCH_INDEX}/{self.name}"


# The preferred one is first. cu132 serves the same cards as cu130, and is experimental.
_BUILDS = (TorchBuild("cu130", 13, (7, 5), (12, 9)), TorchBuild("cu126", 12, (5, 0), (9, 0)))


def nvidia_smi(*options: str) -> str:
    """Return what the driver's tool prints, complaints included; empty if it cannot be run."""
    if not (program := shutil.which("nvidia-smi")):
        return ""
    try:
        process = subprocess.run(
            [program, *options], capture_output=True, encoding="utf-8", errors="replace", timeout=20
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return process.stdout + process.stderr


def read_driver() -> Driver | None:
    """Return None if there is no driver, and raise if there is one that does not work."""
    if not (summary := nvidia_smi().strip()):
        return None
    cuda = _CUDA_VERSION.search(summary)
    if not cuda:
        first_line = summary.splitlines()[0]
        raise ProviderError(f"nvidia-smi reports no CUDA. It says: {first_line}\n{_UPDATE_DRIVER}")
    card = _CARD_ROW.search(nvidia_smi("--query-gpu=name,compute_cap", "--format=csv,noheader"))
    if not card:
        raise ProviderError(f"The driver is too old to say what its card can do. {_UPDATE_DRIVER}")
    return Driver(card[1], (int(card[2]), int(card[3])), (int(cuda[1]), int(cuda[2])))


def build_for(driver: Driver) -> TorchBuild:
    """Return the best build that has code for the card and runs on its driver."""
    supported = [b for b in _BUILDS if b.min_capability <= driver.capability <= b.max_capability]
    if not supported:
        raise ProviderError(
            f"torch {TORCH_VERSION} has no build for the {driver.gpu_name}, whose compute "
            f"capability is {format_version(driver.capability)}. Keep the embedded painter and "
            "composer, or use a service. For a new card, install a newer torch as pytorch.org says."
        )
    for build in supported:
        if build.cuda_major <= driver.cuda[0]:
            return build
    raise ProviderError(
        f"The driver runs CUDA {format_version(driver.cuda)}, and torch needs "
        f"{supported[-1].cuda_major}.0 or newer for the {driver.gpu_name}. {_UPDATE_DRIVER}"
    )


def index_for_this_machine() -> str | None:
    """Return where pip finds the torch for this machine's card, or None if it has no card."""
    driver = read_driver()
    return build_for(driver).index if driver else None


def format_version(version: tuple[int, int]) -> str:
    return f"{version[0]}.{version[1]}"
