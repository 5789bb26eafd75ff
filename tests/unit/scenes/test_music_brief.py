from dataclasses import replace

import pytest

from inkreel.errors import InvalidInput
from inkreel.providers.protocols import MusicBrief
from inkreel.scenes.music_brief import check_music_brief, music_brief, tonic_and_mode

MOODS = [
    "calm", "warm", "joyful", "playful", "curious", "wondrous", "mysterious", "melancholy",
    "sorrowful", "lonely", "tense", "ominous", "frightening", "urgent", "solemn", "hopeful",
    "dreamlike",
]  # fmt: skip
BRIEF = MusicBrief("calm", 60, "C major", 100, 1.0)


@pytest.mark.parametrize("mood", MOODS)
def test_every_mood_gives_a_sound_instrumental_brief(mood):
    brief = music_brief([mood], [1])

    assert check_music_brief(brief) == brief
    assert brief.prompt.startswith(f"{mood}, instrumental")
    assert 90 <= brief.seconds <= 120


def test_the_longest_scenes_set_the_mood():
    sad = music_brief(["joyful", "sorrowful, lonely"], [100, 900])
    glad = music_brief(["joyful", "sorrowful, lonely"], [900, 100])

    assert sad.prompt.startswith("sorrowful, lonely, instrumental")
    assert glad.prompt.startswith("joyful, instrumental")
    assert (sad.key.split()[1], glad.key.split()[1]) == ("minor", "major")
    assert sad.bpm < glad.bpm


def test_mixed_moods_let_the_music_wander():
    assert music_brief(MOODS, [1] * len(MOODS)).temperature > music_brief(["calm"], [1]).temperature


def test_free_text_is_understood_by_its_kindred_words():
    assert music_brief(["Not happy: a sense of foreboding"], [0]).prompt.startswith("ominous, ins")


@pytest.mark.parametrize("moods", [[], [""], ["beige, úterý"]])
def test_unknown_moods_give_calm_music(moods):
    assert music_brief(moods, [1] * len(moods)) == music_brief(["calm"], [1])


@pytest.mark.parametrize(
    ("written", "usual", "tonic"),
    [
        ("Am", "A minor", 9),
        ("f# minor", "F# minor", 6),
        (" C  Major", "C major", 0),
        ("bbm", "Bb minor", 10),
        ("B", "B major", 11),
        ("E-flat major", "Eb major", 3),
        ("G♯ min", "G# minor", 8),
    ],
)
def test_keys_are_written_one_way(written, usual, tonic):
    assert check_music_brief(replace(BRIEF, key=written)).key == usual
    assert tonic_and_mode(written) == (tonic, usual.split()[1])


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"key": "H moll"}, "not a key"),
        ({"key": ""}, "not a key"),
        ({"prompt": " "}, "empty"),
        ({"bpm": 29}, "30 to 300"),
        ({"bpm": 301}, "30 to 300"),
        ({"seconds": 9}, "10 to 600"),
        ({"seconds": 601}, "10 to 600"),
        ({"temperature": -0.1}, "temperature"),
        ({"temperature": 2.5}, "temperature"),
        ({"temperature": float("nan")}, "temperature"),
    ],
)
def test_an_unusable_value_is_named(change, complaint):
    with pytest.raises(InvalidInput, match=complaint):
        check_music_brief(replace(BRIEF, **change))
