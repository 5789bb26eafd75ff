"""Explaining a native library that Windows cannot load."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from inkreel.errors import InkreelError

# What Python, ctypes and torch say, in English whatever the system's language:
# "DLL load failed while importing cv2", "Could not find module 'C:\...\ctranslate2.dll'",
# 'Error loading "C:\...\c10.dll" or one of its dependencies'.
_LOAD_FAILURE = re.compile(r"DLL load failed|(Could not find module|Error loading) .*\.dll")

_RUNTIME_REMEDY = (
    "Install the latest Microsoft Visual C++ Redistributable, from "
    "https://aka.ms/vs/17/release/vc_redist.x64.exe, and try again."
)
_OPENCV_REMEDY = "On an N edition of Windows, add the Media Feature Pack under Optional features."


@contextmanager
def explain_load_failures() -> Iterator[None]:
    """Turn a failure to load a DLL into an error that names the remedy."""
    try:
        yield
    except (ImportError, OSError) as error:
        if not _LOAD_FAILURE.search(str(error)):
            raise
        remedy = _OPENCV_REMEDY if "importing cv2" in str(error) else _RUNTIME_REMEDY
        cause = str(error).strip().rstrip(".")
        raise InkreelError(f"Windows cannot load a library ({cause}). {remedy}") from error


def check_native_libraries() -> str:
    """Load the libraries that need DLLs which Windows may lack."""
    # CTranslate2 and torch need the same runtime as ONNX Runtime.
    with explain_load_failures():
        import cv2
        import onnxruntime
    return f"ONNX Runtime {onnxruntime.__version__} and OpenCV {cv2.__version__} load."
