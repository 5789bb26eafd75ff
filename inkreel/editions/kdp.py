"""The limits of Kindle Direct Publishing's form for an e-book."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

MAX_TITLE_CHARACTERS = 200
MAX_BLURB_CHARACTERS = 4000
MAX_KEYWORDS = 7
MAX_KEYWORD_CHARACTERS = 50
MIN_COVER, IDEAL_COVER = (625, 1000), (1600, 2560)
LANGUAGES = frozenset({
    "af", "br", "ca", "co", "cy", "da", "de", "en", "es", "eu", "fi", "fr", "frr", "frs", "fy",
    "ga", "gd", "gl", "gsw", "gv", "is", "it", "ja", "kw", "lb", "nb", "nl", "nn", "no", "oc",
    "pt", "rm", "sco", "sv",
})  # fmt: skip

_SHAPE_LEEWAY = 0.05
_PARAGRAPH_MARKUP = len("<p></p>")
_NOT_IN_KEYWORDS = {
    "a claim of rank": r"\b(best[- ]?sell\w*|best(?! friend)|nejlepší|nejprodávanější)\b",
    "an offer": r"(?<!-)\b(free|new|on sale|available now|discount\w*|zdarma|slev\w+|novinka)\b",
    "a name of Amazon's": r"\b(kindle|kdp|audible)\b",
    "true of every book": r"\b(e-?)?(books?|knih[ay])\b",
    "a quotation mark or a tag": r"[\"“”„]|<[^<>]*>",
}
_NOT_IN_A_BLURB = {
    "an e-mail address": r"[\w.+-]+@[\w-]+\.[\w.]*\w",
    "a web address": r"(https?://|www\.)\S*\w|(?<![@\w-])[\w-]+\.(com|org|net|cz)\b",
    "a telephone number": r"\+\d[\d -]{7,}\d|\(?\b\d{3}\)?[ -]\d{3}[ -]\d{3,4}\b",
    "a price": r"[$€£] ?\d+([.,]\d+)?|\b\d+([.,]\d+)? ?(Kč|€)",
    "an offer": r"\b(on sale|available now|pre-?order\w*|ve slevě|předobjedn\w+)\b",
}


@dataclass(frozen=True)
class KdpListing:
    """What the author types into the form, or uploads."""

    title: str
    author: str
    language: str
    blurb: str
    keywords: list[str]
    cover_size: tuple[int, int]


def tidy_keywords(keywords: Iterable[str]) -> list[str]:
    tidy = (" ".join(unicodedata.normalize("NFC", keyword).split()) for keyword in keywords)
    return list({keyword.casefold(): keyword for keyword in tidy if keyword}.values())


def listing_errors(listing: KdpListing) -> Iterator[str]:
    """Yield what the form would not take."""
    yield from _too_long("The title", listing.title, MAX_TITLE_CHARACTERS)
    yield from _too_long("The blurb", listing.blurb, MAX_BLURB_CHARACTERS)
    if len(listing.keywords) > MAX_KEYWORDS:
        yield f"There are {len(listing.keywords)} keywords, and KDP takes {MAX_KEYWORDS}."
    for keyword in listing.keywords:
        yield from _too_long(f"The keyword “{keyword}”", keyword, MAX_KEYWORD_CHARACTERS)
    if _is_smaller(listing.cover_size, MIN_COVER):
        yield (
            f"The cover is {_pixels(listing.cover_size)}, and KDP takes none under "
            f"{_pixels(MIN_COVER)}. Give one of {_pixels(IDEAL_COVER)}."
        )


def listing_warnings(listing: KdpListing) -> Iterator[str]:
    """Yield what Amazon's review may turn down. Only the author can tell whether it applies."""
    if listing.language not in LANGUAGES:
        yield (
            f"KDP is not known to take e-books in the language “{listing.language}”. Look for it "
            "in the form's list, and do not choose another in its place."
        )
    if not listing.author:
        yield "The book names no author, and KDP asks for one."
    yield from _blurb_warnings(listing.blurb)
    for keyword in listing.keywords:
        yield from keyword_warnings(keyword, listing.title, listing.author)
    width, height = size = listing.cover_size
    if _is_smaller(size, IDEAL_COVER) and not _is_smaller(size, MIN_COVER):
        yield f"The cover is {_pixels(size)}, and KDP advises {_pixels(IDEAL_COVER)}."
    ideal = IDEAL_COVER[1] / IDEAL_COVER[0]
    if abs(height / width - ideal) > _SHAPE_LEEWAY:
        yield f"The cover is {height / width:.2f} times as high as wide, and KDP advises {ideal}."


def keyword_warnings(keyword: str, title: str, author: str) -> Iterator[str]:
    for what, pattern in _NOT_IN_KEYWORDS.items():
        if found := re.search(pattern, keyword, re.IGNORECASE):
            yield f"KDP may refuse the keyword “{keyword}”: “{found[0]}” reads as {what}."
    for what, known in (("title", title), ("author", author)):
        if _words(keyword) and _words(keyword) <= _words(known):
            yield f"The keyword “{keyword}” only repeats the {what}, which KDP advises against."


def _blurb_warnings(blurb: str) -> Iterator[str]:
    paragraphs = [line for line in blurb.splitlines() if line.strip()]
    marked_up = sum(len(paragraph) + _PARAGRAPH_MARKUP for paragraph in paragraphs)
    if len(blurb) <= MAX_BLURB_CHARACTERS < marked_up:
        yield (
            f"With the tags of its paragraphs, which KDP counts, the blurb has {marked_up:,} "
            f"characters, and KDP takes {MAX_BLURB_CHARACTERS:,}."
        )
    for what, pattern in _NOT_IN_A_BLURB.items():
        if found := re.search(pattern, blurb, re.IGNORECASE):
            yield f"KDP may refuse the blurb: “{found[0]}” reads as {what}."


def _too_long(what: str, text: str, limit: int) -> Iterator[str]:
    if len(text) > limit:
        yield f"{what} has {len(text):,} characters, and KDP takes {limit:,}."


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _is_smaller(size: tuple[int, int], minimum: tuple[int, int]) -> bool:
    return size[0] < minimum[0] or size[1] < minimum[1]


def _pixels(size: tuple[int, int]) -> str:
    return f"{size[0]} × {size[1]} pixels"
