"""It notes its orders in the file STAND_IN_NOTES, and some descriptions make it misbehave."""

import json
import os
import time
from pathlib import Path

import numpy as np
import torch


class MusicGen:
    sample_rate, frame_rate = 32_000, 50

    @staticmethod
    def get_pretrained(name, device):
        if not name.startswith("facebook/"):
            token = os.environ.get("HF_TOKEN")
            raise OSError(f"RepositoryNotFoundError for {name} with {token}\nMore advice")
        model = MusicGen()
        model.notes = {"name": name, "device": device, "pid": os.getpid()}
        return model

    def set_generation_params(self, *, duration, temperature=1.0, top_p=0.0):
        self.frames = int(duration * self.frame_rate)
        self.notes |= {"temperature": temperature, "top_p": top_p}

    def set_custom_progress_callback(self, callback):
        self.report = callback

    def generate(self, descriptions, progress=False):
        (description,) = descriptions
        notes = self.notes | {"description": description}
        Path(os.environ["STAND_IN_NOTES"]).write_text(json.dumps(notes), "utf-8")
        for step in range(self.frames if progress else 0):
            self.report(step, self.frames)
        if "crash" in description:
            print("Fatal Python error: Segmentation fault")
            os._exit(139)
        if "hang" in description:
            time.sleep(600)
        if "vast" in description:
            raise RuntimeError("CUDA out of memory. Tried to allocate 2.00 GiB")
        channels = 2 if "stereo" in notes["name"] else 1
        shape = 1, channels, self.frames * self.sample_rate // self.frame_rate
        return np.random.uniform(-1.5, 1.5, shape).view(torch.Tensor)
