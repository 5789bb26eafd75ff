"""`lint`."""

import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkreel.text.quantities import counted
from ui.cli.common import open_workspace, show, warn
from ui.cli.options import AsJson, Encoding, Language

if TYPE_CHECKING:
    from operations.lint.files import FileReport

# 1 is for an error, and 2 for a mistake in the arguments.
_SOME_FAILED = 3


def lint(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Plain text, Markdown, DOCX or EPUB.")
    ],
    language: Language = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Find the habits of machine-written prose, with no model. Exits with 3 if a file fails."""
    from operations.lint.files import lint_files

    reports = lint_files(open_workspace(), files, language=language, encoding=encoding)
    warn(f"{report.file}: {warning}" for report in reports for warning in report.warnings)
    show(reports, as_json, *(line for report in reports for line in _in_words(report)))
    if not all(report.passed for report in reports):
        raise typer.Exit(_SOME_FAILED)


def _in_words(report: "FileReport") -> Iterator[str]:
    for finding in report.findings:
        if finding.in_file:
            place = f"{finding.line}:{finding.column}"
        else:
            place = f" chapter {finding.chapter}, paragraph {(finding.line + 1) // 2}"
        rule = f"{finding.rule} (serious)" if finding.serious else finding.rule
        quoted = textwrap.shorten(finding.text, 70, placeholder="…")
        yield f"{report.file}:{place}: {rule}: {quoted}"
        yield f"    {finding.message}"
    verdict = "passed" if report.passed else "failed"
    findings = counted(len(report.findings), "finding")
    yield f"{report.file}: {verdict}, with a score of {report.score:.1f} and {findings}."
    yield from (f"    {failure}" for failure in report.failures)
