"""Converting a Whisper model, as OpenAI publishes it, for faster-whisper.

CTranslate2's own converter would need torch and transformers.
"""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from filelock import FileLock
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from inkreel import files


def convert_once(sources: Mapping[str, Path], folder: Path) -> None:
    """Make the folder that CTranslate2 loads from the published files, unless it is there."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            draft = folder.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)  # a cancelled run may have left one
            draft.mkdir()
            _convert(sources, draft)
            files.rename(draft, folder)


def _convert(sources: Mapping[str, Path], folder: Path) -> None:
    config = json.loads(sources["config.json"].read_bytes())
    generation = json.loads(sources["generation_config.json"].read_bytes())
    sizes = (
        "encoder_layers",
        "encoder_attention_heads",
        "decoder_layers",
        "decoder_attention_heads",
    )
    spec = WhisperSpec(*(config[size] for size in sizes))
    _copy_weights(spec, load_file(sources["model.safetensors"]))
    tokenizer = Tokenizer.from_file(str(shutil.copy(sources["tokenizer.json"], folder)))
    tokens = map(tokenizer.id_to_token, range(config["vocab_size"]))
    # One token is the empty string, by which CTranslate2 knows a multilingual model.
    spec.register_vocabulary([f"<|{n}|>" if t is None else t for n, t in enumerate(tokens)])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    features = {"feature_size": config["num_mel_bins"]}
    (folder / "preprocessor_config.json").write_text(json.dumps(features), "utf-8")


def _copy_weights(spec: Any, weights: dict[str, Any]) -> None:
    def tensor(name: str) -> Any:
        return weights[f"model.{name}"].astype(np.float32)

    def linear(target: Any, *names: str) -> None:
        """Several layers of one input are stacked into one. The keys' layer has no bias."""
        target.weight = np.concatenate([tensor(f"{name}.weight") for name in names])
        zeros = np.zeros(len(target.weight) // len(names), np.float32)
        biases = [zeros if name.endswith("k_proj") else tensor(f"{name}.bias") for name in names]
        target.bias = np.concatenate(biases)

    def norm(target: Any, name: str) -> None:
        target.gamma, target.beta = tensor(f"{name}.weight"), tensor(f"{name}.bias")

    def attention(target: Any, name: str, *stacks: str) -> None:
        for layer, stack in zip(target.linear, [*stacks, "out"], strict=True):
            linear(layer, *(f"{name}.{part}_proj" for part in stack.split()))
        norm(target.layer_norm, f"{name}_layer_norm")

    for name, half in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        half.position_encodings.encodings = tensor(f"{name}.embed_positions.weight")
        norm(half.layer_norm, f"{name}.layer_norm")
        for number, layer in enumerate(half.layer):
            prefix = f"{name}.layers.{number}"
            attention(layer.self_attention, f"{prefix}.self_attn", "q k v")
            if half is spec.decoder:
                attention(layer.attention, f"{prefix}.encoder_attn", "q", "k v")
            linear(layer.ffn.linear_0, f"{prefix}.fc1")
            linear(layer.ffn.linear_1, f"{prefix}.fc2")
            norm(layer.ffn.layer_norm, f"{prefix}.final_layer_norm")
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = tensor("decoder.embed_tokens.weight")
    spec.decoder.projection.weight = tensor("decoder.embed_tokens.weight")
