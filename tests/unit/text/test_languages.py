"""Languages' codes and names, and telling which one a text is in."""

import pytest

from inkreel.text.languages import guess_language, language_code, language_name

STATUS = "Class: Necromancer\nHP 45/100 MP 12/30\nSTR 14 DEX 9 INT 22\nLv. 4 → 5\n"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("The ferryman waited by the bank until dark, but nobody came.", "en"),
        ("Převozník čekal u břehu až do tmy, ale nikdo nepřišel.", "cs"),
        ("Prievozník čakal pri brehu až do tmy, ale nikto neprišiel.", "sk"),
        ("Der Fährmann wartete bis zur Dunkelheit am Ufer, aber niemand kam.", "de"),
        ("Färjkarlen väntade vid stranden tills det blev mörkt, men ingen kom.", "sv"),
    ],
)
def test_a_sentence_or_two_tell_the_language(text, code):
    assert guess_language(text) == (code, True)


def test_czech_without_its_accents_is_czech():
    assert guess_language("Prevoznik cekal u brehu az do tmy, ale nikdo neprisel.").code == "cs"


@pytest.mark.parametrize(
    ("text", "code"), [("", "en"), ("No.", "en"), ("Odile ran.", "en"), ("Už ne.", "cs")]
)
def test_a_few_words_are_english_or_czech_and_in_doubt(text, code):
    assert guess_language(text) == (code, False)


@pytest.mark.parametrize(
    ("story", "code"),
    [("", "en"), ("Kael grinned and drew his knife.", "en"), ("Kael se ušklíbl a tasil.", "cs")],
)
def test_game_statistics_make_no_third_language(story, code):
    assert guess_language(f"{STATUS}{story}\n" * 20).code == code


@pytest.mark.parametrize("name", ["cs", "cs-CZ", "CS_cz", "cz", "ces", "cze", "czech", "Čeština"])
def test_a_language_is_known_by_any_of_its_codes_and_names(name):
    assert language_code(name) == "cs"


@pytest.mark.parametrize("name", ["", "und", "mul", "klingon", "../x"])
def test_what_has_no_two_letter_code_is_no_language(name):
    assert language_code(name) == ""


def test_a_prompt_names_the_language_or_else_its_code():
    assert [language_name(code) for code in ("cs", "en", "ja")] == ["Czech", "English", "Japanese"]
    assert language_name("xx").endswith("code xx")
