"""Model files from Hugging Face, kept in the user's cache."""

import logging
import os
from pathlib import Path

from inkreel.errors import NotFound, ProviderError

log = logging.getLogger(__name__)


def model_file(repository: str, name: str) -> Path:
    """Return a model's file, downloading it with progress on first use."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    # The cache comes first, so that a finished set-up needs no network and sends nothing.
    if isinstance(cached := try_to_load_from_cache(repository, name), str):
        return Path(cached)
    log.info("Downloading %s from %s.", name.rpartition("/")[2], repository)
    try:
        return Path(hf_hub_download(repository, name))
    except errors.RemoteEntryNotFoundError as error:
        raise NotFound(f"huggingface.co has no {name} in {repository}.") from error
    except Exception as error:
        reason = str(error).strip().partition("\n")[0] or "Check the connection."
        raise ProviderError(
            f"Could not download {name} from huggingface.co/{repository}: {reason}"
        ) from error
