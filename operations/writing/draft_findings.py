"""The problems to mark in a draft: the lint's present findings, and the editor model's."""

from dataclasses import dataclass

from agents.arthur.judge import DraftProblem
from inkreel.lint.checker import lint
from inkreel.lint.report import LintReport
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


def draft_findings_of(workspace: Workspace, slug: str, planned: PlannedChapter) -> DraftFindings:
    with workspace.db.read() as session:
        book = find_book(session, slug)
        voices = [entity.voice for entity in entities_of(session, book) if entity.voice]
    report = lint(planned.working.text, book.language, phrases(workspace, book.language), voices)
    stored = planned.appraisal.faults if planned.appraisal else []
    faults = [
        DraftProblem(f["rule"], f["message"], Span(*f["span"]) if f["span"] else None)
        for f in stored
        if f["rule"] in _EDITORS_RULES
    ]
    faults += [DraftProblem(f.rule, f.message, Span(f.start, f.end)) for f in report.findings]
    return DraftFindings(report, faults)
