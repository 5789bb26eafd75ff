"""Linting a manuscript file, chapter by chapter."""

from dataclasses import asdict, dataclass
from functools import cache, partial
from pathlib import Path

from inkreel.lint.checker import has_own_rules, lint
from inkreel.lint.report import LintFinding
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
    """The mean of its chapters' scores, weighted by their words."""
    passed: bool
    """Whether every chapter passed."""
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
    """Lint files of any format that can be imported. Nothing is written."""
    banned_in = cache(partial(phrases, workspace))
    reports = []
    for path in paths:
        manuscript = read_manuscript(path, language=language, encoding=encoding)
        code, source = manuscript.language, SourcePositions(_source_text(path, encoding))
        chapters, findings, failures = [], [], []
        for number, chapter in enumerate(manuscript.chapters, 1):
            report = lint(chapter.text, code, banned_in(code))
            words = count_words(chapter.text)
            verdict = ChapterVerdict(number, chapter.title, words, report.score, report.passed)
            chapters.append(verdict)
            in_source = source.place(chapter.text, report.findings)
            for finding, placed in zip(report.findings, in_source, strict=True):
                fields = asdict(placed or finding)
                findings.append(FileFinding(**fields, chapter=number, in_file=bool(placed)))
            where = f"Chapter {number}: " if len(manuscript.chapters) > 1 else ""
            failures += [where + failure for failure in report.failures]
        words = sum(chapter.words for chapter in chapters)
        score = round(sum(chapter.score * chapter.words for chapter in chapters) / (words or 1), 2)
        warnings = list(manuscript.warnings)
        if not has_own_rules(code):
            warnings.append(
                f"The lint has no rules for {language_name(code)}, so it checked only rhythm, "
                "repetition and the phrases that were added for that language."
            )
        reports.append(
            FileReport(str(path), code, score, not failures, failures, findings, chapters, warnings)
        )
    return reports


def _source_text(path: Path, encoding: str | None) -> str:
    """Return the file's text, or "" for a folder, DOCX or EPUB, which has no lines."""
    if path.is_dir() or path.read_bytes().startswith((b"PK\x03", b"PK\x05", b"PK\x07")):
        return ""
    return source_text(path, encoding)
