"""Proof-listening's judgement, with a listener whose mistakes are scripted. Words are hummed."""

import numpy as np
import pytest

from inkreel.assets import AssetStore
from inkreel.errors import InvalidInput
from inkreel.narration.pieces import Piece
from inkreel.narration.pronunciations import checked_entry, pronounced
from inkreel.narration.proof.check import listen
from inkreel.narration.proof.transcription import Transcriber
from inkreel.narration.timing.sentence_times import sentence_times
from inkreel.narration.timing.word_times import time_words
from inkreel.providers.protocols import Audio
from inkreel.text.markup import Span

RATE = 16_000
OPENING = "The ferry left the harbour at dawn."
MIDDLE = "She stood at the rail and watched the town sink into the water."
CLOSING = "Nobody came to wave from the pier."
TEXT = f"{OPENING} {MIDDLE} {CLOSING}"


class Reader:
    """Hums each word at a pitch of its own, and so can tell the words of any part again."""

    name, language, requests_at_once = "scripted", "en", 1

    def __init__(self, said, writes=lambda words, is_whole: words):
        self.words, self.writes, self.calls, parts = said.split(), writes, 0, []
        for index, word in enumerate(self.words):
            time = np.arange(round(RATE * 0.06 * (len(word) + 1))) / RATE
            tone = 0.3 * np.sin(2 * np.pi * (150 + 5 * index) * time)
            pause = 5 if word.endswith("…") else 0.5 * word.endswith(".")
            parts.append((np.concatenate([tone, np.zeros(round(RATE * pause))]), len(tone)))
        self.starts = np.cumsum([0, *(len(part) for part, _ in parts)]) / RATE
        self.audio = Audio(np.concatenate([part for part, _ in parts], dtype=np.float32), RATE)

    def transcribe(self, audio):
        self.calls += 1
        offset = self.audio.samples.tobytes().find(audio.samples.tobytes()) / 4 / RATE
        timed = zip(self.words, self.starts - offset, self.starts[1:] - offset, strict=False)
        heard = [word for word in timed if -0.1 < word[1] < audio.seconds - 0.15]
        return self.writes(heard, len(heard) == len(self.words) and self.calls == 1)


@pytest.fixture
def check(tmp_path):
    def check(reader, text=TEXT, language="en", **pronunciations):
        audio = reader.audio
        words = tuple(time_words(text, audio.samples, RATE))
        pieces = [Piece(Span(0, len(text)), "", 0, audio.seconds, words)]
        ear = Transcriber(reader, AssetStore(tmp_path))
        return listen(audio, pieces, text, language, pronunciations, ear)

    return check


def found(flags):
    return [(flag.fault, flag.first, flag.last) for flag in flags]


def test_a_true_reading_passes_and_is_transcribed_once(check):
    reader = Reader(TEXT)
    assert check(reader)[0] == check(reader)[0] == [] and reader.calls == 1


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (TEXT.replace("and watched the town ", ""), ("dropped", 2, 2)),
        (f"{OPENING} {CLOSING}", ("dropped", 2, 2)),
        (f"{OPENING} {MIDDLE}", ("dropped", 3, 3)),
        (TEXT.replace("watched", "watched the town sink and watched"), ("repeated", 2, 2)),
        (f"Read this slowly and warmly. {TEXT}", ("added", 1, 1)),
        (f"{OPENING} Please like and subscribe. {MIDDLE} {CLOSING}", ("added", 1, 2)),
        (TEXT.replace("rail", "rail…"), ("silence", 2, 2)),
        (TEXT.replace(MIDDLE, "Bow wow moo " * 4 + "cuckoo buzz buzz."), ("garbled", 2, 2)),
    ],
)
def test_each_fault_is_flagged_at_its_sentence(check, said, expected):
    assert found(check(Reader(said))[0]) == [expected]


def test_clipping_is_flagged_even_after_the_sound_was_turned_down(check):
    reader = Reader(TEXT)
    loud = slice(*(round(reader.starts[n] * RATE) for n in (10, 13)))
    reader.audio.samples[loud] = np.clip(reader.audio.samples[loud] * 6, -0.7, 0.7)
    assert found(check(reader)[0]) == [("clipping", 2, 2)]


