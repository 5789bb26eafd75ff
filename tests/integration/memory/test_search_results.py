"""What search finds after a check, and for a query that means nothing."""

from deployments.runners.local import LocalRunner
from models.workspace import Workspace
from operations.memory.gaps import memory_gaps
from operations.memory.search import search
from operations.workflows.continuity_check import start_check
from tests.support.memory_kit import Library


def test_nonsense_finds_nothing_and_other_words_still_find_their_passage(tmp_path):
    library = Library(Workspace(tmp_path), None)
    library.add(
        "tale",
        "She kneaded the dough before dawn and slid six loaves into the oven.",
        "Waves broke over the deck, the mast snapped, and the vessel went down with her crew.",
    )
    queries = ["qwxzzy", "lkjhgf sdkfjh", "bakery", "boat", "qwxzzy dough"]
    hits = search(library.workspace, queries, limit=1).hits
    assert [[hit.chapter for hit in found] for found in hits] == [[], [], [1], [2], [1]]
    assert search(library.workspace, ["qwxzzy"], max_distance=2).hits[0]


def test_a_check_leaves_no_gap_in_story_memory(canon):
    canon.add_book("Ilka ran home.", "Bram sat down.")
    Library(canon.workspace, None).index("tale")
    canon.workspace.settings.llm = "openai"
    start_check(canon.workspace, LocalRunner(canon.workspace), "tale")
    assert not memory_gaps(canon.workspace)
    assert "fact" in [hit.kind for hit in search(canon.workspace, ["Ilka"], limit=20).hits[0]]
