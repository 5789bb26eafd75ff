"""Which stored speech reads which of a chapter's words.

Speech is stored under a key of what the voice was given, and for Piper that follows the rules that
spell out numbers and abbreviations. The index finds it by the words as they are written, so that
it stays in use when those rules change.
"""

import json
from pathlib import Path

from inkreel import files
from inkreel.assets import AssetStore


class SpeechIndex:
    """Maps the key of a request as it is written to the key of its speech."""

    def __init__(self, path: Path, store: AssetStore) -> None:
        self.path, self.store = path, store
        try:
            self._saved: dict[str, str] = json.loads(path.read_bytes())
        except (FileNotFoundError, ValueError):
            self._saved = {}
        self.keys = dict(self._saved)

    @property
    def is_new(self) -> bool:
        return not self._saved

    def save(self) -> None:
        if self.keys != self._saved:
            files.write_text(self.path, json.dumps(self.keys, sort_keys=True))
            self._saved = dict(self.keys)
