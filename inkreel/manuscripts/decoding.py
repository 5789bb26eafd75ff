"""Bytes to text: by mark, by validity, or by which reading looks most like a language."""

import codecs
import re
from collections import Counter
from typing import NamedTuple

from inkreel.errors import InvalidInput, ManuscriptError
from inkreel.manuscripts.language import guess_language

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WESTERN = ("windows-1252", "windows-1250", "iso-8859-2", "mac-roman", "cp852")
_CENTRAL = ("windows-1250", "iso-8859-2", "cp852", "windows-1252", "mac-roman")
_ALPHABETS = {
    "cs": "áčďéěíňóřšťúůýž",
    "sk": "áäčďéíĺľňóôŕšťúýž",
    "pl": "ąćęłńóśźż",
    "de": "äöüß",
    "fr": "àâæçéèêëîïôœùûü",
    "es": "áéíñóúü¿¡",
    "it": "àèéìòù",
    "pt": "áàâãçéêíóôõú",
    "en": "àâæçéèêëîïñôöœü",
}
_PUNCTUATION = "„“”‚‘’–—…«»\xa0\xad©°£€§•·½"
_STRAY_BYTES = re.compile("[\udc80-\udcff]+")
_READ_TWICE = re.compile("â€[™œ“”ž¦]|Ã[©¡\xad]|Å[™¡¾]|Ă[ˇ\xad©]|Ĺ[™ˇľ]")
_SAMPLE_BYTES = 200_000


class Decoded(NamedTuple):
    text: str
    warnings: tuple[str, ...] = ()


def decode(content: bytes, name: str, *, encoding: str | None, language: str | None) -> Decoded:
    """Return the text, with every kind of line ending made a newline."""
    text, warnings = (
        Decoded(_as_told(content, name, encoding))
        if encoding
        else _as_it_seems(content, name, language)
    )
    text = text.rstrip("\x00\x1a").removeprefix("\ufeff")
    sample = text[:_SAMPLE_BYTES]
    if len(re.findall("[\x00-\x08\x0e-\x19]", sample)) > max(len(sample) // 100, 1):
        raise ManuscriptError(
            f"{name} is not text, or is damaged. Import plain text, Markdown, DOCX or EPUB; "
            "if it is text in a rare encoding, name that with --encoding."
        )
    if len(_READ_TWICE.findall(sample)) > 1:
        warnings += (
            f"{name} has garbled letters, as if it was once saved in the wrong encoding. "
            "Check the accents and quotation marks; import the original file if you have it.",
        )
    return Decoded(
        re.sub("\r{1,2}\n|[\r\x0b\x85\u2028]", "\n", text).replace("\u2029", "\n\n"), warnings
    )


def _as_told(content: bytes, name: str, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except UnicodeError as error:
        raise ManuscriptError(
            f"{name} is not in the encoding {encoding}. Give another --encoding, or none."
        ) from error
    except (LookupError, ValueError) as error:
        raise InvalidInput(
            f"{encoding!r} is no known encoding. Try --encoding utf-8, utf-16, windows-1250 "
            "or windows-1252."
        ) from error


def _as_it_seems(content: bytes, name: str, language: str | None) -> Decoded:
    if wide := _wide_encoding(content):
        text = content.decode(wide, "replace")
        damage = f"{name} is damaged: characters that could not be read are shown as \ufffd."
        return Decoded(text, (damage,) if "\ufffd" in text else ())
    text = content.removeprefix(codecs.BOM_UTF8).decode("utf-8", "surrogateescape")
    stray = sum(map(len, _STRAY_BYTES.findall(text)))
    if not stray:
        return Decoded(text)
    sound = len(text) - len(text.encode("ascii", "ignore")) - stray
    if sound * 2 < stray:
        encoding, rival = _likeliest(content, language)
        doubt = (
            f"{name} was read as {encoding}, but may be {rival}. If its accents look wrong, "
            f"import it with --encoding {rival}, or name its language with --language."
        )
        return Decoded(content.decode(encoding, "replace"), (doubt,) if rival else ())
    encoding = _candidates(language or guess_language(text).code)[0]
    mended = _STRAY_BYTES.sub(
        lambda found: found[0].encode("utf-8", "surrogateescape").decode(encoding, "replace"), text
    )
    mixed = (
        f"{name} is UTF-8 but for {stray} bytes, which were read as {encoding}. "
        "Check its accents, or name the encoding with --encoding."
    )
    return Decoded(mended, (mixed,))


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    sample = content[:4000].rstrip(b"\0")
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 5 and min(even, odd) < len(sample) / 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _candidates(language: str) -> tuple[str, ...]:
    return _CENTRAL if language in ("cs", "sk", "pl", "hu", "sl", "hr") else _WESTERN


def _likeliest(content: bytes, language: str | None) -> tuple[str, str | None]:
    """Return the best single-byte encoding and, if the choice is close, the next best."""
    accented = b" ".join(word for word in content.split() if not word.isascii())[:_SAMPLE_BYTES]
    sure = True
    if not language:
        # Each language is asked in its own code page, or its own words would go unrecognised.
        guess = guess_language(content[:_SAMPLE_BYTES].decode(_CENTRAL[0], "replace"))
        if _candidates(guess.code) != _CENTRAL:
            guess = guess_language(content[:_SAMPLE_BYTES].decode(_WESTERN[0], "replace"))
        language, sure = guess
    readings: dict[str, str] = {}
    for encoding in _candidates(language):
        readings.setdefault(accented.decode(encoding, "replace"), encoding)
    scores = {name: _plausibility(text, language) for text, name in readings.items()}
    best, *others = sorted(scores, key=lambda name: -scores[name])
    if not others:
        return best, None
    unusual = scores[best] < 0.6 * sum(byte > 127 for byte in accented)
    twins = {best, others[0]} == {"windows-1250", "windows-1252"}
    close = scores[best] - scores[others[0]] < (3 if twins else 1)
    return best, others[0] if unusual or close or not sure else None


def _plausibility(text: str, language: str) -> float:
    alphabet = _ALPHABETS.get(language, _ALPHABETS["en"])
    score = 0.0
    for character, count in Counter(text).items():
        if character.isascii():
            continue
        if character.lower() in alphabet or character in _PUNCTUATION:
            score += count
        elif not character.isalpha():
            score -= 2 * count
    misplaced = re.findall(r"[a-z][À-ÖØ-ÞČĎĚŇŘŠŤŮŽ]|[^\W\d][„“‚«»©°£€§•½][^\W\d]", text)
    return score - 2 * len(misplaced)
