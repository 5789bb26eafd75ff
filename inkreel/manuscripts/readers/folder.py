"""A folder of chapter files read as one file."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from inkreel.errors import ManuscriptError
from inkreel.manuscripts import limits
from inkreel.manuscripts.labels import LabelKind, read_label
from inkreel.manuscripts.lines import clean, fold, is_capitalised, reads_as_title
from inkreel.manuscripts.parsed_file import Block, BlockRole, ParsedFile
from inkreel.manuscripts.readers.formats import ForeignFormat
from inkreel.manuscripts.structure.headings import find_headings
from inkreel.remedies import join_message
from inkreel.text.markup import StyledText

_MANUSCRIPT = re.compile(
    r"(?i)|\.(?:txt|text|md|markdown|mdown|mkd|docx|epub|x?html?|doc|rtf|odt|pdf|pages|\d+|.* .*)"
)
_HIDDEN = re.compile(r"(?i)[.~].*|#.*#|.*~|thumbs\.db|desktop\.ini|__macosx")
_NOT_STORY = re.compile(
    "readme|license|licence|todo|outline|notes|research|trash|backups?|old|osnova|poznamky|zaloha"
    "|characters|ideas|timeline|worldbuilding|postavy|napady"
)
_TITLE_PAGE = re.compile("title|title ?page|front ?matter|metadata|titul|titulni strana")
_NO_TITLE = ("chapter", "kapitola", "untitled")
_COPY = re.compile(r"(?i)(?: ?\(\d\)|(?: [-–])? (?:copy|kopie)(?: \d)?)+$")
_NUMBERED_NAME = re.compile(r"(\D*)0*(\d{4}-\d\d-\d\d|\d{1,4}(?:\.\d{1,2})?[a-c]?)\b[-–.: ]*(.*)")
_FIRST = re.compile("prolog|prelude|predehra|preface|foreword|introduction|predmluva|uvod")


class _FileName(NamedTuple):
    """A file's name, taken apart: `Chapter 1.5 - The Fog`, `ch41`, `03 The Fog`."""

    prefix: str
    number: str
    rest: str

    @classmethod
    def of(cls, path: Path) -> "_FileName":
        found = _NUMBERED_NAME.fullmatch(_name_of(path))
        return cls(fold(found[1]), found[2], found[3]) if found else cls("", "", _name_of(path))

    @property
    def place(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall("[0-9]+", self.number)))


def read_folder(folder: Path, read_one: Callable[[Path], ParsedFile]) -> ParsedFile:
    if (folder / "META-INF" / "container.xml").is_file():
        raise ManuscriptError(
            f"{folder.name} is an unpacked EPUB. Export it from your reader as one file, "
            "and import that."
        )
    book = ParsedFile()
    files = []
    for path in _walk(folder, folder, book):
        files.append(path)
        limits.check_file_count(folder.name, len(files))
    _warn_of_duplicates(files, book)
    _warn_of_gaps(files, book)
    files_read: dict[Path, ParsedFile] = {}
    characters = 0
    for path in files:
        name = path.relative_to(folder).as_posix()
        try:
            parsed = read_one(path)
        except ForeignFormat as refusal:
            if path.suffix.lower() in (".docx", ".epub"):
                raise
            book.skip_unread(f"File {name} ({path.stat().st_size:,} bytes)")
            book.warnings.append(join_message("A file was left out:", refusal))
            continue
        characters += sum(len(block.text) for block in parsed.blocks)
        limits.check_size(folder.name, characters, limits.MAX_TEXT_BYTES)
        files_read[path] = parsed
    _add_files(book, files_read, folder)
    return book


def _add_files(book: ParsedFile, files_read: dict[Path, ParsedFile], folder: Path) -> None:
    titles = [parsed.title for parsed in files_read.values() if parsed.title]
    if len(titles) > 1 and len(set(titles)) == 1:
        # A title that every header has is the book's.
        book.title = titles[0]
        files_read = {path: replace(parsed, title="") for path, parsed in files_read.items()}
    numbers = _chapter_numbers(list(files_read))
    begun: set[Path] = set()
    for path, parsed in files_read.items():
        if path.parent != folder and _is_scene(parsed, path):
            parsed.blocks = _as_scene(parsed.blocks, path, path.parent not in begun)
            begun.add(path.parent)
        name = path.relative_to(folder).as_posix()
        _add_file(book, parsed, path, name, path.parent in begun, numbers.get(path, ""))


