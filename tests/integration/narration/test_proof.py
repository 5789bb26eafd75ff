"""Proof-listening, redone sentences and pronunciations where loopback Gemini narrates."""

import json

import pytest
import soundfile
from typer.testing import CliRunner

from inkreel.errors import Conflict, NotFound
from inkreel.gates import Gate
from operations.books.books import update_book
from operations.episodes.estimates import estimate_episode
from operations.episodes.previews import pronunciation_sample, recording_file
from operations.episodes.projects import update_project
from operations.episodes.pronunciations import remove_pronunciation, set_pronunciation
from operations.episodes.scene_edits import SceneRef, restore_recording
from operations.episodes.segment import SceneCounts
from operations.episodes.sentences import list_sentences, redo_sentences
from operations.episodes.status import standing_of
from operations.narration import proof
from operations.narration.pronunciations import list_pronunciations
from operations.providers.spending import spending
from operations.runs.listing import list_runs
from tests.support.proof_kit import LONGER, RAIN, always_flagging, careless
from tests.support.services.gemini_server import RATE
from tests.support.studio_kit import Studio
from tests.support.transfer_kit import carry
from ui.cli.main import app

SCENE = ("low-tide", "--chapter", 1, "--scene", 2)


@pytest.fixture
def narrated(gemini, tmp_path, impatient, monkeypatch):
    """Return a studio that waits at the scenes gate."""
    monkeypatch.setenv("INKREEL_HOME", str(tmp_path / "home"))

    def narrated(text=LONGER, **settings):
        studio = Studio(tmp_path / "home", **{"narrator": "gemini", **gemini.settings, **settings})
        studio.revise(text)
        update_project(studio.workspace, "low-tide", skipped_gates=[Gate.SEGMENTATION])
        studio.produce(yes=False, scenes=SceneCounts(3, 3))
        assert studio.state().question.gate is Gate.SCENES
        return studio

    return narrated


@pytest.fixture
def never_right(monkeypatch):
    monkeypatch.setattr(proof, "listen", always_flagging)


def ref(studio, number=2):
    return SceneRef.of(studio.state().scenes[number - 1].scene)


def sound(studio, sentence):
    spoken = list_sentences(studio.workspace, ref(studio))[sentence - 1]
    file = recording_file(studio.workspace, studio.state().scenes[1].recording)
    samples, rate = soundfile.read(file, dtype="int16")
    return samples[round((spoken.start + 0.1) * rate) : round((spoken.end - 0.1) * rate)], samples


def texts(gemini):
    said, gemini.spoken = [request["text"] for request in gemini.spoken], []
    return said


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_real_whisper_finds_what_a_real_voice_left_out_and_the_sentence_is_mended(narrated, gemini):
    gemini.voice = careless
    studio = narrated(proof="auto", proof_model="openai/whisper-tiny")
    assert texts(gemini)[4:] == [RAIN]
    state = studio.state()
    (faulty,) = (r for r in state.recordings if r.scene_number == 2 and not r.patches)
    (flag,) = faulty.proof["flags"]
    assert (flag["fault"], flag["first"], flag["last"]) == ("dropped", 2, 2)
    assert "down the back" in flag["words"] and 2 < flag["start"] < faulty.seconds - 1
    assert standing_of(studio.workspace, "low-tide", 1).proof == "passed"
    assert state.scenes[1].recording.seconds > faulty.seconds
    assert "proof" in {row.name for row in spending(studio.workspace, "step").rows}
    assert studio.produce(yes=False) == {} and not gemini.spoken


def test_retakes_are_limited_and_what_remains_is_shown(narrated, gemini, never_right):
    studio = narrated(proof="auto")
    assert texts(gemini)[4:] == [RAIN, RAIN]
    assert "in scene 2" in list_runs(studio.workspace)[0].run.warnings[-1]
    shown = run("status", *SCENE[:3])
    assert "Scene 2 at 0:03, sentence 2. Left out: “ran down the back”" in shown
    standing = json.loads(run("status", *SCENE[:3], "--json"))
    assert [s["proof"]["outcome"] for s in standing["scenes"]] == ["passed", "failed", "passed"]

    run("redo", *SCENE, "--sentence", 3, "--pay-again")
    studio.produce(yes=False)
    assert texts(gemini) == ["She did not stop walking."]


