"""A folder of chapter files into one draft."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from inkreel.errors import ManuscriptError
from inkreel.manuscripts import limits
from inkreel.manuscripts.draft import Block, Draft, Role, clean, fold
from inkreel.manuscripts.labels import Kind, Label, is_capitalised, read_label, reads_as_title
from inkreel.manuscripts.readers.formats import ForeignFormat
from inkreel.manuscripts.structure.headings import declared_and_worded, is_prose, stands_out
from inkreel.prose.markup import Run

_MANUSCRIPT = re.compile(
    r"(?i)|\.(?:txt|text|md|markdown|mdown|mkd|docx|epub|x?html?|doc|rtf|odt|pdf|pages|\d+|.* .*)"
)
_HIDDEN = re.compile(r"(?i)[.~].*|#.*#|.*~|thumbs\.db|desktop\.ini|__macosx")
_NOT_STORY = re.compile(
    "readme|license|licence|todo|outline|notes|research|trash|backups?|old|osnova|poznamky|zaloha"
    "|characters|ideas|timeline|worldbuilding|postavy|napady"
)
_TITLE_PAGE = re.compile("title|title ?page|front ?matter|metadata|titul|titulni strana")
_COPY = re.compile(r"(?i)(?: ?\(\d\)|(?: [-–])? (?:copy|kopie)(?: \d)?)+$")
_NUMBERED_NAME = re.compile(r"\d{1,3}[-–. ]+(.+)")
_FIRST = re.compile("prolog|prelude|predehra")


def read_folder(folder: Path, read_one: Callable[[Path], Draft]) -> Draft:
    if (folder / "META-INF" / "container.xml").is_file():
        raise ManuscriptError(
            f"{folder.name} is an unpacked EPUB. Export it from your reader as one file, "
            "and import that."
        )
    book = Draft()
    files = []
    for path in _walk(folder, folder, book):
        files.append(path)
        limits.check_file_count(folder.name, len(files))
    _warn_of_twins(files, book)
    _warn_of_gaps(files, book)
    characters = 0
    begun: set[Path] = set()
    for path in files:
        name = path.relative_to(folder).as_posix()
        try:
            draft = read_one(path)
        except ForeignFormat as refusal:
            if path.suffix.lower() in (".docx", ".epub"):
                raise
            book.skip_unread(f"File {name} ({path.stat().st_size:,} bytes)")
            book.warnings.append(f"A file was left out: {refusal}")
            continue
        characters += sum(len(block.text) for block in draft.blocks)
        limits.check_size(folder.name, characters, limits.TEXT_BYTES)
        if path.parent != folder and _is_scene(draft, path):
            draft.blocks = _as_scene(draft.blocks, path, path.parent not in begun)
            begun.add(path.parent)
        _add(book, draft, path, name, path.parent in begun)
    return book


def _walk(folder: Path, top: Path, book: Draft) -> Iterator[Path]:
    limits.check_nesting(top.name, len(folder.relative_to(top).parts), limits.FOLDER_NESTING)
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
    stem = path.name if path.is_dir() or " " in path.suffix else path.stem
    return " ".join(clean(stem).replace("_", " ").split())


def _reading_order(path: Path) -> tuple[int, list[tuple[int, str]], str]:
    """Sort 2 before 10 and `Two` before `Three`, with a prologue first and an epilogue last."""
    name = _name_of(path)
    label = read_label(name if " " in name else name.replace("-", " "))
    folded = fold(name)
    if label.number is not None and label.notation != "digits":
        folded = f"{label.word} {label.number} {fold(label.title)}"
    place = 1
    if label.kind is Kind.NAMED:
        place = 0 if _FIRST.search(label.word) else 2
    elif _TITLE_PAGE.fullmatch(folded):
        place = -1
    pieces = re.findall(r"[0-9]+|[^\W0-9]+", folded)
    key = [
        (int(piece), "") if piece.isascii() and piece.isdigit() else (10**9, piece)
        for piece in pieces
    ]
    return place, key, path.name


def _warn_of_twins(files: list[Path], book: Draft) -> None:
    seen: dict[tuple[Path, str], Path] = {}
    for path in files:
        twin = seen.setdefault((path.parent, _COPY.sub("", _name_of(path)).casefold()), path)
        if twin != path:
            book.warnings.append(
                f"{twin.name} and {path.name} were both read. If they are the same chapter, "
                "move one out of the folder."
            )


def _warn_of_gaps(files: list[Path], book: Draft) -> None:
    """Point out a hole in names that otherwise count up by one."""
    rows: dict[tuple[Path, str], dict[int, Path]] = {}
    for path in files:
        if found := re.match(r"(\D*)([0-9]{1,3})(?![0-9])", _name_of(path)):
            rows.setdefault((path.parent, fold(found[1])), {})[int(found[2])] = path
    for row in rows.values():
        steps = list(pairwise(sorted(row)))
        gaps = [(before, after) for before, after in steps if 1 < after - before < 5]
        for before, after in gaps if len(gaps) <= len(steps) / 2 else ():
            book.warnings.append(
                f"The numbers jump from {row[before].name} to {row[after].name}. "
                "Check that no chapter file is missing."
            )


def _is_scene(draft: Draft, path: Path) -> bool:
    """Say whether a file is one piece of the chapter that its folder is named for."""
    in_chapter = read_label(_name_of(path.parent)).kind is Kind.CHAPTER
    return in_chapter and bool(draft.blocks) and not _NOT_STORY.fullmatch(fold(_name_of(path)))


def _as_scene(blocks: list[Block], path: Path, first: bool) -> list[Block]:
    headed = read_label(blocks[0].text).kind is Kind.CHAPTER and not is_prose(blocks[0])
    heading = blocks[0] if headed else Block((Run(_name_of(path.parent)),))
    opening = replace(heading, level=1) if first or headed else Block(role=Role.BREAK)
    return [opening, *(replace(b, level=b.level + 1) if b.level else b for b in blocks[headed:])]


def _title_in(file_name: str) -> str:
    """Return a title that a writer spelled out in a name: `03 The Fog`, but not `03-draft`."""
    label = read_label(file_name)
    if label.kind is Kind.CHAPTER:
        return file_name[0].upper() + file_name[1:] if reads_as_title(label.title) else ""
    found = _NUMBERED_NAME.fullmatch(file_name)
    title = found[1] if found else ""
    worded = title[:1].isupper() and fold(title) not in ("chapter", "kapitola", "untitled")
    return title if worded else ""


def _add(book: Draft, draft: Draft, path: Path, name: str, is_scene: bool) -> None:
    book.warnings += draft.warnings
    for what, parts in draft.left_out.items():
        book.left_out.setdefault(what, []).extend(parts)
    book.author = book.author or draft.author
    book.series = book.series or draft.series
    book.language = book.language or draft.language
    file_name = _name_of(path)
    unnumbered = re.sub(r"^[\d\W]+", "", file_name)
    blocks = draft.blocks
    if _NOT_STORY.fullmatch(fold(file_name)):
        book.skip_unread(f"File {name}")
        book.skip(f"File {name}", blocks)
    elif is_scene:
        book.blocks += blocks
    elif not book.blocks and (
        _TITLE_PAGE.fullmatch(fold(unnumbered)) or (draft.title and not blocks)
    ):
        book.title = draft.title
        book.blocks += [replace(b, level=0, role=Role.TITLE) if b.level else b for b in blocks]
    elif not blocks and not re.search(r"\d", file_name):
        book.skip_unread(f"File {name} (empty)")
    else:
        if not blocks:
            book.warnings.append(f"{name} is empty.")
        named = read_label(unnumbered).kind in (Kind.NAMED, Kind.MATTER)
        title = draft.title or (unnumbered[:1].upper() + unnumbered[1:] if named else "")
        book.blocks += _headed(blocks, title or (_title_in(file_name) if blocks else ""))


def _headed(blocks: list[Block], title: str) -> list[Block]:
    """Make a file open with a heading of the top level, whatever the other files use."""
    headings = declared_and_worded(blocks)
    worded = {h.start for h in headings if h.kind is Kind.CHAPTER}
    if levels := [block.level for block in blocks if block.level]:
        shift = min(levels) - 1
        blocks = [replace(b, level=b.level - shift) if b.level else b for b in blocks]
    else:
        blocks = [replace(b, level=1) if n in worded else b for n, b in enumerate(blocks)]
    first = next((index for index, block in enumerate(blocks) if block.level), len(blocks))
    if first < len(blocks) and not any(map(is_prose, blocks[:first])):
        # Lines above the heading, such as the author's name, must not end the chapter before.
        return [replace(b, level=1) if b.text else b for b in blocks[:first]] + blocks[first:]
    if len(blocks) > 1 and _is_title(blocks[0], read_label(blocks[0].text)):
        return [replace(blocks[0], level=1, role=Role.TEXT), *blocks[1:]]
    return [Block((Run(title),), level=1), *blocks]


def _is_title(block: Block, label: Label) -> bool:
    if label.kind is not Kind.PLAIN and not label.title:
        return label.notation != "words" or bool(label.word) or not block.text.endswith(".")
    shown = stands_out(block) or is_capitalised(block.text) or block.words < 5
    return block.role is Role.TITLE or (shown and reads_as_title(block.text, 10))
