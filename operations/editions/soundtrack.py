"""An episode's approved soundtrack alone: as sound, or as a long video over one picture."""

from dataclasses import dataclass
from pathlib import Path

from inkreel.assets import AssetKind
from inkreel.errors import Conflict, InvalidInput
from inkreel.files import temporary_folder
from models.tables import SoundtrackTake
from models.workspace import Workspace
from operations.editions.epub import make_folder, refuse_to_replace
from operations.episodes.merge import restrictions_of
from operations.episodes.state import EpisodeState, read_state

DEFAULT_MINUTES = 60
MAX_MINUTES = 12 * 60 - 1
"""YouTube's limit is twelve hours."""


@dataclass(frozen=True)
class ExportedSoundtrack:
    file: Path
    duration: float
    warnings: list[str]


def export_soundtrack(
    workspace: Workspace, episode_id: int, path: Path, minutes: float | None = None
) -> ExportedSoundtrack:
    """Write it in the suffix's format. By default a video lasts an hour, and sound the episode."""
    from inkreel.video import soundtrack_export

    state, suffix = read_state(workspace, episode_id), path.suffix.lower()
    take = approved_take(state)
    refuse_to_replace(path, "soundtrack.m4a", soundtrack_export.was_written_here)
    if suffix not in (".mp4", *soundtrack_export.SOUND_SUFFIXES):
        raise InvalidInput(
            f"{path.name} names no format. End it with .mp4 for a video, or for sound with one "
            f"of {', '.join(soundtrack_export.SOUND_SUFFIXES)}."
        )
    if minutes is None and suffix != ".mp4":
        seconds = state.timeline.seconds if state.timeline else take.loop_seconds
    else:
        seconds = checked_seconds(DEFAULT_MINUTES if minutes is None else minutes)
    make_folder(path.parent)
    track = workspace.assets.path(AssetKind.MUSIC, take.key)
    if suffix == ".mp4":
        soundtrack_export.write_video(track, backdrop_picture(state), state.video, seconds, path)
    else:
        soundtrack_export.write_sound(track, seconds, path)
    return ExportedSoundtrack(path.absolute(), round(seconds, 3), restrictions_of(state))


def soundtrack_bytes(workspace: Workspace, episode_id: int, suffix: str, minutes: float) -> bytes:
    with temporary_folder() as folder:
        path = Path(folder, f"soundtrack{suffix}")
        return export_soundtrack(workspace, episode_id, path, minutes).file.read_bytes()


def approved_take(state: EpisodeState) -> SoundtrackTake:
    if not (take := state.soundtrack):
        raise Conflict(f"{state.label} has no approved soundtrack yet.")
    if state.missing_takes():
        raise Conflict(f"The soundtrack of {state.label} is absent or damaged.")
    return take


def backdrop_picture(state: EpisodeState) -> Path:
    """Return the picture of the longest scene that has one."""
    pictured = [(len(s.scene.text), s.picture.key) for s in state.scenes if s.picture]
    for _, key in sorted(pictured, reverse=True):
        if state.workspace.assets.verify(AssetKind.PICTURE, key):
            return state.workspace.assets.path(AssetKind.PICTURE, key)
    raise Conflict(f"{state.label} has no picture to show over its soundtrack.")


def checked_seconds(minutes: float) -> float:
    if not 0.25 <= minutes <= MAX_MINUTES:
        raise InvalidInput(f"A soundtrack lasts from 0.25 to {MAX_MINUTES} minutes.")
    return minutes * 60
