"""Gives the package the extra `pinned`, as pipx and `uv tool` read no constraints from a source."""

from pathlib import Path

from hatchling.metadata.plugin.interface import MetadataHookInterface


class ExtrasHook(MetadataHookInterface):
    def update(self, metadata: dict) -> None:
        lines = Path(self.root, "requirements.txt").read_text("utf-8").splitlines()
        pins = [line for line in lines if line and not line.startswith("#")]
        extras = self.config["optional-dependencies"]
        metadata["optional-dependencies"] = {**extras, "pinned": pins}
