"""MusicGen through transformers, continued past its 30 seconds."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from inkreel.checks import Check, Outcome
from inkreel.errors import NotFound, ProviderError
from inkreel.providers.gpu import device
from inkreel.providers.music.musicgen_checkpoints import (
    MusicGenBase,
    checkpoint_of,
    description_of,
    to_stereo,
)
from inkreel.providers.protocols import Audio, Floats, MusicBrief
from inkreel.scenes.music_brief import check_music_brief

_PACKAGES = ("torch", "transformers")
_WINDOW_SECONDS = 30
"""The longest audio that the model was trained on, the audio prompt included."""
_PROMPT_SECONDS = 10
_FADE_SECONDS = 2
_MIN_TEMPERATURE = 0.01
_TOP_K = 250
_STEPS_BETWEEN_PAUSES = 50


class MusicGenComposer(MusicGenBase):
    provider = "musicgen"
    _model: Any = None
    _tokenizer: Any = None

    def compose(self, brief: MusicBrief) -> Audio:
        brief, checkpoint = check_music_brief(brief), checkpoint_of(self._choice)
        device.require_gpu_extra(*_PACKAGES)
        interruptions: list[Exception] = []

        def check_cancelled() -> None:
            try:
                self._context.pause(0)
            except Exception as interruption:
                interruptions.append(interruption)
                raise

        try:
            with device.translate_errors(self._context, checkpoint):
                if self._model is None:
                    self._load(checkpoint)
                inputs = self._tokenizer([description_of(brief)], return_tensors="pt")
                rate = self._model.config.audio_encoder.sampling_rate
                channels = _crossfade(
                    generate_windows(self._model, inputs, brief, check_cancelled), rate
                )
        except ProviderError as error:
            # Being cancelled is no fault of the model's.
            if interruptions:
                raise interruptions[0] from None
            if isinstance(error, device.OutOfMemory):
                raise device.OutOfMemory(f"{error} Or choose a smaller MusicGen.") from None
            raise
        return to_stereo(channels, rate, brief.seconds)

    def release(self) -> None:
        self._model = self._tokenizer = None
        device.free_memory()

    def checks(self) -> list[Check]:
        try:
            device.require_gpu_extra(*_PACKAGES)
            check = Check(
                "MusicGen", Outcome.PASSED, _describe_location(checkpoint_of(self._choice))
            )
        except (NotFound, ProviderError) as error:
            check = Check("MusicGen", Outcome.FAILED, str(error))
        return [check, *device.gpu_checks()]

    def _load(self, checkpoint: str) -> None:
        import torch
        from transformers import AutoConfig, AutoTokenizer, MusicgenForConditionalGeneration

        _describe_location(checkpoint)
        target, token = device.choose_device(self._context), device.hub_token(self._context)
        kind = AutoConfig.from_pretrained(checkpoint, token=token).model_type
        if kind != "musicgen":
            raise ProviderError(
                f"{checkpoint} is a {kind} model, not MusicGen's text-to-music kind. "
                "Choose musicgen:small, musicgen:medium or musicgen:large."
            )
        self._tokenizer = AutoTokenizer.from_pretrained(checkpoint, token=token)
        model: Any = MusicgenForConditionalGeneration.from_pretrained(
            checkpoint, token=token, dtype=torch.float16 if target == "cuda" else torch.float32
        )
        self._model = model.to(target)


def _describe_location(checkpoint: str) -> str:
    if not Path(checkpoint).is_dir():
        return f"{checkpoint} is downloaded on first use, and then kept."
    if not Path(checkpoint, "config.json").is_file():
        raise NotFound(
            f"{checkpoint} has no config.json, so it is not a model saved by transformers. "
            "For one exported by audiocraft, choose the composer audiocraft."
        )
    return f"The model is in {checkpoint}."


def generate_windows(
    model: Any, inputs: Any, brief: MusicBrief, check_cancelled: Callable[[], None]
) -> Iterator[tuple[int, Floats]]:
    """Yield each window's first sample and its channels. Each begins with the end of the last.

    That audio prompt is handed on as the codes that it was made from. Encoding the sound again
    would dull it with every window, and the two sides of a join would differ.
    """
    import torch

    codec, decoder = model.config.audio_encoder, model.config.decoder
    hop = math.prod(codec.upsampling_ratios)
    total_frames, window, overlap = (
        math.ceil(seconds * codec.sampling_rate / hop)
        for seconds in (brief.seconds, _WINDOW_SECONDS, _PROMPT_SECONDS)
    )
    # A row of codes starts one step after the row before it; stereo rows come in pairs.
    starts = [1 + row // decoder.audio_channels for row in range(decoder.num_codebooks)]
    latest = None

    def keep_codes(codes: Any, scores: Any, **_: Any) -> Any:
        """`generate` returns only sound, but shows the codes to its stopping criteria."""
        nonlocal latest
        latest = codes
        if codes.shape[1] % _STEPS_BETWEEN_PAUSES == 0:
            check_cancelled()
        return torch.zeros(len(codes), dtype=torch.bool, device=codes.device)

    torch.manual_seed(brief.seed % 2**32)
    first, audio_prompt = 0, dict[str, Any]()
    while True:
        frames = min(window, total_frames - first)
        sound = model.generate(
            input_ids=inputs["input_ids"].to(model.device),
            attention_mask=inputs["attention_mask"].to(model.device),
            **audio_prompt,
            max_length=frames + starts[-1],
            do_sample=True,
            temperature=float(max(brief.temperature, _MIN_TEMPERATURE)),
            top_p=brief.top_p,
            # As in audiocraft: top_p alone, or else the likeliest 250. Unset, top_k would be 50.
            top_k=0 if brief.top_p < 1 else _TOP_K,
            stopping_criteria=[keep_codes],
        )
        yield first * hop, sound[0].float().cpu().numpy()
        if first + frames == total_frames:
            return
        assert latest is not None
        tail = [row[at:][frames - overlap : frames] for row, at in zip(latest, starts, strict=True)]
        first, audio_prompt = first + frames - overlap, {"decoder_input_ids": torch.stack(tail)}


def _crossfade(pieces: Iterator[tuple[int, Floats]], rate: int) -> Floats:
    """Fade over in the middle of each overlap, where the codec had context on both sides."""
    import numpy as np

    _, music = next(pieces)
    rise = np.linspace(0, 1, _FADE_SECONDS * rate, dtype=np.float32)
    for first, piece in pieces:
        begin = (music.shape[1] - first - len(rise)) // 2
        end = begin + len(rise)
        fade = music[:, first + begin : first + end] * (1 - rise) + piece[:, begin:end] * rise
        music = np.concatenate([music[:, : first + begin], fade, piece[:, end:]], axis=1)
    return music