@pytest.mark.parametrize(
    ("language", "written", "heard"),
    [
        ("en", "It cost £1,275.50 in 1952", "It cost 1275 pounds 50 in nineteen fifty-two"),
        ("en", "It was three hundred and twenty-two thousand", "It was 322,000"),
        ("en", "Ring 555-0142 at 9:30", "Ring five five five oh one four two at nine thirty"),
        (
            "en",
            "Dr. Siobhan Oyelaran of Llanfairfechan",
            "Doctor shove on oh yell a ran of clan fair",
        ),
        ("en", "To-day the grey neighbour’s plough", "Today the gray neighbor's plow"),
        ("cs", "Bylo jich tam tři sta dvacet pět", "Bylo jich tam 325"),
        ("de", "Es waren dort 1984 Leute", "Es waren dort neunzehn hundert vier und achtzig Leute"),
    ],
)
def test_names_numbers_and_spellings_raise_no_alarm(check, language, written, heard):
    reader = Reader(f"{OPENING} {heard}. {CLOSING}")
    assert check(reader, f"{OPENING} {written}. {CLOSING}", language)[0] == []


OTHER_READINGS = [
    ("It was 3/4/21", "It was the third of April, two thousand and twenty-one"),
    ("It was 3/4/21", "It was March 4th, 2021"),
    ("It was the third of April, two thousand and twenty-one", "It was 3/4/21"),
    ("Meet at 0600", "Meet at six o'clock in the morning"),
    ("Meet at 18:45", "Meet at a quarter to seven in the evening"),
    ("It read 00:04:59", "It read zero hours, four minutes and fifty-nine seconds"),
    ("It read 00:04:59", "It read 4.59"),
    ("Call 911", "Call nine hundred and eleven"),
    ("It was 1776", "It was one thousand seven hundred and seventy-six"),
    ("It was one thousand seven hundred and seventy-six", "It was 1776"),
    ("He owed $2.5M", "He owed two and a half million US dollars"),
    ("He owed $2.5M", "He owed $2,500,000"),
    ("It cost 3/6", "It cost three shillings and six pence"),
    ("He was 6'2″", "He was six two"),
    ("HP 45/100, MP 3/30", "Hit points 45 out of 100, mana points 3 out of 30"),
    ("STR DEX CON INT", "Strength, dexterity, constitution, intelligence"),
    ("XP, HP, MP, DPS", "Experience points, hit points, mana points, damage per second"),
    ("Lv. 4 → 5", "Level four goes up to five"),
    ("An IV, ASAP, FYI", "An intravenous, as soon as possible, for your information"),
    ("The FBI, CIA and NSA", "The F B I, C I A and N S A"),
    ("W-w-w-what, I-I-I n-n-never", "What, I never"),
    ("I-I-I-I, w-w-we-we-we, y-y-you", "I, we, you"),
    ("W-what, I-I n-never", "Wuh wuh what, I I I nuh nuh never"),
    ("At 51°30′N, 0°7′W", "At 51 30 north, 0 7 west"),
    ("Lt. Col. Gen. Sgt. Maj. Holt", "Lieutenant Colonel General Sergeant Major Holt"),
    ("𝓣𝓱𝓮 𝓭𝓸𝓸𝓻 𝓲𝓼 𝓸𝓹𝓮𝓷 𝓪𝓰𝓪𝓲𝓷 𝓪𝓷𝓭 𝓷𝓸𝓫𝓸𝓭𝔂 𝓬𝓪𝓶𝓮", "The door is open again and nobody came"),
    ("ᴛʜᴇ ᴅᴏᴏʀ ɪꜱ ᴏᴘᴇɴ ᴀɢᴀɪɴ ᴀɴᴅ ɴᴏʙᴏᴅʏ ᴄᴀᴍᴇ", "The door is open again and nobody came"),
]


