"""Separating a title page, dedication, epigraph or imprint from the story beside it."""

import re

from inkreel.manuscripts.labels import LabelKind, read_label
from inkreel.manuscripts.lines import THE_END, ends_sentence, fold, is_capitalised, reads_as_title
from inkreel.manuscripts.parsed_file import Block, BlockRole

_BY_LINE = re.compile(
    r"(?i)(?:(?:a novel |a story |written )?by|napsala?|autor(?:ka)?:|author:)(?:\s+(.+))?"
)
_IMPRINT = re.compile(
    r"(?i)©|\bcopyright (?:\(c\)|\d{4})|all rights reserved|\bISBN\b|creative commons"
    r"|this (?:\w+ )?is a work of fiction|no part of this (?:book|publication)"
    r"|this e-?book is licen[sc]ed|^(?:produced|transcribed|e-?text prepared) by\b"
    r"|^posted originally on\b|drop by the archive and comment"
    r"|všechna práva vyhrazena|vázán\w* autorskými právy|^znění tohoto textu|^verze \d+\.\d+ z\b"
    r"|^vydal[oa]? (?:nakladatelství|\w+ knihovna)"
)
# A story may speak of these too, so they count only in a short line.
_WORD_OF_IMPRINT = re.compile(
    r"(?i)^copyright\b|^first published|^(?:published|printed) (?:by|in)\b"
    r"|(?:první|\d\.) (?:elektronické )?vydání|^vydání první|autorsk\w+ práv"
    r"|^vytiskl[ao]? (?-i:[A-Z])"
)
_DEDICATION = re.compile(
    r"(?i)(?:for|to) (?:my|our|all|those|(?-i:[A-Z]\w+(?:[,.]| and)))|dedicated to"
    r"|in (?:loving )?memory"
    r"|věnov[aá]n|věnuj[iu]|památce|pro (?:m[éo]|sv[éo]|(?-i:[A-ZČŘŠŽ]))"
    r"|(?:mé|mojí|své|mému|mým) \w+(?:[,.]| a )"
)
_WORD_COUNT = re.compile(r"(?i)\d[\d,. ]* (?:words|slov|znaků|normostran)\W*$|^word count\b")
_CONTACT = re.compile(rf"{_WORD_COUNT.pattern}|\S@\S|\d{{3}}[ -]\d{{3}}|https?://|www\.")
_ATTRIBUTION = re.compile(r"(?:[—–]|--)\s*[^\W\d_][^!?]{0,80}$")
_TITLE_LINES = 12
_IMPRINT_WORDS = 150
_CLOSING_WORDS = 300


def is_imprint(block: Block) -> bool:
    is_spoken = block.text[:1] in '"“„—–' or re.search(r"\bI [a-z]", block.text)
    if block.words >= _IMPRINT_WORDS or (is_spoken and "©" not in block.text):
        return False
    is_short = block.words <= 12 or not ends_sentence(block.text)
    return bool(_IMPRINT.search(block.text) or (is_short and _WORD_OF_IMPRINT.search(block.text)))


def story_span(body: list[Block]) -> tuple[int, int]:
    """Return where the prose begins and ends among blocks that no chapter heading claims."""
    story = [
        index
        for index in range(_end_of_imprint(body), len(body))
        if not _is_preliminary(body[index], body[index + 1] if index + 1 < len(body) else None)
    ]
    if not story:
        return len(body), len(body)
    start, end = story[0], story[-1] + 1
    while start and _may_be_story(body[start - 1]):
        start -= 1
    while end < len(body) and _may_be_story(body[end]):
        end += 1
    return start, end


def _end_of_imprint(body: list[Block]) -> int:
    """Return the index after the imprint: stock phrases, and the short paragraphs among them."""
    end = words = 0
    for index, block in enumerate(body):
        words += block.words if block.is_prose else 0
        if is_imprint(block):
            end, words = index + 1, 0
        elif words > _IMPRINT_WORDS:
            break
    return end


def start_of_closing_matter(body: list[Block]) -> int:
    """Return where an imprint, or a few lines that are no prose after `The End`, close a book."""
    end = len(body)
    words = 0
    imprints, has_prose = 0, False
    for index in range(len(body) - 1, 0, -1):
        block, above = body[index], body[index - 1]
        words += block.words
        if words > _CLOSING_WORDS:
            break
        closed = fold(above.text) in THE_END and (above.text.isupper() or above.text[-1] != ".")
        is_apart = closed or block.opens_file or block.look.new_page
        imprints += is_imprint(block)
        has_prose |= block.is_prose and not is_imprint(block)
        if is_apart and (imprints or (not has_prose and (closed or end < len(body)))):
            end, imprints, has_prose = index, 0, False
        elif not has_prose and (is_imprint(block) or imprints > 1):
            end = index
    return end


def title_lines(body: list[Block], has_title: bool) -> int:
    """Count the lines at the top of a story without headings that are plainly not its text."""
    count = 0
    for index, block in enumerate(body[:_TITLE_LINES]):
        is_marked = _author_in(block) or block.is_title or _WORD_COUNT.search(block.text)
        if (is_marked and block.words < 40) or is_imprint(block):
            count = index + 1
        elif block.words > 14 or (block.is_prose and not re.search(r"\d|@", block.text)):
            break
        elif count == index and count and _CONTACT.search(block.text):
            count += 1
        elif index == 0 and reads_as_title(block.text, 10) and len(block.lines) == 1:
            is_plain_title = is_capitalised(block.text) or block.words < 4
            is_alone = not has_title and ":" not in block.text and body[1:] and body[1].is_prose
            count = int(block.stands_out or bool(is_plain_title and is_alone))
    return count if any(block.text for block in body[count:]) else 0


def find_title(front: list[Block], file_name: str = "") -> str:
    top = front[:_TITLE_LINES]
    if styled := next((block for block in top if block.is_title), None):
        return styled.text
    lines: list[Block] = []
    for block in top:
        if _author_in(block) or _BY_LINE.fullmatch(block.text):
            # Above a by-line stand the title and subtitle; above those, perhaps, an address.
            lines = [line for line in lines if line.stands_out] or lines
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
    is_matter = read_label(line).kind in (LabelKind.MATTER, LabelKind.CONTENTS)
    if is_matter or is_imprint(block) or (_DEDICATION.match(line) and not block.stands_out):
        return False
    return reads_as_title(line) or (block.stands_out and reads_as_title(line.rstrip(".?!;,")))


def _is_preliminary(block: Block, following: Block | None) -> bool:
    if block.level or block.role in (BlockRole.BREAK, BlockRole.TITLE) or is_imprint(block):
        return True
    if block.words <= 14 and (not ends_sentence(block.text) or block.stands_out):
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
    return not claimed and ends_sentence(block.text) and not block.stands_out
