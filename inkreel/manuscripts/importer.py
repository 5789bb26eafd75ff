"""Reading a manuscript in any format into chapters."""

import re
from pathlib import Path

from inkreel.errors import ManuscriptError
from inkreel.manuscripts.checks import check_import
from inkreel.manuscripts.lines import clean
from inkreel.manuscripts.manuscript import Manuscript
from inkreel.manuscripts.parsed_file import ParsedFile
from inkreel.manuscripts.readers.folder import read_folder
from inkreel.manuscripts.readers.formats import read_file
from inkreel.manuscripts.structure import asides
from inkreel.manuscripts.structure.chapters import find_chapters, verbatim_chapters
from inkreel.manuscripts.structure.contents import contents_lists
from inkreel.manuscripts.structure.pages import page_marks, undo_pages
from inkreel.remedies import Remedy, join_message
from inkreel.text.languages import guess_language, language_code, parse_language, terms_in

# In order: each sees the text without what the ones before it found.
_ASIDE_FINDERS = (
    asides.licence,
    asides.footnotes,
    asides.bracketed,
    asides.closing_notes,
    asides.navigation,
    asides.authors_notes,
    page_marks,
)


def read_manuscript(
    path: Path, *, language: str | None = None, encoding: str | None = None
) -> Manuscript:
    """Read plain text, Markdown, DOCX, EPUB, or a folder of such files. Nothing is written."""
    language = parse_language(language) if language else None

    def read_one(file: Path) -> ParsedFile:
        parsed = read_file(file, encoding=encoding)
        if not parsed.verbatim:
            _leave_out_asides(parsed)
        return parsed

    try:
        if not path.is_dir() and not path.is_file():
            raise ManuscriptError(f"There is no file or folder {path}. Check the path.")
        parsed = read_folder(path, read_one) if path.is_dir() else read_one(path)
    except OSError as error:
        raise ManuscriptError(
            f"{error.filename or path} cannot be read: {error.strerror or error}. Close the "
            "program that has it open, or check its permissions."
        ) from error
    parsed.name = _title_from_name(path)
    language = language or _language_of(parsed)
    terms = terms_in(language)
    chapters = verbatim_chapters(parsed) if parsed.verbatim else find_chapters(parsed, terms)
    if not (parsed.verbatim and chapters) and not any(chapter.text for chapter in chapters):
        only = f", only: {', '.join(list(parsed.left_out)[:5])}" if parsed.left_out else ""
        raise ManuscriptError(
            f"{path.name or path} is empty: it has no text to import{only}. "
            "Check that it is the right one, and that it was saved."
        )
    check_import(parsed, chapters)
    return Manuscript(
        title=parsed.title or parsed.spare_title or parsed.name,
        language=language,
        chapters=tuple(chapters),
        author=parsed.author or parsed.spare_author,
        skipped=parsed.skipped(),
        warnings=tuple(dict.fromkeys(parsed.warnings)),
        series=parsed.series,
        cover=parsed.cover,
        has_title=bool(parsed.title or parsed.spare_title),
        counted_titles=frozenset(parsed.counted_titles),
    )


def _leave_out_asides(parsed: ParsedFile) -> None:
    for find in _ASIDE_FINDERS:
        parsed.leave_out(find(parsed.blocks))
    asides.read_licence_header(parsed)
    undo_pages(parsed)
    parsed.leave_out(contents_lists(parsed.blocks))


def _language_of(parsed: ParsedFile) -> str:
    """Return the language. The text counts before the properties, which often hold a default."""
    declared = language_code(parsed.language)
    if declared and parsed.verbatim:
        return declared
    guess = guess_language(" ".join(block.text for block in parsed.blocks))
    if not guess.sure and not declared:
        doubt = f"The language is unclear, and was taken to be “{guess.code}”."
        parsed.warnings.append(join_message(doubt, Remedy.NAME_LANGUAGE()))
    elif guess.sure and declared and declared != guess.code:
        doubt = (
            f"The file says that its language is “{declared}”, but it reads as “{guess.code}”, "
            "which was taken."
        )
        parsed.warnings.append(join_message(doubt, Remedy.NAME_LANGUAGE()))
    return guess.code if guess.sure or not declared else declared


def _title_from_name(path: Path) -> str:
    name = clean(path.resolve().name if path.is_dir() else path.stem)
    spaced = re.sub("_+" if " " in name else "[-_]+", " ", name).strip() or name
    return spaced[:1].upper() + spaced[1:]
