from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkreel.narration.pieces import Piece, Word, ends_a_sentence
from inkreel.narration.timing.pauses import FRAME_SECONDS, find_pauses
from inkreel.narration.timing.word_times import time_words
from inkreel.video.captions import make_cues
from tests.support.media import tone

RATE = 8000
ENGLISH = [
    "The ferry left at dawn.",
    "Nobody waved.",
    "Its only passenger sat on a coil of rope and counted the gulls.",
    "“Is it far?”",
    "The skipper went on filling his pipe.",
]
CZECH = [
    "Přívoz vyplul za svítání.",
    "Nikdo nemával.",
    "Jediný cestující seděl na stočeném laně a počítal racky.",
    "„Je to daleko?“",
    "Převozník si dál nacpával dýmku.",
]


def quiet(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def voice(words, pace=1.0):
    return tone(200, 0.065 * len(words) * pace, RATE)


def reading(*parts):
    """Join sounds, each with the pause after it, and return when each starts."""
    sounds = [np.concatenate([sound, quiet(pause)]) for sound, pause in parts]
    return np.concatenate(sounds), np.cumsum([0, *map(len, sounds[:-1])]) / RATE


def starts_of(phrases, sound):
    words = time_words(" ".join(phrases), sound, RATE)
    firsts = np.cumsum([0, *(len(phrase.split()) for phrase in phrases[:-1])])
    return [words[first].start for first in firsts]


@pytest.mark.parametrize("sentences", [ENGLISH * 16, CZECH * 16], ids=["en", "cs"])
def test_minutes_of_uneven_fading_noisy_reading_do_not_drift(sentences):
    chance = np.random.default_rng(0)
    sound, starts = reading(
        *((voice(each, chance.uniform(0.8, 1.2)), chance.uniform(0.2, 1)) for each in sentences)
    )
    sound = sound * np.linspace(1, 0.25, len(sound)) + chance.normal(0, 0.002, len(sound))
    assert starts_of(sentences, sound) == pytest.approx(starts, abs=0.05)


def test_a_sentence_without_a_pause_and_a_pause_within_one_shift_nothing():
    phrases = [*ENGLISH[:2], "Its only passenger sat on a coil of rope", "and counted the gulls."]
    phrases += ENGLISH[3:]
    sound, starts = reading(*zip(map(voice, phrases), [0, 0.5, 1.1, 0.4, 0.5, 0], strict=True))
    assert starts_of(phrases, sound) == pytest.approx(starts, abs=0.15)


def test_a_number_takes_the_time_of_its_words():
    said = voice("It cost seven thousand seven hundred and seventy-seven pounds")
    sound = np.concatenate([said, voice("and nobody would pay it.")])
    found = starts_of(["It cost £7,777", "and nobody would pay it."], sound)
    assert found[1] == pytest.approx(len(said) / RATE, abs=0.15)


def test_of_two_short_silences_the_one_after_the_voice_trails_off_ends_the_sentence():
    phrases = ["The ferry left the quay at dawn.", "Nobody on the shore waved to it."]
    level, fading = tone(200, 1.9, RATE), tone(200, 0.3, RATE, 0.04)
    early, _ = reading((level[: -len(fading)], 0), (fading, 0.07), (level[:2400], 0.07), (level, 0))
    late, _ = reading((level, 0.07), (fading, 0.07), (level, 0))
    assert starts_of(phrases, early)[1] == pytest.approx(1.97, abs=0.03)
    assert starts_of(phrases, late)[1] == pytest.approx(2.34, abs=0.03)


@pytest.mark.parametrize("dash", ["—", "--"])
def test_a_pause_is_tied_to_a_dash_without_spaces(dash):
    sound, starts = reading((voice("The ferry left"), 0.4), (voice("nobody waved."), 0))
    words = time_words(f"The ferry left{dash}nobody waved.", sound, RATE)
    assert words[3].text == "nobody " and words[3].start == pytest.approx(starts[1], abs=0.03)


def test_a_breath_is_part_of_the_pause():
    breath = tone(2500, 0.25, RATE, 0.02)
    sound, _ = reading((tone(200, 1, RATE), 0.3), (breath, 0.25), (tone(200, 1, RATE), 0))
    pauses = find_pauses(sound, RATE)
    assert pauses.start * FRAME_SECONDS == pytest.approx([0, 1, 2.8], abs=0.03)
    assert pauses.end[1] * FRAME_SECONDS == pytest.approx(1.8, abs=0.03)


@settings(deadline=None, max_examples=60)
@given(
    st.text("až7 ,.—“\n", max_size=80),
    st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=1, max_size=12),
)
def test_every_word_is_timed_in_order_even_if_the_sound_is_of_another_text(text, bursts):
    sound, _ = reading(*((tone(200, seconds, RATE), pause) for seconds, pause in bursts))
    words = time_words(text, sound, RATE)
    assert "".join("".join(word.text for word in words).split()) == "".join(text.split())
    times = [0, *(time for word in words for time in word[1:]), len(sound) / RATE + 0.02]
    assert all(a <= b for a, b in pairwise(times))


@pytest.mark.parametrize(
    ("word", "following", "ends"),
    [
        ("dawn. ", "Nobody ", True),
        ("I. ", "Then ", True),
        ("daleko?“ ", "Převozník ", True),
        ("far?” ", "she ", False),
        ("Mrs. ", "Hale ", False),
        ("sv. ", "Václav ", False),
        ("3. ", "března ", False),
    ],
)
def test_sentence_ends(word, following, ends):
    assert ends_a_sentence(word, following) is ends


def lines_of(words):
    cues = make_cues([(0, [Piece(None, "", 0, words[-1].end, tuple(words))])])
    return [cue.lines for cue in cues]


def test_no_cue_holds_two_paragraphs():
    words = time_words("“Now?”\n\n“Now.”", tone(200, 1, RATE), RATE)
    assert lines_of(words) == [("“Now?”",), ("“Now.”",)]


def test_no_cue_spans_a_long_pause():
    assert lines_of([Word("Wait. ", 0, 0.4), Word("Go. ", 0.6, 1)]) == [("Wait. Go.",)]
    assert lines_of([Word("Wait. ", 0, 0.4), Word("Go. ", 3, 3.4)]) == [("Wait.",), ("Go.",)]
