import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkreel.narration.spoken import spoken


@pytest.mark.parametrize(
    ("text", "aloud"),
    [
        ("Mr. and Mrs. Dale met Dr. Roe.", "Mister and Missus Dale met Doctor Roe."),
        ("St. Paul’s is far from Baker St. by bus", "Saint Paul's is far from Baker Street by bus"),
        ("She left Mill St. Then it rained.", "She left Mill Street. Then it rained."),
        ("at No. 5", "at number five"),
        ("Chapter IV", "Chapter Four"),
        ("CHAPTER I. Down the Rabbit-Hole", "Chapter One. Down the Rabbit-Hole"),
        ("Part I The Return", "Part One The Return"),
        ("IV.", "Four."),
        ("IV. The Fog", "Four. The Fog"),
        ("Henry VIII’s wives", "Henry the Eighth's wives"),
        ("Elizabeth I was queen", "Elizabeth the First was queen"),
        ("in 1887, in the 1880s", "in eighteen eighty-seven, in the eighteen eighties"),
        ("1914–1918", "nineteen fourteen to nineteen eighteen"),
        ("the 4th and the 21st", "the fourth and the twenty-first"),
        ("on 5 May or June 2", "on the fifth of May or June the second"),
        ("£5, or $3.50", "five pounds, or three dollars and fifty cents"),
        ("a £5 note and $2 million", "a five pound note and two million dollars"),
        ("10:30, 7:00 or 9:05 p.m.", "ten thirty, seven o'clock or nine oh five P-M."),
        ("3,000 men", "three thousand men"),
        ("221B Baker Street", "two twenty-one-B Baker Street"),
        ("12.5% of 2½ kg", "twelve point five percent of two and a half kilograms"),
        ("-5°C", "minus five degrees Celsius"),
        ("“DRINK ME”", "Drink me"),
        ("GIVE IT TO US, I’M NOT A THIEF!", "Give it to us, I'm not a thief!"),
        ("MR. DALE OF THE BBC", "Mister dale of the BBC"),
        ("a civil MIX", "a civil mix"),
        ("J. R. Dale left the U.S.A. He wept.", "J-R Dale left the U-S-A. He wept."),
        ("Wait—no… well (softly) -- fine...", "Wait — no — well, softly — fine."),
        ("‘The dogs’ day,’ she didn’t say.", "The dogs day, she didn't say."),
        ("*one* _two_ # \\ <three> ❦", "one two three"),
        ("The Fog\n\nIt came early.", "The Fog. It came early."),
    ],
)
def test_english_is_read_as_a_person_would(text, aloud):
    assert spoken(text, "en-GB") == aloud


@pytest.mark.parametrize(
    "text",
    [
        "I",
        "I did mix a civil drink.",
        "I told Mary I was ill.",
        "It was the book I read, and the part I played.",
        "No. I won't.",
        "The FBI wrote to the BBC in the US.",
        "Malcolm X had an IV drip.",
        "Both pre- and post-war.",
    ],
)
def test_english_that_needs_no_help_is_left_alone(text):
    assert spoken(text, "en") == text


@pytest.mark.parametrize(
    ("text", "aloud"),
    [
        ("Kapitola IV", "Kapitola čtvrtá"),
        ("KAPITOLA 12: Mlha", "Kapitola dvanáctá: Mlha"),
        ("4. kapitola", "čtvrtá kapitola"),
        ("ve 4. kapitole", "ve čtvrté kapitole"),
        ("Karel IV. založil most.", "Karel čtvrtý založil most."),
        ("Za Karla IV. Pak už ne.", "Za Karla čtvrtého. Pak už ne."),
        ("s Rudolfem II. a Alžběta II.", "s Rudolfem druhým a Alžběta druhá."),
        ("5. května 1945", "pátého května devatenáct set čtyřicet pět"),
        ("28.10.2001", "dvacátého osmého října dva tisíce jedna"),
        ("v 19. století a v 60. letech", "v devatenáctém století a v šedesátých letech"),
        ("3\u00a0000 Kč, tj. 2 %", "tři tisíce korun, to jest dvě procenta"),
        ("do 5 hodin, před 3 lety", "do pěti hodin, před třemi lety"),
        ("v 10:30 nebo ve 2:00", "v deset třicet nebo ve dvě hodiny"),
        ("Bylo jich 5. Pak odešli.", "Bylo jich pět. Pak odešli."),
        ("např. u sv. Víta atd. Pak nic.", "například u svatého Víta a tak dále. Pak nic."),
        ("MUDr. K. Malý", "doktor ká Malý"),
        ("„POZOR VLK,“ psala OSN.", "Pozor vlk, psala OSN."),
        ("V lese i v poli. I ty.", "V lese i v poli. I ty."),
    ],
)
def test_czech_is_read_as_a_person_would(text, aloud):
    assert spoken(text, "cs") == aloud


def test_other_languages_are_only_tidied():
    assert spoken("„Dr. *Lang* kam um 10:30 (3,5 %)…“", "de") == "Dr. Lang kam um 10:30, 3,5 %."


@pytest.mark.parametrize("text", ["", " \n", "* * *", "“…”", "— ❦ —"])
def test_ornaments_alone_say_nothing(text):
    assert spoken(text, "en") == ""


_PIECES = [
    *"019.,:-–—…£$%°½/#*_\\<>[]()“”’!?² IVXAİſ٣", "  ", "[[", "]]", "00", "12", "1887", "9" * 40,
    "th", "s", " kg", " Kč", "Mr.", "St.", "No.", "sv. ", "Chapter ", "Kapitola ", "Henry ",
    "Karel ", " května", " May ", " letech", " hodin", " pm", "v ", "do ",
]  # fmt: skip


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.sampled_from(_PIECES), max_size=10).map("".join) | st.text(max_size=30),
    st.sampled_from(["en", "cs"]),
)
def test_no_digit_or_stray_symbol_reaches_the_voice(text, language):
    assert not re.search(r"[\d*_#\\<>\[\]]", spoken(text, language))
