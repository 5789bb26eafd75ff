"""An episode's and an audiobook's files show a typed `--` as a dash."""

import json

from operations.books.books import update_book
from operations.editions.audiobook import describe_audiobook, start_audiobook
from operations.episodes.segment import SceneCounts
from tests.support.media import blotches
from tests.support.studio_kit import Studio

TEXT = "Počkej--ne. Ale já--"


def test_captions_and_marks_have_the_dash_and_the_text_stays_as_typed(gemini, tmp_path):
    studio = Studio(tmp_path / "home", narrator="gemini", **gemini.settings)
    studio.revise(f"---\ntitle: Low Tide\nlanguage: cs\n---\n\n# Přívoz--ráno\n\n{TEXT}")
    studio.produce(scenes=SceneCounts(1, 1))
    _, srt, vtt, _, description, manifest = studio.state().stored_files()
    for path in (srt, vtt):
        assert "Přívoz – ráno" in (shown := path.read_text("utf-8"))
        assert "Počkej – ne." in shown and "Ale já –\n" in shown
    assert "Přívoz – ráno" in description.read_text("utf-8")
    assert json.loads(manifest.read_bytes())["text"] == TEXT

    update_book(studio.workspace, "low-tide", cover=blotches(tmp_path / "cover.png", (160, 256)))
    start_audiobook(studio.workspace, studio.runner, "low-tide")
    (mark,) = describe_audiobook(studio.workspace, "low-tide").marks
    assert mark.title == "Přívoz – ráno"
