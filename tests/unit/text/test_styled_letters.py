import unicodedata

import pytest

from inkreel.narration.spoken import spoken
from inkreel.text.styled_letters import plain_letters

ZALGO = "H\u0327\u0354\u0359e\u0301\u0316\u034e c\u0335o\u0308\u0353m\u0489e\u031es\u0338"


@pytest.mark.parametrize(
    ("styled", "plain"),
    [
        ("𝐁𝐨𝐥𝐝 𝘪𝘵𝘢𝘭𝘪𝘤 𝔉𝔯𝔞𝔨𝔱𝔲𝔯 ℍ𝕠𝕝𝕝𝕠𝕨 𝓈𝒸𝓇𝒾𝓅𝓉 𝟜𝟚", "Bold italic Fraktur Hollow script 42"),
        ("Ｇａｍｅ ｏｖｅｒ！ ５０％", "Game over! 50%"),
        ("ǫᴜᴇsᴛ ғᴀɪʟᴇᴅ, ꜱɪʀ", "quest failed, sir"),
        ("Ⓗⓔⓛⓟ 🄼🄴 🅽🅾🆆 🅞🅚", "Help ME NOW OK"),
        ("ᵗⁱⁿʸ ᵛᵒⁱᶜᵉ, 1ˢᵗ, H₂O", "tiny voice, 1st, H2O"),
        ("Henry Ⅷ ﬁnds", "Henry VIII finds"),
        (ZALGO, "He comes"),
        (unicodedata.normalize("NFC", ZALGO), "He comes"),
    ],
)
def test_styled_letters_become_plain(styled, plain):
    assert plain_letters(styled, has_accents=False) == plain


@pytest.mark.parametrize(
    "text",
    ["45 m², 2½, 10⁶", "café, žluťoučký, Việt", "ẹ\u0300kọ\u0301", "за\u0301мок", "1º", "好！"],
)
def test_powers_fractions_and_accents_stay(text):
    assert plain_letters(unicodedata.normalize("NFD", text), has_accents=False) == text


def test_every_language_gets_plain_letters_and_keeps_its_accents():
    assert spoken("𝐆𝐫ü𝐧 ᴜɴᴅ s\u0336c\u0336h\u0336ö\u0336n\u0336", "de") == "Grün und schön"