def test_a_cap_stops_retakes_but_not_the_episode(narrated, gemini, never_right):
    studio = narrated()
    studio.workspace.settings.proof = "on"
    studio.workspace.settings.monthly_cap = spending(studio.workspace).this_month
    studio.produce(yes=False)
    standing = standing_of(studio.workspace, "low-tide", 1)
    assert (standing.gate, standing.proof, len(gemini.spoken)) == (Gate.SCENES, "failed", 4)
    assert "INKREEL_MONTHLY_CAP" in standing.scenes[1]["proof"]["note"]


def test_in_an_unmeasured_language_it_only_warns(narrated, gemini, never_right):
    studio = narrated()
    update_book(studio.workspace, "low-tide", language="cs")
    studio.workspace.settings.proof = "auto"
    studio.produce(yes=False)
    assert RAIN not in texts(gemini)
    assert proof.UNMEASURED in list_runs(studio.workspace)[0].run.warnings


def test_without_its_model_it_could_not_check_and_tries_again(narrated, tmp_path, request):
    studio = narrated(proof="auto", proof_model=str(tmp_path))
    assert standing_of(studio.workspace, "low-tide", 1).proof == "could not check"
    assert "has no config.json" in list_runs(studio.workspace)[0].run.warnings[-1]
    request.getfixturevalue("never_right")
    studio.produce(yes=False)
    assert standing_of(studio.workspace, "low-tide", 1).proof == "failed"


def test_one_sentence_is_redone_and_the_rest_keeps_its_sound(narrated, gemini):
    studio = narrated()
    original, kept = studio.state().scenes[1].recording, [sound(studio, n)[0] for n in (1, 3)]
    whole, _ = spending(studio.workspace).this_month, texts(gemini)
    with pytest.raises(NotFound, match="no sentence 4; it has 1 to 3"):
        redo_sentences(studio.workspace, ref(studio), [4])
    impact = redo_sentences(studio.workspace, ref(studio), [2], pay_again=True)
    assert impact.sentences()[0] == "That part of scene 2 will be narrated again."
    redo_sentences(studio.workspace, ref(studio), [2])  # asked twice, paid for once
    assert 0 < estimate_episode(studio.state()).total < whole / 3

    studio.produce(yes=False)
    assert texts(gemini) == [RAIN]
    after = sound(studio, 1)[1].tobytes()
    assert all(len(samples) > RATE and samples.tobytes() in after for samples in kept)
    assert studio.state().scenes[1].recording.seconds == pytest.approx(original.seconds, abs=0.2)

    for sentence in (2, 1):
        run("redo", *SCENE, "--sentence", sentence, "--pay-again")
    studio.produce(yes=False)
    assert sorted(texts(gemini)) == ["By noon she was deep in the forest.", RAIN]
    assert f"2  0:02  {RAIN}" in run("sentences", *SCENE)
    restore_recording(studio.workspace, ref(studio), original.id)
    assert studio.state().scenes[1].recording.key == original.key

    studio.edit(2, narrate_again=True, pay_again=True)
    with pytest.raises(Conflict, match="has not been narrated"):
        redo_sentences(studio.workspace, ref(studio), [1])


def test_a_pronunciation_changes_the_voice_of_one_scene_and_no_caption(narrated, gemini, tmp_path):
    studio = narrated()
    workspace, _ = studio.workspace, texts(gemini)
    words, file = pronunciation_sample(workspace, "low-tide", "Ilka", "Eelka")
    assert words == "Ilka stood at the rail." and soundfile.info(file).duration > 1
    assert texts(gemini) == ["Eelka stood at the rail."]
    assert set_pronunciation(workspace, "low-tide", "Zed", "Zee") == {}
    assert "Scene 1 will" in run("pronunciation", "set", "low-tide", "Ilka", "Eelka", "--dry-run")
    assert list_pronunciations(workspace, "low-tide") == {"Zed": "Zee"}

    run("pronunciation", "set", "low-tide", "Ilka", "Eelka", "--pay-again")
    assert studio.produce()["narration"] == 1
    assert texts(gemini) == ["The ferry left the harbour at dawn. Eelka stood at the rail."]
    captions = next(workspace.media.rglob("*.srt")).read_text("utf-8")
    assert "Ilka" in captions and "Eelka" not in captions

    other = Studio(tmp_path / "other", embedder="gemini", **gemini.settings).workspace
    carry(workspace, other)
    assert list_pronunciations(other, "low-tide") == {"Ilka": "Eelka", "Zed": "Zee"}

    remove_pronunciation(workspace, "low-tide", "Ilka")
    assert all(scene.recording for scene in studio.state().scenes)
    with pytest.raises(NotFound, match="no pronunciation of 'Ilka'"):
        remove_pronunciation(workspace, "low-tide", "Ilka")
