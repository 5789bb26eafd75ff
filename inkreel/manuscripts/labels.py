"""What the wording of a line says about it: a numbered chapter, a part, a preface, a title."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from inkreel.manuscripts.draft import ends_sentence, fold
from inkreel.manuscripts.numerals import read_number


class Kind(Enum):
    PART = auto()
    CHAPTER = auto()
    """With a word for chapter."""
    NUMBER = auto()
    """A number alone, before a title, or after a word such as Letter: a heading only in series."""
    NAMED = auto()
    """A prologue, interlude or epilogue."""
    MATTER = auto()
    CONTENTS = auto()
    PLAIN = auto()


@dataclass(frozen=True)
class Label:
    kind: Kind = Kind.PLAIN
    number: int | None = None
    word: str = ""
    """The word beside the number, folded."""
    notation: str = ""
    title: str = ""
    """What follows the number or name."""


_KINDS = {
    word: kind
    for kind, words in {
        Kind.CHAPTER: "chapter chap ch kapitola kap hlava stave canto kapitel chapitre capitulo "
        "capitolo rozdział hoofdstuk",
        Kind.PART: "part book volume vol act cast dil kniha svazek oddil teil partie parte livre",
        Kind.NUMBER: "letter adventure story tale episode day night section dopis povidka "
        "pribeh epizoda den zpev",
    }.items()
    for word in words.split()
}
_NAMED = re.compile(
    r"(?:the |an? )?(?:prologue|prolog|epilogue|epilog|interlude|prelude|intermezzo|postlude|coda"
    r"|conclusion|mezihra|predehra|dohra|zaver|(?:last|final) chapter|chapter (?:the )?last"
    r"|(?:posledni|zaverecna) kapitola|kapitola (?:posledni|zaverecna))"
)
_CONTENTS = re.compile(
    r"(?:table of |list of )?(?:contents|chapters)(?: of .*)?|obsah(?: knihy)?|inhalt|sommaire"
)
_NEVER_STORY = (
    r"acknowledge?ments?|about the (?:authors?|publisher|translator|book|series)|about this .{3,9}"
    r"|(?:also|other (?:books|titles|works)|books|more) by .+|by the same author|praise for .+"
    r"|(?:un)?copyright(?: page| notice)?|colophon|imprint|title ?page|half ?title(?: page)?"
    r"|(?:foot|end)notes?|(?:original )?transcribers? notes?|(?:list of )?illustrations"
    r"|bibliography"
    r"|(?:front|back) ?matter|podekovani|o autor(?:ovi|ce|ech)|tiraz|titulni (?:strana|list)"
    r"|edicni poznamka|poznamky pod carou|vysvetlivky|(?:dalsi knihy|od tehoz) autor\w+|o knize"
)
_RARELY_STORY = (
    r"the preface|(?:authors |translators |editors )?(?:preface|foreword|introduction|afterword)"
    r"(?: (?:to|by) .+)?|(?:authors?|translators|editors|publishers|historical) notes?"
    r"|(?:a )?note (?:from the author|on the text|to (?:the )?readers?)|dedication|epigraph"
    r"|appendix(?: \w{1,4})?|glossary|index|notes|cover|licen[cs]e|credits|synopsis"
    r"|dramatis personae|(?:cast|list) of characters|predmluva|uvod|uvodem|doslov|venovani"
    r"|motto|anotace|poznamky|poznamka (?:autora|autorky|prekladatele)|slovo autor\w+|obalka"
    r"|rejstrik|slovnicek|prilohy|priloha"
)
_MATTER = re.compile(f"{_NEVER_STORY}|{_RARELY_STORY}")
_TOKEN = re.compile(r"[^\W_]+(?:(?<=[0-9])\.[0-9](?![0-9]))?")
_SEPARATOR = re.compile(r"[\s.:)\]|/—–-]*")
_DECORATION = "*_=~#•—–- \t\xa0"
_SUMMARY = re.compile(r"(?:in which|wherein|v niz|ve ktere|v ktere|kde|aneb)\b")
_PRONOUN = re.compile("(?:I|You|He|She|It|We|They) [a-z]")
_SMALL_WORD = re.compile(
    "an?|the|and|but|n?or|of|[io]n|[iu][nps](?:to|on)?|at|to|for|by|with|from|as|over|his|her|my"
    "|de|la|v[ao]n|[ikosuvz]|na|do|od|ze|ve|pod|nad"
)
_LONGEST = 400


@lru_cache(maxsize=4096)
def read_label(text: str) -> Label:
    if len(text) > _LONGEST:
        return Label()
    text = text.strip(_DECORATION)
    if text[:1] + text[-1:] == "[]":
        text = text[1:-1].strip()
    if not text[:1].isalnum():
        return Label()
    folded = fold(text)
    if _CONTENTS.fullmatch(folded):
        return Label(Kind.CONTENTS)
    if _MATTER.fullmatch(folded) and len(folded) < 60:
        return Label(Kind.MATTER, word=folded)
    name, *rest = re.split(r"\s*[.:—–]\s*|\s-\s|--", text, maxsplit=1)
    if _NAMED.fullmatch(re.sub(r" (?:\d+|[ivx]+|one|two|three)$", "", fold(name))):
        return Label(Kind.NAMED, word=fold(name), title="".join(rest))
    if re.fullmatch("appendix.{0,5}|afterword|foreword|preface|doslov|predmluva", fold(name)):
        return Label(Kind.MATTER, word=fold(name), title="".join(rest))
    return _numbered(text) or Label()


def is_never_story(label: Label) -> bool:
    """Tell `Acknowledgements` from `Dedication`, which could also be a chapter's title."""
    return label.kind is Kind.CONTENTS or bool(re.fullmatch(_NEVER_STORY, label.word))


