"""A voice that reads raw text well is given the author's text on every path."""

from operations.books.books import update_book
from operations.editions.audiobook import start_audiobook
from operations.episodes.previews import pronunciation_sample, voice_sample
from operations.episodes.scene_edits import SceneRef
from operations.episodes.segment import SceneCounts
from operations.episodes.sentences import redo_sentences
from tests.support.media import blotches
from tests.support.studio_kit import Studio

FIRST = "W-what, an IV bag for $2.5M on 3/4/21?"
SECOND = "Ilka had HP 45/100--and a 𝓻𝓮𝓭 10-ft pole."
THIRD = "Call 911 at 0600."
MANUSCRIPT = f"""\
---
title: Low Tide
---

# Chapter 01

{FIRST.replace("IV bag", "*IV bag*")} {SECOND.replace("Ilka", "**Ilka**")}

# Chapter 02

{THIRD}
"""


def test_gemini_is_given_the_text_as_written_less_its_markup(gemini, tmp_path, impatient):
    def given():
        texts, gemini.spoken = {request["text"] for request in gemini.spoken}, []
        return texts

    studio = Studio(tmp_path / "home", narrator="gemini", **gemini.settings)
    workspace = studio.workspace
    studio.revise(MANUSCRIPT)
    studio.produce(scenes=SceneCounts(1, 1))
    assert given() == {"Chapter 01", f"{FIRST} {SECOND}"}

    redo_sentences(workspace, SceneRef.of(studio.state().scenes[0].scene), [1], pay_again=True)
    studio.produce(yes=False)
    assert given() == {FIRST}

    update_book(workspace, "low-tide", cover=blotches(tmp_path / "cover.png", (160, 256)))
    start_audiobook(workspace, studio.runner, "low-tide")
    assert given() == {"Chapter 02", THIRD}

    voice_sample(workspace, "low-tide", "Kore")
    pronunciation_sample(workspace, "low-tide", "Ilka", "Eelka")
    assert given() == {f"{FIRST} {SECOND}", SECOND.replace("Ilka", "Eelka")}
