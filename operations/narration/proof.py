"""Proof-listening."""

from inkreel.providers.registry import split
from inkreel.settings import Settings


def is_proof_wanted(settings: Settings, narrator: str) -> bool:
    return settings.proof == "on" or (settings.proof == "auto" and split(narrator)[0] != "piper")
