"""What the wording of a line says about it: a numbered chapter, a part, a preface, a title."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from inkreel.manuscripts.lines import ends_sentence, fold, is_capitalised
from inkreel.manuscripts.numerals import read_number
from inkreel.text.styled_letters import plain_letters


class LabelKind(Enum):
    PART = auto()
    CHAPTER = auto()
    """With a word for chapter."""
    NUMBER = auto()
    """A number alone, before a title, or after a word such as Letter: a heading only in series."""
    NAMED = auto()
    """A chapter outside the numbering: a prologue, an interlude, a side story."""
    MATTER = auto()
    """What stands before or after a story: a preface, a dedication, a glossary."""
    CONTENTS = auto()
    PLAIN = auto()

    @property
    def is_numbered_chapter(self) -> bool:
        return self in (LabelKind.CHAPTER, LabelKind.NUMBER)

    @property
    def has_number(self) -> bool:
        return self in (LabelKind.PART, LabelKind.CHAPTER, LabelKind.NUMBER)

    @property
    def heads_story(self) -> bool:
        return self.has_number or self is LabelKind.NAMED

    @property
    def is_extra(self) -> bool:
        """Say whether it stands outside the numbering, as a prologue or a preface does."""
        return self in (LabelKind.NAMED, LabelKind.MATTER)


@dataclass(frozen=True)
class Label:
    kind: LabelKind = LabelKind.PLAIN
    number: int | None = None
    word: str = ""
    """The word beside the number, or the name, folded."""
    notation: str = ""
    title: str = ""
    """What follows the number or name."""
    suffix: str = ""
    """What puts a chapter between two numbers: the `.5` of 12.5, or the `a` of 12a."""

    def follows(self, last: "Label") -> bool:
        """Say whether its number is the next: 3 after 2, or 2.5 after 2."""
        is_insert = self.number == last.number and self.suffix not in ("", last.suffix)
        return is_insert or self.number == (last.number or 0) + 1

    @property
    def is_bare_number(self) -> bool:
        return self.kind is LabelKind.NUMBER and not self.title

    @property
    def is_never_story(self) -> bool:
        """True for `Acknowledgements`; false for `Dedication`, which could title a chapter."""
        return self.kind is LabelKind.MATTER and bool(re.fullmatch(_NEVER_STORY, self.word))

    @property
    def is_essay(self) -> bool:
        """Say whether this is an introduction or the like, which many a story begins with."""
        return self.kind is LabelKind.MATTER and bool(re.fullmatch(_ESSAY, self.word))

    @property
    def may_be_sentence(self) -> bool:
        """Say whether what follows the number could be prose: `Chapter 2. She stopped there.`"""
        title = self.title
        if not title or is_summary(title) or title.isupper():
            return False
        unfinished = title.endswith((",", ":", ";", "—")) or len(title.split()) > 20
        return unfinished or (ends_sentence(title) and not is_capitalised(title))


_KINDS = {
    word: kind
    for kind, words in {
        LabelKind.CHAPTER: "chapter chap ch kapitola kap hlava stave canto kapitel chapitre "
        "capitulo capitolo rozdział hoofdstuk",
        LabelKind.PART: "part book volume vol act arc phase season cycle cast dil kniha svazek "
        "oddil oblouk faze sezona rada serie teil partie parte livre",
        LabelKind.NUMBER: "letter adventure story tale episode day night section dopis povidka "
        "pribeh epizoda den zpev",
    }.items()
    for word in words.split()
}
# The patterns below are matched against folded text.
_NAMED = re.compile(
    r"(?:the |an? )?(?:prologue|prolog|epilogue|epilog|interlude|prelude|intermezzo|intermission"
    r"|postlude|coda|conclusion|(?:grand |season |series )?finale|l ?envoi|omake|after ?story"
    r"|(?:last|final) chapter|chapter (?:the )?last|side ?(?:story|chapter)"
    r"|(?:\w+ )?(?:bonus|extra|special) (?:chapter|story|scene|episode|epilogue)"
    r"|mezihra|predehra|dohra|zaver|mezikapitola|kapitola (?:posledni|zaverecna|navic)"
    r"|(?:posledni|zaverecna|(?:bonusov|vedlejs|specialn|zvlastn)\w|extra) "
    r"(?:kapitola|pribeh|povidka|scena|dil))"
    r"(?: (?:part )?(?:\d+(?: \w)?|\d+[a-z]|[ivx]+|one|two|three|four|five))?"
)
_NAMED_WITH_MORE = re.compile(r"(?:bonus|extra|special)(?: \d+)?")
_CONTENTS = re.compile(
    r"(?:table of |list of )?(?:contents|chapters)(?: of .*)?|obsah(?: knihy)?|inhalt|sommaire"
)
_NEVER_STORY = (
    r"acknowledge?ments?|about the (?:authors?|publisher|translator|book|series)|about this .{3,9}"
    r"|(?:also|other (?:books|titles|works)|books|more) by .+|by the same author|praise for .+"
    r"|(?:un)?copyright(?: page| notice)?|colophon|imprint|title ?page|half ?title(?: page)?"
    r"|(?:foot|end)notes?|(?:original )?transcribers? notes?|(?:list of )?illustrations"
    r"|bibliography|glossary|dramatis personae|(?:cast|list) of characters|(?:front|back) ?matter"
    r"|(?:authors?|translators|editors|publishers|historical) notes?"
    r"|(?:a )?note (?:from the author|on the text)"
    r"|(?:translators|editors) (?:preface|foreword|introduction|afterword)"
    r"|(?:preface|foreword|introduction|afterword) to .+ edition"
    r"|podekovani|o autor(?:ovi|ce|ech)|tiraz|titulni (?:strana|list)|edicni poznamka"
    r"|poznamky pod carou|vysvetlivky|(?:dalsi knihy|od tehoz) autor\w+|o knize|rejstrik"
    r"|slovnicek|poznamka (?:autora|autorky|prekladatele)|slovo autor\w+"
)
_ESSAY = (
    r"(?:the |an? |authors )?(?:preface|foreword|introduction|afterword)(?: (?:to|by) .+)?"
    r"|(?:a )?note to (?:the )?readers?|appendix(?: \w{1,4})?|predmluva|uvod|uvodem|doslov"
)
_RARELY_STORY = (
    "dedication|epigraph|index|notes|cover|licen[cs]e|credits|synopsis"
    "|venovani|motto|anotace|poznamky|obalka|prilohy|priloha"
)
_MATTER = re.compile(f"{_NEVER_STORY}|{_ESSAY}|{_RARELY_STORY}")
_SUMMARY = re.compile(r"(?:in which|wherein|v niz|ve ktere|v ktere|kde|aneb)\b")

_TOKEN = re.compile(r"[^\W_]+(?:(?<=[0-9])\.[0-9]{1,2}(?![0-9]))?")
_SUFFIX = re.compile(r"(?i)(?<=[0-9])(?:[a-c]|\.[0-9]+)$")
_SEPARATOR = re.compile(r"[\s.:)\]|/—–-]*")
_AFTER_NAME = re.compile(r"\s*(?:[:—–|]|\.(?!\d)|(?=\())\s*|\s-\s|--")
_SPACED_WORD = re.compile(r"(?<!\S)(?:[^\W\d]\s){3}[^\W\d](?!\w)")
_SPACED_RUN = re.compile(r"(?<!\S)\S(?:\s\S)+(?!\w)")
_ORNAMENT = r"[-–—=~*_#•\s\u2600-\u27bf\u25c6-\u25cf\u3008-\u3011\ufe0f\U0001f300-\U0001faff]"
_DECORATION = re.compile(rf"^{_ORNAMENT}+|(?<!{_ORNAMENT}){_ORNAMENT}+$")
_MAX_CHARACTERS = 400


def plain_heading(text: str) -> str:
    """Return a heading in ordinary letters, for `𝐂𝐡𝐚𝐩𝐭𝐞𝐫 𝟐` or `C H A P T E R  2`."""
    text = plain_letters(text, has_accents=True)
    if _SPACED_WORD.search(text):
        text = _SPACED_RUN.sub(lambda letters: "".join(letters[0].split()), text)
        # Not everyone leaves a wider gap between the words.
        text = re.sub(r"(?i)^(chapter|kapitola|part)(?=\w)", r"\1 ", text)
    text = " ".join(text.split())
    # Ornaments frame it: `=== Chapter 4 ===`, `✦ Prologue ✦`.
    bare = _DECORATION.sub("", text)
    is_framed = bare and not text.startswith(bare) and not text.endswith(bare)
    return bare if is_framed else text


@lru_cache(maxsize=4096)
def read_label(text: str) -> Label:
    if len(text) > _MAX_CHARACTERS:
        return Label()
    text = _DECORATION.sub("", plain_heading(text))
    if text[:1] + text[-1:] == "[]":
        text = text[1:-1].strip()
    if not text[:1].isalnum():
        return Label()
    folded = fold(text)
    if _CONTENTS.fullmatch(folded):
        return Label(LabelKind.CONTENTS)
    if _MATTER.fullmatch(folded) and len(folded) < 60:
        return Label(LabelKind.MATTER, word=folded)
    name, *rest = _AFTER_NAME.split(text, maxsplit=1)
    name, title = fold(name), "".join(rest)
    # `Bonus: The Basket` is a chapter, and `Bonus: +5 Strength` a line of a game.
    has_more = title[0].isupper() and not re.search(r"\d", title) if title else " " in name
    if _NAMED.fullmatch(name) or (has_more and _NAMED_WITH_MORE.fullmatch(name)):
        return Label(LabelKind.NAMED, word=name, title=title)
    if re.fullmatch(_ESSAY, name) and len(name) < 25:
        return Label(LabelKind.MATTER, word=name, title=title)
    return _read_numbered_label(text) or Label()


def is_summary(text: str) -> bool:
    """Say whether a line is a title in the old manner: `in which a sack is counted`."""
    return bool(_SUMMARY.match(fold(text[:40])))


def _read_numbered_label(text: str) -> Label | None:
    text = re.sub(r"(?i)^(chapter|kapitola|ch)(?=\d)", r"\1 ", text)
    tokens = list(_TOKEN.finditer(text))[:8]
    if fold(tokens[0][0]) not in (*_KINDS, "the") and not read_number(tokens[0][0]):
        return None
    words = [fold(token[0]) for token in tokens]
    # A reading is where the number starts and ends, where the title may start, and the word.
    if words[0] in _KINDS:
        start = 2 if words[1:2] in (["the"], ["no"], ["number"], ["cislo"]) else 1
        readings = [(start, end, end, words[0]) for end in range(len(tokens), start, -1)]
    else:
        first = 1 if words[0] == "the" else 0
        readings = [
            (first, end, end + 1, words[end])
            for end in range(first + 1, len(tokens))
            if words[end] in _KINDS and _KINDS[words[end]] is not LabelKind.NUMBER
        ]
        readings += [(0, end, end, "") for end in range(min(len(tokens), 5), 0, -1)]
    for start, end, after, word in readings:
        written = text[tokens[start].start() : tokens[end - 1].end()]
        if not (read := _read_number(written, word)):
            continue
        number, notation = read
        title = _title_after(text[tokens[after - 1].end() :], bool(word), notation)
        if title is None or re.match(r"I \w", text):
            continue
        kind = _KINDS.get(word, LabelKind.NUMBER)
        if kind is LabelKind.PART and (inner := read_label(title)).kind is LabelKind.CHAPTER:
            return inner
        return Label(kind, number, word, notation, title, "".join(_SUFFIX.findall(written)))
    return None


def _read_number(written: str, word: str) -> tuple[int | None, str] | None:
    """Return a number and its notation. A misspelt numeral, `Chapter XXXVIX`, has no value."""
    if re.search(r"[:,—–!?]|\.\s|\s-|--", written):
        return None
    if number := read_number(written):
        return number if word or number[1] != "roman" or written.isupper() else None
    is_misspelt = _KINDS.get(word) is LabelKind.CHAPTER and re.fullmatch("[IVXLC]+", written)
    return (None, "roman") if is_misspelt else None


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
    # `4 The Fog` and `IV The Fog` are numbered, and `Two Sacks` is not.
    is_numbered = notation == "digits" or (notation == "roman" and is_capitalised(title))
    if not separator.strip() and not worded and not is_numbered:
        return None
    if title[0].islower():
        return title if worded and (separator.strip() or is_summary(title)) else None
    return title
