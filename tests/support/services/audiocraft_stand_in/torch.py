"""As much of torch as the script uses. STAND_IN_CARD is the generation of the card it sees."""

import os
from types import SimpleNamespace

import numpy as np

__version__ = "2.6.0"
_CARD = os.environ.get("STAND_IN_CARD")

version = SimpleNamespace(cuda="12.4")
cuda = SimpleNamespace(
    is_available=lambda: bool(_CARD),
    get_device_name=lambda: "RTX",
    get_device_capability=lambda: (int(_CARD), 0),
    get_arch_list=lambda: ["sm_80", "sm_90"],
)
manual_seed = np.random.seed
unbind = np.unstack


class Tensor(np.ndarray):
    def float(self):
        return self.astype(np.float32)

    def cpu(self):
        return self

    def numpy(self):
        return np.asarray(self)