def _chapter_numbers(files: list[Path]) -> dict[Path, str]:
    """Return the numbers in the files' names, unless they only put the files in order."""
    names = {path: name for path in files if (name := _FileName.of(path)).number}
    places = [name.place for name in names.values()]
    is_rising = all(place < following for place, following in pairwise(places))
    is_count = any(places == [(first + n,) for n in range(len(places))] for first in (0, 1))
    is_in_tens = len(places) > 1 and all(place[0] % 10 == 0 for place in places)
    are_dates = any(len(place) > 2 for place in places)
    if is_count or is_in_tens or are_dates or not is_rising:
        return {}
    # A title needs its number only where the folder starts in the middle of a book.
    return {
        path: name.number
        for path, name in names.items()
        if places[0] > (1,) or not _title_from_name(path, "")
    }


def _walk(folder: Path, top: Path, book: ParsedFile) -> Iterator[Path]:
    limits.check_nesting(top.name, len(folder.relative_to(top).parts), limits.MAX_FOLDER_NESTING)
    entries = list(folder.iterdir())
    limits.check_file_count(top.name, len(entries))
    for path in sorted(entries, key=_reading_order):
        name = path.relative_to(top).as_posix()
        hidden = _HIDDEN.fullmatch(path.name)
        if path.is_dir():
            if hidden or path.is_symlink() or _NOT_STORY.fullmatch(fold(path.name)):
                book.skip_unread(f"Folder {name}")
            else:
                yield from _walk(path, top, book)
        elif hidden or not _MANUSCRIPT.fullmatch(path.suffix):
            book.skip_unread(f"File {name} ({path.lstat().st_size:,} bytes)")
        elif path.is_file():
            yield path
        else:
            raise ManuscriptError(
                f"The chapter file {name} is missing: it is a link to nothing, or no plain file. "
                "Put the chapter there, or remove the link."
            )


def _name_of(path: Path) -> str:
    stem = path.name if path.is_dir() or re.search(r" |^\.\d+$", path.suffix) else path.stem
    stem = re.sub(r"(?<=\d),(?=\d)", ".", stem)
    return " ".join(clean(stem).replace("_", " ").split())


def _reading_order(path: Path) -> tuple[int, list[tuple[int, int, str]], str]:
    """Sort 1 before 1.5, 2 before 10, `Two` before `Three`, a prologue first, an epilogue last."""
    name = _name_of(path)
    label = read_label(name if " " in name else name.replace("-", " "))
    folded = fold(re.sub(r"(?<=\d)\.(?=\d)", "x", name))
    if label.number is not None and label.notation != "digits":
        folded = f"{label.word} {label.number} {fold(label.title)}"
    place = 1
    if label.is_essay:
        place = 0 if _FIRST.search(label.word) else 3
    elif label.kind is LabelKind.NAMED:
        place = 0 if _FIRST.search(label.word) else 2
    elif _TITLE_PAGE.fullmatch(folded):
        place = -1
    pieces = re.findall(r"([0-9]+)(?:x([0-9]+))?|([^\W0-9]+)", folded)
    key = [(int(whole or 10**9), int(decimal or 0), word) for whole, decimal, word in pieces]
    return place, key, path.name


def _warn_of_duplicates(files: list[Path], book: ParsedFile) -> None:
    seen: dict[tuple[Path, str], Path] = {}
    for path in files:
        first = seen.setdefault((path.parent, _COPY.sub("", _name_of(path)).casefold()), path)
        if first != path:
            book.warnings.append(
                f"{first.name} and {path.name} were both read. If they are the same chapter, "
                "move one out of the folder."
            )


def _warn_of_gaps(files: list[Path], book: ParsedFile) -> None:
    """Point out a hole in names that otherwise count up by one."""
    rows: dict[tuple[Path, str], dict[int, Path]] = {}
    for path in files:
        if (name := _FileName.of(path)).number:
            rows.setdefault((path.parent, name.prefix), {})[name.place[0]] = path
    for row in rows.values():
        steps = list(pairwise(sorted(row)))
        gaps = [(before, after) for before, after in steps if 1 < after - before < 5]
        for before, after in gaps if len(gaps) <= len(steps) / 2 else ():
            book.warnings.append(
                f"The numbers jump from {row[before].name} to {row[after].name}. "
                "Check that no chapter file is missing."
            )


def _is_scene(parsed: ParsedFile, path: Path) -> bool:
    """Say whether a file is one piece of the chapter that its folder is named for."""
    in_chapter = read_label(_name_of(path.parent)).kind is LabelKind.CHAPTER
    return in_chapter and bool(parsed.blocks) and not _NOT_STORY.fullmatch(fold(_name_of(path)))