@pytest.mark.parametrize(("written", "heard"), OTHER_READINGS)
def test_a_voice_may_read_shorthand_in_its_own_way(check, written, heard):
    reader = Reader(f"{OPENING} {heard}. {CLOSING}")
    assert check(reader, f"{OPENING} {written}. {CLOSING}")[0] == []


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("one thousand seven hundred and seventy seven", "1777"),
        ("the twenty seventh of September two thousand and twenty seven", "27/9/27"),
        ("double-you double-you double-you see dee", "WWWCD"),
        ("double-you double-you double-you aitch double-you", "W-W-W-H-W"),
    ],
)
def test_a_long_reading_that_the_listener_writes_short_is_no_added_speech(check, said, written):
    def in_figures(words, _):
        within = [word for word in words if word[0].startswith("#")]
        figures = [(written, within[0][1], within[-1][2])] if within else []
        return sorted([*(w for w in words if w not in within), *figures], key=lambda w: w[1])

    marked = " ".join(f"#{word}" for word in said.split())
    reader = Reader(f"{OPENING} It was {marked} then. {CLOSING}", in_figures)
    assert check(reader, f"{OPENING} It was {written} then. {CLOSING}")[0] == []


def test_words_that_are_dropped_or_added_beside_a_number_are_still_flagged(check):
    text = f"{OPENING} At 6:30 she stood at the rail and watched. {CLOSING}"
    dropped = text.replace("she stood at the rail ", "")
    added = text.replace("6:30", "6:30 please like and subscribe to this channel right now")
    assert found(check(Reader(dropped), text)[0]) == [("dropped", 2, 2)]
    assert found(check(Reader(added), text)[0]) == [("added", 2, 2)]


def test_the_pronunciation_list_is_what_is_listened_for(check):
    text = f"{OPENING} She wrote to the RNLI about it. {CLOSING}"
    spoken = "Royal National Lifeboat Institution of Britain"
    reader = Reader(text.replace("RNLI", spoken))
    assert found(check(reader, text)[0]) == [("added", 2, 2)]
    flags, (piece,) = check(reader, text, RNLI=spoken)
    assert flags == [] and "".join(word.text for word in piece.words).strip() == text


def test_words_that_only_the_listener_skips_are_no_fault(check):
    skipped = {"and", "watched", "town", "sink", "into"}
    reader = Reader(TEXT, lambda words, _: [word for word in words if word[0] not in skipped])
    assert check(reader)[0] == [] and reader.calls > 1


@pytest.mark.parametrize("rest", [MIDDLE, "Fog lay on everything there."])
def test_nor_are_they_when_it_stops_after_a_title(check, rest):
    text = f"The Marsh. {rest}"
    reader = Reader(text, lambda words, _: words[:2] if words[0][0] == "The" else words)
    assert check(reader, text)[0] == []


def test_a_repetition_that_the_listener_writes_once_is_heard_again(check):
    said = TEXT.replace("and watched the town", "and watched the town and watched the town")
    reader = Reader(said, lambda words, is_whole: words[:16] + words[20:] if is_whole else words)
    (flag,) = check(reader)[0]
    assert (flag.fault, flag.first) == ("repeated", 2) and "watched" in flag.words


def test_sound_without_words_does_not_pass(check):
    assert found(check(Reader(TEXT, lambda words, _: []))[0]) == [("garbled", 1, 3)]


def test_the_alignment_times_the_words_after_a_fault(check):
    reader = Reader(TEXT.replace("ferry left", "ferry the big old rusty ferry of the north left"))
    (piece,) = check(reader)[1]
    harbour = next(word for word in piece.words if word.text == "harbour ")
    assert harbour.start == pytest.approx(reader.starts[reader.words.index("harbour")], abs=0.05)
    opens = reader.starts[reader.words.index("She")]
    assert sentence_times(TEXT, "en", [piece])[2][0] == pytest.approx(opens, abs=0.05)


def test_only_whole_words_are_respelt():
    entries = {"Will": "Vil", "Don": "Dawn", "Novák*": "Nowahk"}
    said = pronounced("Will's aunt will see Don, don't tell Novákovi.", entries)
    assert said == "Vil's aunt will see Dawn, don't tell Nowahkovi."
    with pytest.raises(InvalidInput, match="spoken form"):
        checked_entry("Ilka", " - ")
