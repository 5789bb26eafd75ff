"""Loading a pipeline, with as much of it kept off the GPU as it takes to fit."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from pathlib import Path
from typing import Any

from inkreel.providers.images.diffusion.presets import ModelPreset


class OffloadLevel(Enum):
    """Each takes less of the GPU's memory than the one before, and more time."""

    MODEL = "model offload"
    GROUP = "group offload"
    SEQUENTIAL = "sequential offload"
    TILED = "sequential offload and VAE tiling"


def offload_levels(model: ModelPreset) -> list[OffloadLevel]:
    """Return the levels to try, the fastest first."""
    return [
        level for level in OffloadLevel if level is not OffloadLevel.MODEL or not model.is_large
    ]


def load_pipeline(model: ModelPreset, folder: Path, device: str, level: OffloadLevel) -> Any:
    import torch
    from diffusers import AutoModel, DiffusionPipeline

    # FLUX overflows in float16. One type for all devices also gives a seed the same noise on each.
    dtype = torch.bfloat16
    path, parts = str(folder), {}
    with _without_loading_bars():
        # Apple's GPUs have no fp8.
        if model.is_fp8 and device != "mps":
            # It shrinks before the text encoders are loaded, which spares RAM.
            transformer = AutoModel.from_pretrained(path, subfolder="transformer", dtype=dtype)
            transformer.enable_layerwise_casting(torch.float8_e4m3fn, compute_dtype=dtype)
            parts["transformer"] = transformer
        pipeline = DiffusionPipeline.from_pretrained(path, dtype=dtype, **parts)
    pipeline.set_progress_bar_config(disable=True)
    if level is OffloadLevel.MODEL:
        pipeline.enable_model_cpu_offload(device=device)
    elif level is OffloadLevel.GROUP:
        _offload_groups(pipeline, device)
    else:
        pipeline.enable_sequential_cpu_offload(device=device)
    if level is OffloadLevel.TILED:
        # Not every pipeline has a VAE, nor can every VAE tile.
        with suppress(AttributeError, NotImplementedError):
            pipeline.vae.enable_tiling()
    return pipeline


def _offload_groups(pipeline: Any, device: str) -> None:
    import torch
    from diffusers.hooks import apply_group_offloading

    # No streams: they lock the weights' pages in RAM, of which Windows allows only a part.
    for name, part in pipeline.components.items():
        if name == "transformer":
            apply_group_offloading(part, device, offload_type="block_level", num_blocks_per_group=1)
        elif name.startswith(("text_encoder", "unet")) and part is not None:
            # Their blocks are nested too deep for `block_level`, which would move them whole.
            apply_group_offloading(part, device, offload_type="leaf_level")
        elif isinstance(part, torch.nn.Module):
            part.to(device)


@contextmanager
def limit_to_gpu_memory(device: str) -> Iterator[None]:
    """On Windows, make torch run out of GPU memory before the driver spills into RAM.

    Spilling is slower than the next level of offloading.
    """
    if device != "cuda" or sys.platform != "win32":
        yield
        return
    from torch import cuda

    free, total = cuda.mem_get_info()
    cuda.set_per_process_memory_fraction(min(1.0, (free + cuda.memory_reserved()) / total))
    try:
        yield
    finally:
        cuda.set_per_process_memory_fraction(1.0)


@contextmanager
def _without_loading_bars() -> Iterator[None]:
    from diffusers.utils import logging as diffusers_logging
    from transformers.utils.logging import set_tqdm_hook

    diffusers_logging.disable_progress_bar()
    # Its own `disable_progress_bar` would hide the progress of downloads too.
    before = set_tqdm_hook(lambda bar, args, options: bar(*args, **options | {"disable": True}))
    try:
        yield
    finally:
        set_tqdm_hook(before)
