"""`inkreel setup gpu`, with a stand-in nvidia-smi, and a real pip and an index of tiny wheels."""

import io
import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pip
import pytest
from typer.testing import CliRunner

from inkreel.errors import InkreelError, ProviderError
from inkreel.providers.gpu import torch_builds
from inkreel.providers.gpu.install import plan_gpu_setup, set_up_gpu
from inkreel.providers.gpu.torch_builds import TORCH_VERSION, build_for, read_driver
from tests.support.services.loopback import Loopback, Response
from ui.cli.main import app

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in tools are shell scripts")

LINES = (Path(__file__).parents[3] / "constraints.txt").read_text("utf-8").splitlines()
TESTED = dict(line.split("==") for line in LINES if "==" in line)
LIBRARIES = ("accelerate", "diffusers", "sentencepiece", "transformers")
CPU, CUDA = f"{TORCH_VERSION}+cpu", f"{TORCH_VERSION}+cu130"
TORCH = """
import os
from types import SimpleNamespace as Space

class Tensor:
    def __matmul__(self, other): return self
    def sum(self): return self
    def item(self): return 648.0

def ones(*shape, device):
    if "+cu" not in __version__:
        raise AssertionError("Torch not compiled with CUDA enabled")
    return Tensor()

def conv2d(picture, kernel):
    if failure := os.environ.get("CARD_FAILURE"):
        raise RuntimeError(failure)
    return Tensor()

nn = Space(functional=Space(conv2d=conv2d))
backends = Space(mps=Space(is_available=lambda: False))
cuda = Space(get_device_name=lambda: "RTX 5070")
"""


