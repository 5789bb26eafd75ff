"""Installing the torch that suits this machine, and the `gpu` extra, into Inkreel's environment."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from inkreel.errors import ProviderError
from inkreel.files import temporary_folder
from inkreel.machine import BUNDLE
from inkreel.providers.gpu.device import SETUP_GPU, remedy_for
from inkreel.providers.gpu.torch_builds import TORCH_VERSION, build_for, format_version, read_driver

_PROBE = Path(__file__).with_name("probe.py")
_CONSTRAINTS = BUNDLE / "constraints.txt"


@dataclass(frozen=True)
class Environment:
    """What `probe.py` found."""

    packages: dict[str, str]
    """Versions, by canonical name."""
    has_pip: bool
    error: str = ""
    gpu: str = ""
    """The GPU on which torch ran. If this is empty, `error` says why."""
    torch_imports: bool = False

    def has(self, requirement: Requirement) -> bool:
        version = self.packages.get(canonicalize_name(requirement.name))
        return version is not None and requirement.specifier.contains(version, prereleases=True)


@dataclass(frozen=True)
class GpuPlan:
    machine: str
    """The card and its driver, in words."""
    torch: str | None
    """The requirement to install, or None if the torch that is there stays."""
    index: str | None
    """Where torch comes from; None for the installer's usual index."""
    libraries: list[str]
    """What the `gpu` extra lacks besides."""
    environment: Environment


def plan_gpu_setup(torch_index: str | None = None) -> GpuPlan:
    """Work out what to install, and change nothing. `torch_index` is a mirror of PyTorch's."""
    environment = _probe()
    extra = _gpu_extra()
    libraries = [
        f"{library.name}{library.specifier}"
        for name, library in extra.items()
        if name != "torch" and not environment.has(library)
    ]
    if environment.gpu and environment.has(extra["torch"]):
        machine = f"torch {environment.packages['torch']} works on the {environment.gpu}."
        return GpuPlan(machine, None, None, libraries, environment)
    if sys.platform == "darwin":
        machine = "A Mac needs no CUDA: the usual torch drives Apple's GPU."
        return GpuPlan(machine, f"torch=={TORCH_VERSION}", torch_index, libraries, environment)
    if (driver := read_driver()) is None:
        raise ProviderError(
            "No NVIDIA card was found: nvidia-smi, which comes with its driver, cannot be run. "
            "If there is one, install NVIDIA's latest driver, restart the machine, and run this "
            "again. Without one, keep the embedded painter and composer, or use a service."
        )
    build = build_for(driver)
    machine = (
        f"The {driver.gpu_name} has compute capability {format_version(driver.capability)}, "
        f"and its driver runs CUDA {format_version(driver.cuda)}."
    )
    # With the build in the version, an installer replaces a torch that was built for the CPU.
    torch = f"torch=={TORCH_VERSION}+{build.name}"
    return GpuPlan(machine, torch, torch_index or build.index, libraries, environment)


def set_up_gpu(plan: GpuPlan, report: Callable[[str], None]) -> Environment:
    """Install what the plan says, and return the environment once torch has run on the GPU.

    pip and uv download all of a step before they remove anything, so a failed download leaves
    the earlier torch whole.
    """
    if not (plan.torch or plan.libraries):
        return plan.environment
    install = _install_command(plan.environment)
    if plan.torch:
        report("Installing torch.")
        options = ["--index-url", plan.index] if plan.index else []
        if plan.environment.has(Requirement(plan.torch)) and not plan.environment.torch_imports:
            # An interrupted install leaves a torch that installers take for whole.
            _run([*install, *options, "--force-reinstall", "--no-deps", plan.torch], "torch")
        _run([*install, *options, plan.torch], "torch")
    if plan.libraries:
        report("Installing the libraries of the `gpu` extra.")
        with temporary_folder() as folder:
            constraints = _tested_versions(_probe("--without-torch"))
            Path(folder, "tested.txt").write_text(constraints, "utf-8")
            # uv splits a constraint file's path at spaces, so it is named from its own folder.
            _run([*install, "-c", "tested.txt", *plan.libraries], "the libraries", folder)
    report("Trying torch on the GPU.")
    environment = _probe()
    if not environment.gpu:
        remedy = remedy_for(environment.error) or (
            "Install the GPU's latest driver, restart the machine, and see that "
            "CUDA_VISIBLE_DEVICES does not hide the card."
        )
        raise ProviderError(
            f"torch is installed, but did not run on the GPU. {remedy} ({environment.error})"
        )
    return environment


def _gpu_extra() -> dict[str, Requirement]:
    declared = [Requirement(line) for line in requires("inkreel") or []]
    return {r.name: r for r in declared if r.marker and r.marker.evaluate({"extra": "gpu"})}


def _tested_versions(environment: Environment) -> str:
    """Return constraints that give new packages their tested versions, and keep this torch.

    Those that are installed are left free, as Windows cannot replace one that is loaded.
    """
    pins = [f"torch=={environment.packages['torch']}"]
    for line in _CONSTRAINTS.read_text("utf-8").splitlines():
        name, equals, _ = line.partition("==")
        if equals and canonicalize_name(name) not in environment.packages:
            pins.append(line)
    return "\n".join(pins)


def _install_command(environment: Environment) -> list[str]:
    """Return pip's command, or uv's: an environment that uv made has no pip."""
    if not environment.has_pip:
        if uv := shutil.which("uv"):
            return [uv, "pip", "install", "--python", sys.executable]
        _run([sys.executable, "-P", "-m", "ensurepip"], "pip")
    return [sys.executable, "-P", "-m", "pip", "install", "--disable-pip-version-check"]


def _run(command: list[str], what: str, folder: Path | None = None) -> None:
    # The installer's progress goes to standard error, which keeps standard output for the result.
    if subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=2).returncode:
        raise ProviderError(
            f"Installing {what} failed; the installer's reason is above. What was installed "
            "before is kept. Check the connection, that the disk has 10 GB free and that no other "
            f"Inkreel is running, then run `{SETUP_GPU}` again."
        )


def _probe(*options: str) -> Environment:
    command = [sys.executable, "-P", str(_PROBE), *options]
    process = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    reports = [json.loads(line) for line in process.stdout.splitlines() if line.startswith('{"')]
    if not reports:
        raise ProviderError(f"Inkreel's environment cannot be read: {process.stderr}")
    packages = {str(canonicalize_name(name)): v for name, v in reports[0]["packages"].items()}
    crash = {"error": f"torch ended its process with code {process.returncode}."}
    trial = reports[1] if len(reports) > 1 else crash
    return Environment(packages, reports[0]["has_pip"], **trial)
