"""MusicGen through transformers, continued past its 30 seconds."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from inkreel.checks import Check, Outcome
from inkreel.errors import NotFound, ProviderError
from inkreel.providers.context import ProviderContext
from inkreel.providers.gpu import device as card
from inkreel.providers.music.musicgen_checkpoints import (
    RESTRICTION,
    checkpoint_of,
    credit_for,
    description_of,
    finished,
)
from inkreel.providers.protocols import Audio, Floats, MusicBrief
from inkreel.scenes.music_brief import check_music_brief

_PACKAGES = ("torch", "transformers")
_WINDOW_SECONDS = 30
"""All that it was trained on, the audio prompt included."""
_PROMPT_SECONDS = 10
_FADE_SECONDS = 2
_MIN_TEMPERATURE = 0.01
_TOP_K = 250
_STEPS_BETWEEN_PAUSES = 50


class MusicGenComposer:
    def __init__(self, model: str, *, context: ProviderContext) -> None:
        self.name = f"musicgen:{model}"
        self._choice, self._context = model, context
        self._model: Any = None
        self._tokenizer: Any = None

    def compose(self, brief: MusicBrief) -> Audio:
        brief, checkpoint = check_music_brief(brief), checkpoint_of(self._choice)
        card.require_gpu_extra(*_PACKAGES)
        interruptions: list[Exception] = []

        def heed_cancelling() -> None:
            try:
                self._context.pause(0)
            except Exception as interruption:
                interruptions.append(interruption)
                raise

        try:
            with card.explained(self._context, checkpoint):
                if self._model is None:
                    self._load(checkpoint)
                words = self._tokenizer([description_of(brief)], return_tensors="pt")
                rate = self._model.config.audio_encoder.sampling_rate
                channels = _joined(windows(self._model, words, brief, heed_cancelling), rate)
        except ProviderError as error:
            # Being cancelled is no fault of the model's.
            if interruptions:
                raise interruptions[0] from None
            if isinstance(error, card.OutOfMemory):
                raise card.OutOfMemory(f"{error} Or choose a smaller MusicGen.") from None
            raise
        return finished(channels, rate, brief.seconds)

    def release(self) -> None:
        self._model = self._tokenizer = None
        card.free_memory()

    def credit(self) -> str:
        return credit_for(self._choice)

    def restriction(self) -> str:
        return RESTRICTION

    def checks(self) -> list[Check]:
        try:
            card.require_gpu_extra(*_PACKAGES)
            found = Check("MusicGen", Outcome.PASSED, _whereabouts(checkpoint_of(self._choice)))
        except (NotFound, ProviderError) as error:
            found = Check("MusicGen", Outcome.FAILED, str(error))
        return [found, *card.card_checks()]

    def _load(self, checkpoint: str) -> None:
        import torch
        from transformers import AutoConfig, AutoTokenizer, MusicgenForConditionalGeneration

        _whereabouts(checkpoint)
        device, token = card.choose_device(self._context), card.hub_token(self._context)
        kind = AutoConfig.from_pretrained(checkpoint, token=token).model_type
        if kind != "musicgen":
            raise ProviderError(
                f"{checkpoint} is a {kind} model, not MusicGen's text-to-music kind. "
                "Choose musicgen:small, musicgen:medium or musicgen:large."
            )
        self._tokenizer = AutoTokenizer.from_pretrained(checkpoint, token=token)
        model: Any = MusicgenForConditionalGeneration.from_pretrained(
            checkpoint, token=token, dtype=torch.float16 if device == "cuda" else torch.float32
        )
        self._model = model.to(device)


def _whereabouts(checkpoint: str) -> str:
    if not Path(checkpoint).is_dir():
        return f"{checkpoint} is downloaded on first use, and then kept."
    if not Path(checkpoint, "config.json").is_file():
        raise NotFound(
            f"{checkpoint} has no config.json, so it is not a model saved by transformers. "
            "For one exported by audiocraft, choose the composer audiocraft."
        )
    return f"The model is in {checkpoint}."


def windows(
    model: Any, words: Any, brief: MusicBrief, heed_cancelling: Callable[[], None]
) -> Iterator[tuple[int, Floats]]:
    """Yield each window's first sample and its channels. Each begins with the end of the last.

    That audio prompt is handed on as the codes that it was made from. Encoding the sound again
    would dull it with every window, and the two sides of a join would differ.
    """
    import torch

    codec, decoder = model.config.audio_encoder, model.config.decoder
    hop = math.prod(codec.upsampling_ratios)
    whole, window, overlap = (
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
            heed_cancelling()
        return torch.zeros(len(codes), dtype=torch.bool, device=codes.device)

    torch.manual_seed(brief.seed % 2**32)
    first, audio_prompt = 0, dict[str, Any]()
    while True:
        frames = min(window, whole - first)
        sound = model.generate(
            input_ids=words["input_ids"].to(model.device),
            attention_mask=words["attention_mask"].to(model.device),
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
        if first + frames == whole:
            return
        assert latest is not None
        tail = [row[at:][frames - overlap : frames] for row, at in zip(latest, starts, strict=True)]
        first, audio_prompt = first + frames - overlap, {"decoder_input_ids": torch.stack(tail)}


def _joined(pieces: Iterator[tuple[int, Floats]], rate: int) -> Floats:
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