def files_of(name, version):
    record = f"{name}-{version}.dist-info"
    files = {
        f"{name}/__init__.py": f"__version__ = {version!r}\n{TORCH if name == 'torch' else ''}",
        f"{record}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{record}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    if name == "accelerate":
        files[f"{record}/METADATA"] += "Requires-Dist: torch\n"
    listed = "".join(f"{path},,\n" for path in [*files, f"{record}/RECORD"])
    return files | {f"{record}/RECORD": listed}


class Index(Loopback):
    """PyTorch's index at /cu130, and at /usual one whose newest versions are untested."""

    def __init__(self):
        super().__init__()
        self.cuts_downloads = False

    def answer(self, request):
        index, name, *file = request.path.strip("/").split("/")
        if not file:
            versions = [TESTED[name], "99"] if index == "usual" else [CUDA, "99+cu130"]
            wheels = [f"{name}-{version}-py3-none-any.whl" for version in versions]
            page = "".join(f'<a href="{wheel}">{wheel}</a>' for wheel in wheels)
            return Response(page.encode(), headers={"Content-Type": "text/html"})
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as wheel:
            for path, text in files_of(name, file[0].split("-")[1].replace("%2B", "+")).items():
                wheel.writestr(path, text)
        return Response(content.getvalue()[: 100 if self.cuts_downloads else None])


class Machine:
    """An environment with pip and a torch for the CPU, and nothing else on the PATH."""

    def __init__(self, folder):
        venv.create(folder / "my env", symlinks=True)
        self.python = folder / "my env/bin/python"
        self.site = Path(sysconfig.get_path("purelib", "venv", {"base": folder / "my env"}))
        (self.site / "pip").symlink_to(Path(pip.__file__).parent)
        self.tools = folder / "tools"
        self.tools.mkdir()
        self.put("torch", CPU)

    def put(self, name, version):
        for path, text in files_of(name, version).items():
            (self.site / path).parent.mkdir(exist_ok=True)
            (self.site / path).write_text(text, "utf-8")

    def add_tool(self, name, script):
        (self.tools / name).write_text(f"#!/bin/sh\n{script}\n", "utf-8")
        (self.tools / name).chmod(0o755)

    def add_card(self, capability="12.0", cuda="CUDA UMD Version: 13.3"):
        summary = f"| NVIDIA-SMI 610.47    KMD Version: 610.47    {cuda} |"
        self.add_tool(
            "nvidia-smi",
            f'case "$1" in "") echo "{summary}";;\n'
            f'--query-gpu=name,compute_cap) echo "RTX 5070, {capability}";; *) exit 2;; esac',
        )

    def version_of(self, name):
        code = f"import {name}; print({name}.__version__)"
        return subprocess.check_output([self.python, "-c", code], encoding="utf-8").strip()


@pytest.fixture
def machine(tmp_path, monkeypatch):
    machine = Machine(tmp_path)
    for name in [name for name in os.environ if name.startswith(("PIP_", "PYTHONPATH"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
    monkeypatch.setenv("PATH", str(machine.tools))
    monkeypatch.setenv("INKREEL_HOME", str(tmp_path / "no workspace"))
    monkeypatch.setattr(sys, "executable", str(machine.python))
    monkeypatch.setattr(sys, "platform", "linux")
    return machine


@pytest.fixture(autouse=True)
def index(machine, monkeypatch):
    with Index() as index:
        monkeypatch.setattr(torch_builds, "PYTORCH_INDEX", index.url)
        monkeypatch.setenv("PIP_INDEX_URL", f"{index.url}/usual")
        yield index


def setup_gpu(*options):
    done = CliRunner().invoke(app, ["setup", "gpu", "--json", *options], catch_exceptions=False)
    return json.loads(done.stdout)


def test_the_builds_are_those_of_the_tested_torch():
    assert TESTED["torch"] == TORCH_VERSION


@pytest.mark.parametrize(
    ("capability", "cuda", "build"),
    [
        ("12.0", "CUDA UMD Version: 13.3", "cu130"),
        ("7.5", "CUDA Version: 13.0", "cu130"),
        ("8.9", "CUDA Version: 12.8", "cu126"),
        ("6.1", "CUDA Version: 13.0", "cu126"),
    ],
)
def test_the_build_suits_both_card_and_driver(machine, capability, cuda, build):
    machine.add_card(capability, cuda)
    assert build_for(read_driver()).name == build


@pytest.mark.parametrize(
    ("capability", "cuda", "advice"),
    [
        ("12.0", "CUDA Version: 12.8", r"runs CUDA 12\.8, and torch needs 13\.0 .*latest driver"),
        ("8.6", "CUDA Version: 11.8", r"needs 12\.0"),
        ("3.5", "CUDA Version: 11.4", "no build for the RTX 5070"),
        ("[N/A]", "CUDA Version: 11.2", "driver is too old"),
        ("12.0", "CUDA Version: N/A", "reports no CUDA"),
    ],
)
def test_a_driver_or_card_that_no_build_suits_is_explained(machine, capability, cuda, advice):
    machine.add_card(capability, cuda)
    with pytest.raises(ProviderError, match=advice):
        plan_gpu_setup()


def test_without_a_card_only_a_mac_gets_a_torch(monkeypatch):
    with pytest.raises(ProviderError, match="No NVIDIA card was found"):
        plan_gpu_setup()
    monkeypatch.setattr(sys, "platform", "darwin")
    plan = plan_gpu_setup()
    assert (plan.torch, plan.index) == (f"torch=={TORCH_VERSION}", None)


def test_nothing_is_fetched_in_a_dry_run_or_without_agreement(machine, index):
    machine.add_card()
    assert setup_gpu("--dry-run")["packages"][0] == f"torch=={CUDA}"
    with pytest.raises(InkreelError, match="give --yes"):
        setup_gpu()
    assert not index.requests


def test_a_cpu_torch_is_replaced_and_the_extra_gets_its_tested_versions(machine, index):
    machine.add_card()
    done = setup_gpu("--yes")
    assert (done["torch"], done["gpu"]) == (CUDA, "RTX 5070")
    assert [machine.version_of(name) for name in LIBRARIES] == [TESTED[name] for name in LIBRARIES]
    index.requests.clear()
    assert setup_gpu()["packages"] == []
    assert not index.requests


def test_a_failed_download_leaves_the_earlier_torch_whole(machine, index):
    machine.add_card()
    index.cuts_downloads = True
    with pytest.raises(ProviderError, match=r"Installing torch failed.*setup gpu` again"):
        set_up_gpu(plan_gpu_setup(), print)
    assert machine.version_of("torch") == CPU


def test_a_broken_torch_is_mended_and_a_failure_on_the_card_explained(machine, monkeypatch):
    machine.add_card()
    for name in LIBRARIES:
        machine.put(name, TESTED[name])
    for path in files_of("torch", CPU):
        (machine.site / path).unlink()
    (machine.site / f"torch-{CPU}.dist-info").rmdir()
    machine.put("torch", CUDA)
    (machine.site / "torch/__init__.py").write_text("import os; os._exit(3)", "utf-8")
    monkeypatch.setenv("CARD_FAILURE", "The NVIDIA driver on your system is too old")
    with pytest.raises(ProviderError, match=r"did not run on the GPU\. NVIDIA's driver is too old"):
        set_up_gpu(plan_gpu_setup(), print)
    assert machine.version_of("torch") == CUDA


def test_uv_installs_where_there_is_no_pip(machine, index, capfd):
    machine.add_card()
    (machine.site / "pip").unlink()
    machine.add_tool("uv", 'echo "$@"; exit 1')
    with pytest.raises(ProviderError):
        set_up_gpu(plan_gpu_setup(), print)
    asked = f"pip install --python {machine.python} --index-url {index.url}/cu130 torch=={CUDA}"
    assert asked in capfd.readouterr().err
