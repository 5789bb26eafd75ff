"""Scenes are narrated side by side, each in a task of its own, through one queue of requests."""

import threading
import time

import pytest

from inkreel.errors import DiskFull, ProviderError
from inkreel.gates import Gate
from inkreel.providers.protocols import Audio
from inkreel.providers.speech.piper.narrator import PiperNarrator
from operations.episodes import narrate
from operations.episodes.projects import update_project
from operations.episodes.segment import SceneCounts
from operations.narration.speak import Speaker
from tests.support.services.gemini_server import RATE, hum
from tests.support.story import MANUSCRIPT
from tests.support.studio_kit import Studio


class SlowVoice:
    """Stands in for Piper's model, and takes long enough for requests to overlap."""

    def __init__(self):
        self.texts, self.max_at_once = [], 0
        self._at_once, self._lock = 0, threading.Lock()

    def speak(self, utterance):
        with self._lock:
            self.texts.append(utterance.text)
            self._at_once += 1
            self.max_at_once = max(self.max_at_once, self._at_once)
        time.sleep(0.3)
        with self._lock:
            self._at_once -= 1
        return Audio(hum(utterance.text), RATE)


@pytest.fixture
def voice(monkeypatch):
    voice = SlowVoice()
    monkeypatch.setattr(PiperNarrator, "speak", voice.speak)
    monkeypatch.setattr(PiperNarrator, "requests_at_once", 2)
    return voice


def narrated(folder, text, scenes):
    studio = Studio(folder)
    studio.revise(text)
    update_project(studio.workspace, "low-tide", skipped_gates=[Gate.SEGMENTATION])
    assert studio.produce(yes=False, scenes=SceneCounts(scenes, scenes))["narration"] == scenes
    return studio


def test_a_passing_error_is_retried_for_its_scene_alone(tmp_path, voice, monkeypatch):
    tries, join = [], narrate.join_recording

    def join_or_fail(*arguments):
        from prefect.runtime import task_run  # late, as the runner decides Prefect's settings

        tries.append((task_run.name, task_run.run_count))
        if tries[-1] == ("Narrate scene 2", 1):
            raise OSError("The file is in use.")
        return join(*arguments)

    monkeypatch.setattr(narrate, "join_recording", join_or_fail)
    narrated(tmp_path, MANUSCRIPT, scenes=3)

    assert sorted(tries) == [
        ("Narrate scene 1", 1),
        ("Narrate scene 2", 1),
        ("Narrate scene 2", 2),
        ("Narrate scene 3", 1),
    ]
    assert len(voice.texts) == len(set(voice.texts)) == 7
    assert voice.max_at_once == 2


def test_a_full_disk_stops_the_requests_of_every_scene(tmp_path, monkeypatch):
    asked = []

    def speak_onto_a_full_disk(narrator, utterance):
        asked.append(utterance.text)
        time.sleep(0.3)  # so that the other scene's requests are queued
        raise DiskFull("The disk is full.")

    monkeypatch.setattr(PiperNarrator, "speak", speak_onto_a_full_disk)
    monkeypatch.setattr(PiperNarrator, "requests_at_once", 1)
    with pytest.raises(DiskFull):
        narrated(tmp_path, MANUSCRIPT, scenes=3)

    assert len(asked) == 1


def test_only_the_scene_that_was_refused_fails(tmp_path, monkeypatch):
    def refuse(narrator, utterance):
        time.sleep(0.5)  # so that the other scene's requests are queued
        raise ProviderError("The voice is hoarse.")

    def record_ending(task, task_run, state):
        endings[task_run.name] = state.name

    studio = Studio(tmp_path)
    studio.revise(MANUSCRIPT)
    studio.produce(yes=False, scenes=SceneCounts(3, 3))  # which imports Prefect, rightly set up
    from tasks.narrate import narrate_scene

    endings = {}
    monkeypatch.setattr(narrate_scene, "on_failure_hooks", [record_ending])
    monkeypatch.setattr(narrate_scene, "on_completion_hooks", [record_ending])
    monkeypatch.setattr(PiperNarrator, "speak", refuse)
    monkeypatch.setattr(PiperNarrator, "requests_at_once", 1)
    with pytest.raises(ProviderError, match=r"Scene \d could not be narrated. The voice") as raised:
        studio.produce()

    assert endings.pop(f"Narrate scene {str(raised.value).split()[1]}") == "Failed"
    assert set(endings.values()) == {"Skipped"}


def test_a_stopped_scene_does_not_wait_for_a_request_that_hangs(tmp_path, monkeypatch):
    """Or each wait on the way out would take one more Ctrl-C."""
    speakers, scene_ended, answers = [], threading.Event(), []
    speak_scene = Speaker.speak

    def hang(narrator, utterance):
        speakers[0].cancel()
        answers.append(scene_ended.wait(30))
        return Audio(hum(utterance.text), RATE)

    def watched(speaker, name, lines):
        speakers.append(speaker)
        try:
            speak_scene(speaker, name, lines)
        finally:
            scene_ended.set()

    monkeypatch.setattr(Speaker, "speak", watched)
    monkeypatch.setattr(PiperNarrator, "speak", hang)
    monkeypatch.setattr(PiperNarrator, "requests_at_once", 1)
    studio = Studio(tmp_path)
    studio.revise(MANUSCRIPT)

    assert studio.produce(scenes=SceneCounts(1, 1)) == {}
    assert answers == [True]


def test_one_scene_fills_the_queue_and_words_said_twice_are_spoken_once(tmp_path, voice):
    twice = "By noon she was deep in the forest."
    narrated(tmp_path, MANUSCRIPT.replace("Rain fell on the pines.", f"{twice} {twice}"), scenes=1)

    assert voice.texts.count(twice) == 1
    assert voice.max_at_once == 2
