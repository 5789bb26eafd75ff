"""Telling a title page, dedication or epigraph from the first words of a story."""

import re

from inkreel.manuscripts.draft import Block, Role, ends_sentence, fold
from inkreel.manuscripts.labels import Kind, is_capitalised, read_label, reads_as_title
from inkreel.manuscripts.structure.headings import stands_out

_BY_LINE = re.compile(
    r"(?i)(?:(?:a novel |a story |written )?by|napsala?|autor(?:ka)?:|author:)(?:\s+(.+))?"
)
_IMPRINT = re.compile(
    r"(?i)©|^copyright\b|\bcopyright (?:\(c\)|\d{4})|all rights reserved|\bISBN\b"
    r"|this (?:\w+ )?is a work of fiction|no part of this (?:book|publication)|^first published"
    r"|^(?:published|printed) (?:by|in)\b|creative commons|this e-?book is licen[sc]ed"
    r"|všechna práva vyhrazena|^vydal[oa]? nakladatelství|^(?:první|\d\.) vydání|^vydání první"
)
_DEDICATION = re.compile(
    r"(?i)(?:for|to) (?:my|our|all|those|(?-i:[A-Z]\w+(?:[,.]| and)))|dedicated to"
    r"|in (?:loving )?memory"
    r"|věnov[aá]n|věnuj[iu]|památce|pro (?:m[éo]|sv[éo]|(?-i:[A-ZČŘŠŽ]))"
    r"|(?:mé|mojí|své|mému|mým) \w+(?:[,.]| a )"
)
_CONTACT = re.compile(r"(?i)\S@\S|\d[\d,. ]* (?:words|slov)\b|\d{3}[ -]\d{3}|https?://|www\.")
_ATTRIBUTION = re.compile(r"(?:[—–]|--)\s*[^\W\d_][^!?]{0,80}$")
_TITLE_LINES = 12


def is_imprint(block: Block) -> bool:
    return block.words < 150 and bool(_IMPRINT.search(block.text))


def story_span(body: list[Block]) -> tuple[int, int]:
    """Return where the prose begins and ends among blocks that no chapter heading claims."""
    story = [
        index
        for index, block in enumerate(body)
        if not _is_preliminary(block, body[index + 1] if index + 1 < len(body) else None)
    ]
    if not story:
        return len(body), len(body)
    start, end = story[0], story[-1] + 1
    while start and _may_be_story(body[start - 1]):
        start -= 1
    while end < len(body) and _may_be_story(body[end]):
        end += 1
    return start, end


def title_lines(body: list[Block]) -> int:
    """Count the lines at the top of a story without headings that are plainly not its text."""
    count = 0
    for index, block in enumerate(body[:_TITLE_LINES]):
        if _author_in(block) or is_imprint(block) or block.role is Role.TITLE:
            count = index + 1
        elif ends_sentence(block.text) or block.words > 14:
            break
        elif index == 0 and reads_as_title(block.text, 10) and len(block.lines) == 1:
            count = int(stands_out(block) or is_capitalised(block.text) or block.words < 4)
    return count if any(block.text for block in body[count:]) else 0


def find_title(front: list[Block], file_name: str = "") -> str:
    top = front[:_TITLE_LINES]
    if styled := next((block for block in top if block.role is Role.TITLE), None):
        return styled.text
    lines: list[Block] = []
    for block in top:
        if _author_in(block) or _BY_LINE.fullmatch(block.text):
            # Above a by-line stand the title and subtitle; above those, perhaps, an address.
            lines = [line for line in lines if stands_out(line)] or lines
            break
        if _CONTACT.search(block.text):
            lines = []
        elif block.lines and _may_be_title(block):
            lines.append(block)
        elif lines or block.words > 14:
            break
    if not lines:
        return ""
    # The author's name often stands above the title, and only the file's name tells them apart.
    lines = [b for b in lines if f" {fold(b.lines[0])} " in f" {fold(file_name)} "] or lines
    return re.sub(r"(?i)^(?:title|název): ", "", max(lines, key=lambda b: b.look.size).lines[0])


def find_author(front: list[Block]) -> str:
    top = front[:_TITLE_LINES]
    for block, following in zip(top, [*top[1:], None], strict=False):
        if author := _author_in(block):
            return author
        if following and block.text.casefold() in ("by", "napsal", "napsala"):
            return following.text if reads_as_title(following.text, 6) else ""
    return ""


def _author_in(block: Block) -> str:
    for line in block.lines[:3] if block.words < 25 else ():
        found = _BY_LINE.fullmatch(line)
        name = found[1] if found else None
        if name and reads_as_title(name, 6) and (is_capitalised(name) or " " not in name):
            return name
    return ""


def _may_be_title(block: Block) -> bool:
    line = block.lines[0]
    is_matter = read_label(line).kind in (Kind.MATTER, Kind.CONTENTS)
    if is_matter or is_imprint(block) or (_DEDICATION.match(line) and not stands_out(block)):
        return False
    return reads_as_title(line) or (stands_out(block) and reads_as_title(line.rstrip(".?!;,")))


def _is_preliminary(block: Block, following: Block | None) -> bool:
    if block.level or block.role is not Role.TEXT or is_imprint(block):
        return True
    if block.words <= 14 and (not ends_sentence(block.text) or stands_out(block)):
        return True
    if block.words <= 40 and (_DEDICATION.match(block.text) or _CONTACT.search(block.text)):
        return True
    verse = len(block.lines) > 1 and max(map(len, block.lines)) < 60
    quoted = _is_attribution(block) or (following is not None and _is_attribution(following))
    return verse or (block.words <= 80 and (quoted or block.look.centred))


def _is_attribution(block: Block) -> bool:
    last = block.lines[-1] if block.lines else ""
    return bool(_ATTRIBUTION.match(last)) and (is_capitalised(last) or not ends_sentence(last))


def _may_be_story(block: Block) -> bool:
    claimed = block.level or is_imprint(block) or _DEDICATION.match(block.text)
    return not claimed and ends_sentence(block.text) and not stands_out(block)