def reads_as_title(text: str, longest: int = 14) -> bool:
    """Say whether a line is short, and neither a sentence nor the start of one."""
    return (
        0 < len(text.split()) <= longest
        and (text[0].isupper() or text[0].isdigit())
        and not (_PRONOUN.match(text) and not is_capitalised(text))
        and not re.search(r"[.!?…,:;—–-][\"'”’“»«)]*$", text)
    )


def is_capitalised(text: str) -> bool:
    """Say whether a line is in capitals, or has them where a title of several words would."""
    words = re.findall(r"[^\W\d_][\w'’]*", text)
    capitals = sum(word[0].isupper() for word in words)
    small = all(word[0].isupper() or _SMALL_WORD.fullmatch(word) for word in words)
    small = small and bool(words) and words[-1][0].isupper()
    return (text.isupper() and len(text) > 3) or (small and capitals >= max(2, len(words) / 2))


def is_summary(text: str) -> bool:
    """Say whether a line is a title in the old manner: `in which a sack is counted`."""
    return bool(_SUMMARY.match(fold(text[:40])))


def may_be_sentence(label: Label) -> bool:
    """Say whether what follows the number could be prose: `Chapter 2. She stopped there.`"""
    title = label.title
    if not title or is_summary(title) or title.isupper():
        return False
    unfinished = title.endswith((",", ":", ";", "—")) or len(title.split()) > 20
    return unfinished or (ends_sentence(title) and not is_capitalised(title))


def _numbered(text: str) -> Label | None:
    tokens = list(_TOKEN.finditer(re.sub(r"(?i)^(chapter|kapitola)(?=\d)", r"\1 ", text)))[:8]
    text = tokens[0].string
    words = [fold(token[0]) for token in tokens]
    first = int(words[0] == "the")
    if words[0] in _KINDS:
        start = 2 if words[1:2] in (["the"], ["no"], ["number"], ["cislo"]) else 1
        readings = [(start, end, end, words[0]) for end in range(len(tokens), start, -1)]
    else:
        readings = [
            (first, end, end + 1, words[end])
            for end in range(first + 1, len(tokens))
            if words[end] in _KINDS and _KINDS[words[end]] is not Kind.NUMBER
        ]
        readings += [(0, end, end, "") for end in range(min(len(tokens), 5), 0, -1)]
    for start, end, after, word in readings:
        written = text[tokens[start].start() : tokens[end - 1].end()]
        number = None if re.search(r"[:,—–!?]|\.\s|\s-|--", written) else read_number(written)
        if not number or (not word and number[1] == "roman" and not written.isupper()):
            continue
        title = _title_after(text[tokens[after - 1].end() :], bool(word), number[1])
        if title is not None:
            return _label(word, *number, title)
    return None


def _title_after(rest: str, worded: bool, notation: str) -> str | None:
    """Return the title that follows a number; None if the line goes on as a sentence."""
    if worded and rest.startswith(","):
        title = rest[1:].strip()
        return title if is_summary(title) or not title[:1].islower() else None
    title = _SEPARATOR.sub("", rest, count=1)
    separator = rest[: len(rest) - len(title)]
    if ".." in separator.replace(" ", "") and not title.isdigit():
        return None
    if not title:
        return ""
    if not separator or (separator == "-" and not worded):
        return None
    if not separator.strip() and not worded and notation != "digits":
        return None
    if title[0].islower():
        return title if worded and (separator.strip() or is_summary(title)) else None
    return title


def _label(word: str, number: int, notation: str, title: str) -> Label:
    kind = _KINDS.get(word, Kind.NUMBER)
    if kind is Kind.PART and title and (inner := read_label(title)).kind is Kind.CHAPTER:
        return inner
    return Label(kind, number, word, notation, title)
