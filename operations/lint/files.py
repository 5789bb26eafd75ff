"""Linting a manuscript file, chapter by chapter."""

from dataclasses import asdict, dataclass
from pathlib import Path

from inkreel.lint import LintFinding, has_own_rules, lint
from inkreel.lint.source_positions import SourcePositions
from inkreel.manuscripts.importer import read_manuscript
from inkreel.manuscripts.readers.formats import source_text
from inkreel.text.languages import language_name
from inkreel.text.markup import count_words
from models.workspace import Workspace
from operations.lint.phrases import phrases


@dataclass(frozen=True)
class FileFinding(LintFinding):
    chapter: int
    in_file: bool
    """Whether its position is in the file. If not, it is in the chapter's Markdown."""


@dataclass(frozen=True)
class ChapterVerdict:
    number: int
    title: str
    words: int
    score: float
    passed: bool


@dataclass(frozen=True)
class FileReport:
    file: str
    language: str
    score: float
    """The mean of its chapters, by their words."""
    passed: bool
    """Whether every chapter did."""
    failures: list[str]
    findings: list[FileFinding]
    chapters: list[ChapterVerdict]
    warnings: list[str]


def lint_files(
    workspace: Workspace,
    paths: list[Path],
    *,
    language: str | None = None,
    encoding: str | None = None,
) -> list[FileReport]:
    """Read whatever import reads. Nothing is written."""
    banned: dict[str, list[str]] = {}
    reports = []
    for path in paths:
        manuscript = read_manuscript(path, language=language, encoding=encoding)
        code = manuscript.language
        if code not in banned:
            banned[code] = phrases(workspace, code)
        source = SourcePositions(_source_text(path, encoding))
        chapters, findings, failures = [], [], []
        for number, chapter in enumerate(manuscript.chapters, 1):
            report = lint(chapter.text, code, banned[code])
            words = count_words(chapter.text)
            chapters.append(
                ChapterVerdict(number, chapter.title, words, report.score, report.passed)
            )
            findings += [
                FileFinding(**asdict(placed or finding), chapter=number, in_file=bool(placed))
                for finding, placed in zip(
                    report.findings, source.place(chapter.text, report.findings), strict=True
                )
            ]
            where = f"Chapter {number}: " if len(manuscript.chapters) > 1 else ""
            failures += [where + failure for failure in report.failures]
        words = sum(chapter.words for chapter in chapters)
        score = round(sum(chapter.score * chapter.words for chapter in chapters) / (words or 1), 2)
        warnings = [*manuscript.warnings, *_limits(code)]
        reports.append(
            FileReport(str(path), code, score, not failures, failures, findings, chapters, warnings)
        )
    return reports


def _source_text(path: Path, encoding: str | None) -> str:
    """Return nothing for a folder, DOCX or EPUB, which has no lines to point at."""
    if path.is_dir() or path.read_bytes().startswith((b"PK\x03", b"PK\x05", b"PK\x07")):
        return ""
    return source_text(path, encoding)


def _limits(language: str) -> list[str]:
    if has_own_rules(language):
        return []
    return [
        f"The lint has no rules for {language_name(language)}, so it checked only rhythm, "
        "repetition and the phrases that were added for that language."
    ]
