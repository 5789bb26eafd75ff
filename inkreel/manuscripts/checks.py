"""Checking an import against its source, and warning of what the author should look at."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median

from inkreel.manuscripts.labels import read_label
from inkreel.manuscripts.lines import clean, excerpt, fold
from inkreel.manuscripts.manuscript import ManuscriptChapter
from inkreel.manuscripts.parsed_file import ParsedFile
from inkreel.text.markup import plain
from inkreel.text.styled_letters import plain_letters

UNPLACED = "Words that could not be placed"
LARGE_LOSS_WORDS = 300

# What ’ “ é á í ř š ž become when UTF-8 is taken for a Windows code page.
_GARBLED = re.compile(r"\w{0,9}(?:â€[™œś“”ž¦]|Ã[©¡]|Å[™¡¾]|Ă[ˇ©]|Ĺ[™ˇľ])\w{0,9}")
_SECOND_PART = re.compile(r"(?i)\b(?:part|pt|cont\w*|část|pokračování)\b|\(\d")
_LONG_CHAPTER_RATIO = 4
_LONG_CHAPTER_WORDS = 200
_MAX_WARNINGS_OF_A_KIND = 10


def check_import(parsed: ParsedFile, chapters: list[ManuscriptChapter]) -> None:
    """Add warnings to `parsed`, and record as left out any words that no chapter has."""
    texts = [plain(chapter.text) for chapter in chapters]
    titles = [chapter.title for chapter in chapters]
    skipped = [part for parts in parsed.left_out.values() for part in parts]
    ornaments = [block.ornament for block in parsed.blocks]
    placed = [parsed.title, *titles, *texts, *skipped, *ornaments]
    if lost := missing_words([*parsed.source, *parsed.counted_titles], placed):
        parsed.skip(UNPLACED, " ".join(lost))
        parsed.warnings.append(
            f"Some words of the file are in no chapter: “{excerpt(' '.join(lost))}”. "
            "If they are story, save the file in another format and import that."
        )
    if parsed.verbatim:
        return
    lengths = [len(text.split()) for text in texts]
    if garbled := next(filter(None, map(_GARBLED.search, texts)), None):
        parsed.warnings.append(
            f"The text has garbled letters, as in “{garbled[0]}”: it was saved in the wrong "
            "encoding, or in two. Mend them in your editor, and save the file as UTF-8."
        )
    parsed.warnings += _loss_warnings(parsed, sum(lengths))
    parsed.warnings += list(_numbering_warnings(titles, parsed))[:_MAX_WARNINGS_OF_A_KIND]
    parsed.warnings += list(_length_warnings(titles, lengths))[:_MAX_WARNINGS_OF_A_KIND]


def missing_words(source: Iterable[str], placed: Iterable[str]) -> list[str]:
    """Return the words of the source that are not among those placed.

    Import joins pieces, such as a drop cap and its word, so a word may be found within another.
    """
    expected, found = _count_words(source), _count_words(placed)
    missing = list((expected - found).elements())
    joined = "".join((found - expected).elements())
    if Counter("".join(missing)) <= Counter(joined):
        return []
    absent = {word for word in set(missing) if word not in joined}
    return [word for word in missing if word in absent] or missing


def _count_words(texts: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for written, count in Counter(" ".join(texts).split()).items():
        for word in fold(plain_letters(clean(written), has_accents=True)).split():
            counts[word] += count
    return counts


def _loss_warnings(parsed: ParsedFile, kept_words: int) -> list[str]:
    return [
        f"Much was left out as “{part.what}” ({part.words:,} words). "
        "Check that none of it is story."
        for part in parsed.skipped()
        if part.words > max(kept_words / 4, LARGE_LOSS_WORDS)
        if "Gutenberg" not in part.what and not any(part.what in text for text in parsed.warnings)
    ]


def _numbering_warnings(titles: list[str], parsed: ParsedFile) -> Iterator[str]:
    """Yield a warning wherever numbered chapters neither count up by one nor start again."""
    labels = [read_label("" if title in parsed.counted_titles else title) for title in titles]
    # Chapters may be the days that matter, and one among titled stories may be called `1984`.
    numbered = [
        index
        for index, label in enumerate(labels)
        if label.kind.is_numbered_chapter and label.word not in ("day", "night", "den")
    ]
    if len(numbered) < len(titles) / 2:
        return
    for index in numbered:
        if labels[index].number is None:
            yield f"The number of “{titles[index]}” is misspelt."
    for first, second in pairwise(numbered):
        label, following = labels[first], labels[second]
        if label.number is None or following.number is None or following.follows(label):
            continue
        goes_on = following.number == label.number and _SECOND_PART.search(following.title)
        starts_again = following.number < min(label.number, 2)
        if not goes_on and not starts_again:
            between = [f"“{title}”" for title in titles[first + 1 : second]]
            through = f", with {', '.join(between[:3])} between," if between else ""
            yield (
                f"The numbering goes from “{titles[first]}”{through} to “{titles[second]}”. "
                "Check that no chapter is missing or misnumbered."
            )


def _length_warnings(titles: list[str], lengths: list[int]) -> Iterator[str]:
    """Warn of a chapter many times the usual length: it often holds a missed heading."""
    # Prologues and afterwords are often far shorter than the chapters.
    chapters = list(zip(titles, lengths, strict=True))
    written = sorted(n for title, n in chapters if n and not read_label(title).kind.is_extra)
    if len(written) < 3:
        return
    usual = median(written[:-1])
    for title, words in chapters:
        if words >= max(_LONG_CHAPTER_RATIO * usual, _LONG_CHAPTER_WORDS):
            yield (
                f"“{title}” is {words / usual:.0f} times as long as the usual chapter "
                f"({words:,} words). Check that no heading within it was missed."
            )
