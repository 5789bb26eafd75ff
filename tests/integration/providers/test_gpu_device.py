import errno
import traceback
import weakref

import pytest

from inkreel.checks import Outcome
from inkreel.errors import ProviderError, QuotaSpent
from inkreel.providers.context import ProviderContext
from inkreel.providers.gpu import device
from inkreel.providers.gpu.device import Gpu, TorchInfo
from inkreel.settings import Settings
from tests.support.needs import needs

RTX = Gpu("NVIDIA GeForce RTX 5070", 11.0, 11.9)
CUDA_126 = ("sm_50", "sm_60", "sm_70", "sm_75", "sm_80", "sm_86", "sm_90")
CUDA_128 = ("sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120")
CPU_ONLY = TorchInfo("2.13.0+cpu")


def torch_with(architectures, capability=(12, 0)):
    return TorchInfo("2.6.0", True, "cuda", RTX.name, capability, architectures)


def chosen(monkeypatch, torch, nvidia=RTX):
    monkeypatch.setattr(device, "require_gpu_extra", lambda *_: None)
    monkeypatch.setattr(device, "installed_torch", lambda: torch)
    monkeypatch.setattr(device, "nvidia_gpu", lambda: nvidia)
    warnings = []
    return device.choose_device(ProviderContext(warn=warnings.append)), warnings


def explanation(error, context=None):
    with (
        pytest.raises(ProviderError) as caught,
        device.translate_errors(context or ProviderContext(), "some/model"),
    ):
        raise error
    return caught.value


def test_a_missing_extra_names_the_packages_and_the_command():
    with pytest.raises(ProviderError, match=r"Missing: not_installed\. .*inkreel setup gpu"):
        device.require_gpu_extra("json", "not_installed")


@pytest.mark.parametrize(
    "torch",
    [
        torch_with(CUDA_128),
        torch_with(("sm_90a", "sm_120a")),
        torch_with(CUDA_126, (8, 9)),
        torch_with(("sm_90", "compute_90")),
        torch_with(("gfx1100",), (11, 0)),
        TorchInfo("2.13.0", device="mps"),
    ],
)
def test_a_gpu_that_torch_has_code_for_is_used_without_a_word(monkeypatch, torch):
    assert chosen(monkeypatch, torch) == (torch.device, [])


def test_a_torch_too_old_for_the_card_is_refused_with_the_remedy(monkeypatch):
    with pytest.raises(ProviderError, match=r"too old for the .*5070.*sm_120.*setup gpu"):
        chosen(monkeypatch, torch_with(CUDA_126))


def test_a_card_too_old_for_torch_is_told_from_a_torch_too_old():
    fault = device.architecture_problem(torch_with(CUDA_128, (6, 1)))
    assert "no longer supports" in fault
    assert "inkreel setup gpu" in fault


@pytest.mark.parametrize(
    ("torch", "nvidia", "reason"),
    [
        (CPU_ONLY, RTX, "CPU-only build, so it cannot use the NVIDIA GeForce RTX 5070"),
        (TorchInfo("2.13.0+cu128", is_cuda_build=True), RTX, "latest driver, restart"),
        (CPU_ONLY, None, "No GPU was found"),
    ],
)
def test_falling_to_the_cpu_warns_and_says_why(monkeypatch, torch, nvidia, reason):
    device, [warning] = chosen(monkeypatch, torch, nvidia)
    assert device == "cpu"
    assert reason in warning


def test_the_drivers_report_gives_the_first_card():
    report = "NVIDIA GeForce RTX 5070, 10240, 12288\r\nNVIDIA T400, 1, 2048\r\n"
    assert device.parse_gpu(report) == Gpu(RTX.name, 10, 12)
    assert device.parse_gpu("NVIDIA GB10, [N/A], [N/A]\n") is None


@pytest.mark.parametrize(
    ("torch", "nvidia", "outcomes"),
    [
        (torch_with(CUDA_128), RTX, "PASSED PASSED PASSED PASSED"),
        (torch_with(CUDA_126), RTX, "PASSED PASSED FAILED PASSED"),
        (torch_with(CUDA_128), Gpu(RTX.name, 3, 11.9), "PASSED PASSED PASSED FAILED"),
        (torch_with(CUDA_128), Gpu("A small card", 5.5, 6), "PASSED PASSED PASSED PASSED"),
        (CPU_ONLY, RTX, "PASSED FAILED UNCHECKED PASSED"),
        (CPU_ONLY, None, "PASSED FAILED UNCHECKED UNCHECKED"),
    ],
)
def test_checks_cover_torch_cuda_architecture_and_memory(torch, nvidia, outcomes):
    assert [check.outcome.name for check in device.checks_of(torch, nvidia)] == outcomes.split()


def test_without_torch_cuda_cannot_be_checked(monkeypatch):
    monkeypatch.setattr(device, "find_spec", lambda _: None)
    torch, cuda, _ = device.gpu_checks()
    assert (torch.outcome, cuda.outcome) == (Outcome.FAILED, Outcome.UNCHECKED)
    assert "inkreel setup gpu" in torch.detail


@needs("torch")
def test_checks_read_the_installed_torch():
    import torch

    assert torch.__version__ in device.gpu_checks()[0].detail


@pytest.mark.parametrize(
    ("error", "remedy"),
    [
        (RuntimeError("CUDA error: no kernel image is available for execution"), "setup gpu"),
        (RuntimeError("The NVIDIA driver on your system is too old"), "Install the latest"),
        (RuntimeError("CUDA error: an illegal memory access"), "Start Inkreel again"),
        (OSError("The paging file is too small for this operation. (os error 1455)"), "RAM"),
        (RuntimeError("DefaultCPUAllocator: not enough memory"), "RAM"),
        (MemoryError(), "RAM"),
        (OSError('[WinError 126] Error loading "torch\\lib\\c10.dll"'), "Visual C++"),
        (OSError(errno.ENOSPC, "No space left on device"), "HF_HOME"),
        (KeyError("vae"), "some/model failed with KeyError: 'vae'"),
    ],
)
def test_a_failure_gets_its_remedy(error, remedy):
    explained = explanation(error)
    assert remedy in str(explained)
    assert not isinstance(explained, device.OutOfMemory)


@pytest.mark.parametrize(
    "said",
    [
        "CUDA out of memory. Tried to allocate 90.00 MiB",
        "CUDA error: out of memory",
        "CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`",
        "MPS backend out of memory",
    ],
)
def test_a_full_gpu_is_told_from_other_failures(said):
    assert isinstance(explanation(RuntimeError(said)), device.OutOfMemory)


def test_an_error_that_explains_itself_passes_unchanged():
    error = QuotaSpent("Spent.", resets_at=None)
    assert explanation(error) is error


def test_no_token_reaches_the_message_or_the_traceback():
    token, stored = "from-the-settings", "hf_" + "a" * 34
    context = ProviderContext(Settings.model_construct(hf_token=Settings(hf_token=token).hf_token))
    shown = "".join(traceback.format_exception(explanation(OSError(f"{token} {stored}"), context)))
    assert "[secret] [secret]" in shown
    assert token not in shown
    assert stored not in shown


def test_an_error_does_not_keep_the_model_that_raised_it():
    class Model:
        def run(self):
            alive.append(weakref.ref(self))
            raise RuntimeError("CUDA out of memory")

    alive = []
    with pytest.raises(device.OutOfMemory) as caught, device.translate_errors():
        Model().run()
    device.free_memory()
    assert caught.value
    assert alive[0]() is None
