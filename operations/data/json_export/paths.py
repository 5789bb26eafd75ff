"""Making a path that was stored on any machine relative to this workspace."""

import re

_EPISODE_FOLDER = re.compile(r"(?:^|/)(?:media/)?studio((?:/[\w-]+){2}/chapters/[\w-]+)/?$", re.I)


def episode_folder(path: str) -> str | None:
    """Return None for a path that is not an episode's folder in some workspace."""
    found = _EPISODE_FOLDER.search(_with_slashes(path))
    return f"media/studio{found[1]}" if found else None


def asset_key(path: str) -> str | None:
    """Return the key of an asset that is named by its key or by its file."""
    found = re.search(r"(?:^|/)([0-9a-f]{32})(\.\w+)?$", _with_slashes(path))
    return found[1] if found else None


def _with_slashes(path: str) -> str:
    return re.sub(r"[\\/]+", "/", path)
