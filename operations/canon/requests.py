"""Requests that name a section by its heading, or an answer by its word."""

from inkreel.errors import InvalidInput
from models.tables import Document
from models.workspace import Workspace
from operations.canon import documents, merge_entities, resolve_finding

_ANSWERS = {
    "update": resolve_finding.update_canon,
    "merge": merge_entities.merge_doubles,
    "ignore": resolve_finding.ignore,
    "reopen": resolve_finding.reopen,
}


def settle(
    workspace: Workspace, finding: int, answer: str, text: str | None
) -> resolve_finding.FixedPassage | None:
    """Return the change to the prose, if the answer was `fix`."""
    if answer == "fix":
        return resolve_finding.fix_prose(workspace, finding, text)
    if answer not in _ANSWERS:
        raise InvalidInput(
            f"There is no answer {answer!r}. Use one of: fix, {', '.join(_ANSWERS)}."
        )
    _ANSWERS[answer](workspace, finding)
    return None


def write_section(
    workspace: Workspace,
    series: str,
    document: Document,
    heading: str,
    text: str | None,
    always: bool | None,
) -> None:
    """Change the section with that heading, or add one. None leaves a part as it is."""
    edits = (edit for _, edit in documents.list_sections(workspace, series, document))
    seen = next((edit for edit in edits if edit.heading == " ".join(heading.split())), None)
    text = seen.text if seen and text is None else text or ""
    always = bool(seen and seen.always) if always is None else always
    documents.save_section(
        workspace, series, document, seen, heading=heading, text=text, always=always
    )