def _as_scene(blocks: list[Block], path: Path, first: bool) -> list[Block]:
    headed = blocks[0].label.kind is LabelKind.CHAPTER and not blocks[0].is_prose
    heading = blocks[0] if headed else Block((StyledText(_name_of(path.parent)),))
    opening = replace(heading, level=1) if first or headed else Block(role=BlockRole.BREAK)
    body = blocks[1:] if headed else blocks
    return [opening, *(replace(b, level=b.level + 1) if b.level else b for b in body)]


def _title_from_name(path: Path, number: str) -> str:
    """Return a title that a writer spelled out in a name: `03 The Fog`, but not `03-draft`."""
    whole, name = _name_of(path), _FileName.of(path)
    label, rest = read_label(whole), name.rest
    is_spelt_out = reads_as_title(label.title) or not name.number
    if (label.kind is LabelKind.CHAPTER and is_spelt_out) or label.kind.is_extra:
        return whole[0].upper() + whole[1:]
    if read_label(rest).kind.is_extra:
        return rest[0].upper() + rest[1:]
    if name.prefix or not rest[:1].isupper() or fold(rest) in _NO_TITLE:
        return ""
    return f"{number}. {rest}" if number else rest


def _add_file(
    book: ParsedFile, parsed: ParsedFile, path: Path, name: str, is_scene: bool, number: str
) -> None:
    book.warnings += parsed.warnings
    book.source += parsed.source
    for what, parts in parsed.left_out.items():
        book.left_out.setdefault(what, []).extend(parts)
    book.author = book.author or parsed.author
    book.series = book.series or parsed.series
    book.language = book.language or parsed.language
    blocks, file_name = parsed.blocks, _name_of(path)
    is_named_so = _TITLE_PAGE.fullmatch(fold(_FileName.of(path).rest))
    is_title_page = is_named_so or (parsed.title and not blocks)
    if _NOT_STORY.fullmatch(fold(file_name)):
        book.skip_unread(f"File {name}")
        book.skip(f"File {name}", blocks)
    elif is_scene:
        book.blocks += blocks
    elif not book.blocks and is_title_page:
        book.title = parsed.title
        book.blocks += [replace(b, level=0, role=BlockRole.TITLE) if b.level else b for b in blocks]
    elif not blocks and not re.search(r"\d", file_name):
        book.skip_unread(f"File {name} (empty)")
    else:
        if not blocks:
            book.warnings.append(f"{name} is empty.")
        name_title = _title_from_name(path, number) if blocks else ""
        book.blocks += _with_heading(blocks, parsed.title, name_title, number)


def _with_heading(blocks: list[Block], declared: str, name_title: str, number: str) -> list[Block]:
    """Make a file open with a heading of the top level, whatever the other files use.

    That is its own heading, else the title in its header, else its first line or its name.
    """
    worded = {h.start for h in find_headings(blocks) if h.kind is LabelKind.CHAPTER}
    if levels := [block.level for block in blocks if block.level]:
        if declared and min(levels) > 1 and not worded:
            return [Block((StyledText(declared),), level=1), *blocks]
        shift = min(levels) - 1
        blocks = [replace(b, level=b.level - shift) if b.level else b for b in blocks]
    else:
        blocks = [replace(b, level=1) if n in worded else b for n, b in enumerate(blocks)]
    first = next((index for index, block in enumerate(blocks) if block.level), len(blocks))
    if first < len(blocks) and not any(block.is_prose for block in blocks[:first]):
        # Lines above the heading, such as the author's name, must not end the chapter before.
        return [replace(b, level=1) if b.text else b for b in blocks[:first]] + blocks[first:]
    if len(blocks) > 1 and not declared and _is_title(blocks[0], blocks[1], name_title):
        return [replace(blocks[0], level=1, role=BlockRole.TEXT), *blocks[1:]]
    return [Block((StyledText(declared or name_title),), level=1, listed_as=number), *blocks]


def _is_title(block: Block, below: Block, name_title: str) -> bool:
    label = block.label
    if label.kind is not LabelKind.PLAIN and not label.title and (label.number or 0) < 1000:
        return label.notation != "words" or bool(label.word) or not block.text.endswith(".")
    is_plain_title = (is_capitalised(block.text) or block.words < 5) and below.is_prose
    is_plain_title = is_plain_title and not name_title and not re.search(r"[\d,:]", block.text)
    shown = block.stands_out or is_plain_title or fold(block.text) == fold(name_title)
    is_title = block.role is BlockRole.TEXT and shown and reads_as_title(block.text, 10)
    return is_title or block.is_title
