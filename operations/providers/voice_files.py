"""Voices that are given as files, which the workspace keeps so that it can be moved."""

from pathlib import Path

from inkreel.providers.registry import split
from inkreel.providers.speech.piper.voice_files import import_voice, voice_path
from models.workspace import Workspace


def resolve_voice(workspace: Workspace, voice: str, relative_to: Path = Path()) -> str:
    """Return the voice's id. If it is given as a file, that is copied into the workspace."""
    path = voice_path(voice)
    return import_voice(relative_to / path, workspace.voices_folder) if path else voice


def resolve_narrator(workspace: Workspace, setting: str, relative_to: Path = Path()) -> str:
    """Return the setting, with `piper:FILE` as `piper:ID`."""
    provider, voice = split(setting)
    if provider != "piper" or not voice:
        return setting
    return f"piper:{resolve_voice(workspace, voice, relative_to)}"
