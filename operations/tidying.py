"""Freeing the disk of renders that edits have left behind. They cost only time to make again."""

from dataclasses import dataclass

from sqlmodel import select

from inkreel.assets import Kind
from inkreel.errors import Busy
from models.tables import Episode, RunState
from models.workspace import Workspace
from operations.access import require_studio
from operations.episodes.state import load_state
from operations.runs import unfinished_runs

_RENDERS = (Kind.CLIP, Kind.MIX, Kind.VIDEO)


@dataclass(frozen=True)
class Freed:
    files: int
    bytes: int


def delete_unused_renders(workspace: Workspace, *, dry_run: bool = False) -> Freed:
    require_studio(workspace)
    # Listed first, so that nothing made from here on can be taken for unused.
    found = [path for kind in _RENDERS for path in workspace.assets.folder(kind).glob("[!.]*")]
    with workspace.db.read() as session:
        if unfinished_runs(session, state=RunState.RUNNING):
            raise Busy("A run is working. Tidy up when it has ended.")
        states = [load_state(workspace, session, n) for n in session.exec(select(Episode.id)).all()]
    used = set()
    for state in states:
        if timeline := state.timeline:
            renderer = state.episode.renderer
            used |= {shot.key(timeline.video, renderer) for shot in timeline.shots}
            used |= {timeline.mix_key(), timeline.video_key(renderer)}
        elif state.episode.soundtrack_approvals:
            # In the middle of an edit it will want most clips again, but cannot yet say which.
            used |= {
                path.stem for path in found if path.parent != workspace.assets.folder(Kind.VIDEO)
            }
    unused = [path for path in found if path.stem not in used]
    freed = Freed(len(unused), sum(path.stat().st_size for path in unused))
    for path in [] if dry_run else unused:
        path.unlink()
    return freed
