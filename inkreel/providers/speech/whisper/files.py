"""Where a Whisper model's files are: as OpenAI publishes them, and as converted."""

import json
import re
from pathlib import Path

from platformdirs import user_cache_path

from inkreel.assets import key_of
from inkreel.errors import InvalidInput, ProviderError
from inkreel.providers.downloads import model_file

_FORMAT = "faster-whisper"  # a folder that was converted to another format is not used
_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_NEEDED = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")


def check_model(model: str) -> None:
    if Path(model).is_dir():
        if missing := [name for name in _NEEDED if not Path(model, name).is_file()]:
            raise InvalidInput(f"{model} is not a Whisper model's folder: it has no {missing[0]}.")
    elif not _REPOSITORY.fullmatch(model):
        raise InvalidInput(
            f"{model!r} is neither a folder nor a model on huggingface.co. Set "
            "INKREEL_PROOF_MODEL to one such as openai/whisper-small."
        )


def converted_folder(model: str) -> Path:
    weights = Path(model, _NEEDED[-1])
    modified = weights.stat().st_mtime_ns if weights.is_file() else None
    key = key_of(_FORMAT, model, modified)
    return user_cache_path("inkreel", appauthor=False) / "whisper" / key


def source_files(model: str) -> dict[str, Path]:
    """Return the published files by name, downloading them on first use."""

    def path(name: str) -> Path:
        return Path(model, name) if Path(model).is_dir() else model_file(model, name)

    check_model(model)
    try:
        config = json.loads(path("config.json").read_bytes())
        if config.get("model_type") != "whisper":
            raise ProviderError(f"{model} is not a Whisper model.")
        generation = json.loads(path("generation_config.json").read_bytes())
        can_time_words = generation.get("lang_to_id") and generation.get("alignment_heads")
    except (OSError, ValueError, AttributeError) as error:
        raise ProviderError(f"The settings of {model} cannot be read: {error}") from error
    if not can_time_words:
        raise ProviderError(f"{model} is not multilingual, or cannot tell when words are spoken.")
    return {name: path(name) for name in _NEEDED}
