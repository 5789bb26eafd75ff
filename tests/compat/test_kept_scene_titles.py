"""A title typed in a released workspace is known as the author's."""

from inkreel.gates import Gate
from models.workspace import Workspace
from operations.episodes.segment import set_cuts
from operations.episodes.state import read_state
from operations.episodes.status import standing_of
from tests.compat.test_kept import RELEASES, unpacked


def test_the_titles_of_edited_scenes_outlast_a_merge(tmp_path):
    unpacked(RELEASES[0], tmp_path)
    workspace = Workspace(tmp_path / "as it was")
    state = read_state(workspace, 1)
    cuts, seen = [state.scenes[1].scene.start], state.subject(Gate.SEGMENTATION)
    set_cuts(workspace, 1, [], seen=seen)
    assert standing_of(workspace, "low-tide", 1).set_aside
    set_cuts(workspace, 1, cuts, seen=read_state(workspace, 1).subject(Gate.SEGMENTATION))
    assert read_state(workspace, 1).scenes[0].scene.title == "Dawn"
