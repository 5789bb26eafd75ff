"""A script that prints, as JSON, what its environment holds and whether torch works on the GPU.

It runs in a new process, as one that has imported torch keeps that torch and locks its files.
"""

import json
import sys
from importlib.metadata import distributions
from importlib.util import find_spec


def _run_on_gpu() -> str:
    """Return the GPU's name, after a convolution and a matrix product have run on it."""
    import torch

    device = "mps" if torch.backends.mps.is_available() else "cuda"
    # These load cuDNN and cuBLAS, which merely finding the card does not.
    ones = torch.ones(1, 1, 4, 4, device=device)
    sums = torch.nn.functional.conv2d(ones, torch.ones(1, 1, 3, 3, device=device))
    if (total := (sums @ sums).sum().item()) != 648:
        raise RuntimeError(f"The GPU computed {total} in place of 648.")
    return "Apple GPU" if device == "mps" else torch.cuda.get_device_name()


def _try_torch() -> dict[str, object]:
    try:
        import torch  # noqa: F401
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}
    try:
        return {"torch_imports": True, "gpu": _run_on_gpu()}
    except Exception as error:
        return {"torch_imports": True, "error": f"{type(error).__name__}: {error}"}


def _main() -> None:
    # Reversed, so that of two copies the one that Python imports wins.
    found = reversed(list(distributions()))
    packages = {package.name: package.version for package in found if package.name}
    # Printed before torch is tried, as a broken one can end the process.
    report = {"packages": packages, "has_pip": find_spec("pip") is not None}
    print(json.dumps(report), flush=True)
    if "--without-torch" not in sys.argv:
        print(json.dumps(_try_torch()))


if __name__ == "__main__":
    _main()
