from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkreel.narration.pieces import Piece, Word
from inkreel.narration.timing.word_times import sounding_span, time_words
from inkreel.video.captions import as_srt, as_vtt, make_cues
from inkreel.youtube.description import describe
from tests.support.media import tone

RATE = 16_000


def cues_for(text):
    words = [Word(f"{word} ", n * 0.4, n * 0.4 + 0.4) for n, word in enumerate(text.split())]
    return make_cues([(2.0, [Piece(None, "", 0, words[-1].end, tuple(words))])])


@given(st.lists(st.text("abž,.—<", min_size=1, max_size=50), min_size=1, max_size=30))
def test_cues_hold_every_letter_in_order_and_fit(words):
    cues = cues_for(" ".join(words))
    shown = "".join(line for cue in cues for line in cue.lines)
    assert shown.replace(" ", "").replace("\u2060", "") == "".join(words)
    assert all(len(cue.lines) <= 2 and max(map(len, cue.lines)) <= 42 for cue in cues)
    assert all(a.start < a.end <= b.start for a, b in pairwise(cues))


def test_cues_break_at_punctuation():
    cues = cues_for(
        "The ferry left at dawn with a single passenger on board, "
        "and the harbour master wrote nothing at all in his book."
    )
    assert [cue.lines[-1].split()[-1] for cue in cues] == ["board,", "book."]


def test_an_authors_angle_brackets_are_not_markup():
    cues = cues_for("Use <b> & --> here")
    assert "&lt;" in as_vtt(cues) and "<b>" not in as_srt(cues)
    assert as_srt(cues).count("-->") == as_vtt(cues).count("-->") == 1
    assert as_srt(cues).startswith("1\n00:00:02,000 --> 00:00:04,400\n")


def test_a_pause_in_the_sound_is_tied_to_the_comma():
    quiet = np.zeros(RATE // 2, np.float32)
    sound = np.concatenate([tone(200, 1.3, RATE), quiet, tone(200, 1.7, RATE)])
    words = time_words("When she came, nobody was left at home.", sound, RATE)
    assert words[2].end == pytest.approx(1.3, abs=0.02)
    assert words[3].start == pytest.approx(1.8, abs=0.02)


def test_trimming_keeps_a_soft_ending():
    quiet = np.zeros(RATE, np.float32)
    sound = np.concatenate([quiet, tone(200, 1, RATE), tone(4000, 0.2, RATE, 0.003), quiet])
    start, end = sounding_span(sound, RATE)
    assert 0.9 < start / RATE < 1 and 2.2 < end / RATE < 2.35


def description_of(scenes, seconds, **changes):
    book = {"book": "Low Tide", "title": "The Ferry", "author": "", "language": "en"}
    return describe(**book | changes, scenes=scenes, seconds=seconds, credits=["Music: ours"])


def test_chapter_marks_obey_youtube():
    text = description_of([(0, "A"), (6, "B"), (12.9, "C <3"), (70, "D"), (95, "E")], 100)
    assert "0:00 A\n0:12 C ‹3\n1:10 D\n\n" in text
    assert "0:00" not in description_of([(0, "A"), (20, "B")], 60)


def test_a_description_stays_within_five_thousand_bytes():
    text = description_of([(n * 20, "ž" * 80) for n in range(99)], 2000, language="cs")
    assert len(text.encode()) <= 5000 and "Scény\n0:00" in text and text.endswith("Music: ours\n")
