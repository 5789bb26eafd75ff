"""Getting the prose out of a model's reply, and joining a reply to the one that was cut off."""

import re

from inkreel.text.markup import Span
from inkreel.text.words import WORD

_WRAPPING = re.compile(
    r"^\s*```\w*\s*$|</?(chapter|passage|draft|prose|written_so_far)( number=\S+?)?>", re.M
)
_WORK = r"(chapter|passage|draft|version|rewrit\w+|kapitol\w+|pasáž\w*|verz\w+|přepsan\w+)"
_HELLO = r"(sure|certainly|okay|of course|absolutely|jistě|dobře|samozřejmě)"
_NUMBER = r"(\d+|[IVXLC]+|[^\W\d_]+(-\w+)?)"
_OPENING = re.compile(
    rf"#.*|{_HELLO}!|({_HELLO}[,.!] )?(here is|here['’]s|zde je|tady je)\b.{{0,80}}"
    rf"\b{_WORK}.{{0,80}}"
    rf"|\W*(chapter|kapitola) {_NUMBER}(\W*|[:.–—] .{{0,80}})|\W*\d+\. kapitola\b.{{0,80}}",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"[(\[*]*((word count|počet slov)\b.*|(let me know|i hope this|dejte mi vědět|doufám, že)\b.*"
    rf"\b({_WORK}|changes|revisions|úprav\w*|změn\w*)\b.*)",
    re.IGNORECASE,
)
_NO_PROSE = re.compile(
    r"""\s*\{\s*".*|(I['’]m sorry|I can['’]?(no)?t|Omlouvám se|Nemohu).{0,120}"""
    r"(help|assist|request|pomoci|požadav)\w*.{0,200}",
    re.DOTALL,
)
_LEFT_OUT = re.compile(
    r"^\W*(unchanged|no changes?|beze změny)\W*$"
    r"|\[[^\]\n]*(unchanged|the same|beze změn)[^\]\n]*\]",
    re.IGNORECASE | re.MULTILINE,
)
# A small model may carry on the prompt instead of answering it.
_ECHO = re.compile(
    r"</?(handoff|threads|characters|lore|craft|beats|treatment|task|[a-z]+_[a-z_]+)>"
)
_SENTENCE_START = re.compile(r"\A|(?<=\n)(?=\S)|(?:(?<=[.!?…] )|(?<=[.!?…][\"”“’»«*] ))(?=\S)")
_TELLING_WORDS = 5
_NEARLY_ALL = 0.8


def prose_in(reply: str, title: str = "") -> str:
    """Leave out wrapping, headings and remarks to the owner. Empty if it is no whole prose."""
    lines = _WRAPPING.sub("", reply).strip().splitlines()
    while lines and (_is_opening(first := lines[0].strip(), title) or not first):
        del lines[0]
    while lines and (_CLOSING.fullmatch(last := lines[-1].strip()) or last in ("", "---")):
        del lines[-1]
    text = "\n".join(lines)
    is_none = _NO_PROSE.fullmatch(text) or _LEFT_OUT.search(text) or _ECHO.search(text)
    return "" if is_none else text


def continued(text: str, more: str) -> str:
    """A model may go on from the very word, or begin again a little or a long way back."""
    words = words_of(more)
    for start in reversed([found.start() for found in _SENTENCE_START.finditer(text)]):
        rest = words_of(text[start:])
        # The last word may have been cut in two.
        opening = rest[:_TELLING_WORDS] if len(rest) > _TELLING_WORDS else rest[:-1] or rest
        is_whole = len(rest) <= _TELLING_WORDS and _ends_a_sentence(text)
        opening = rest if is_whole else opening
        if opening and words[: len(opening)] == opening:
            return text[:start] + more if len(words) >= _NEARLY_ALL * len(rest) else text
    return text + ("\n\n" if _ends_a_sentence(text) else " " * (more[:1] not in ",.;!?")) + more


def without_surroundings(passage: str, text: str, span: Span) -> str:
    """Drop what a new passage repeats of the paragraphs before and after its place."""
    own = [line for line in passage.splitlines() if line.strip()]
    before, after, old = (
        [words_of(line) for line in part.splitlines()]
        for part in (text[: span.start], text[span.end :], span.of(text))
    )
    for index, around in ((0, before), (-1, after)):
        while own and (words := words_of(own[index])) in around and words not in old:
            del own[index]
    return "\n\n".join(own)


def words_of(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def _is_opening(line: str, title: str) -> bool:
    is_title = bool(title) and words_of(line) == words_of(title) and line[-1:] not in '.!?”“"'
    return is_title or bool(_OPENING.fullmatch(line))


def _ends_a_sentence(text: str) -> bool:
    return bool(re.search(r"[.!?…][\"”“’»«*]*\Z", text))
