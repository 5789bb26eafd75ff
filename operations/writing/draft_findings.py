"""A chapter's findings for reading: the lint's as of now, and those that its editor left."""

from dataclasses import dataclass

from agents.arthur.judge import DraftProblem
from inkreel.lint import LintReport, lint
from inkreel.text.markup import Span
from models.queries.books import find_book
from models.queries.entities import entities_of
from models.workspace import Workspace
from operations.lint.phrases import phrases
from operations.writing.plans import PlannedChapter

_EDITORS_RULES = ("beat", "pacing", "telling", "length", "cut off")


@dataclass(frozen=True)
class DraftFindings:
    report: LintReport
    faults: list[DraftProblem]


def mark_chapter(workspace: Workspace, slug: str, planned: PlannedChapter) -> DraftFindings:
    with workspace.db.read() as session:
        book = find_book(session, slug)
        voices = [entity.voice for entity in entities_of(session, book) if entity.voice]
    report = lint(planned.working.text, book.language, phrases(workspace, book.language), voices)
    left = planned.appraisal.faults if planned.appraisal else []
    faults = [
        DraftProblem(
            fault["rule"], fault["message"], Span(*fault["span"]) if fault["span"] else None
        )
        for fault in left
        if fault["rule"] in _EDITORS_RULES
    ]
    faults += [DraftProblem(f.rule, f.message, Span(f.start, f.end)) for f in report.findings]
    return DraftFindings(report, faults)
