"""Requests that name a section by its heading, or an answer by its word."""

from inkreel.errors import InvalidInput
from models.tables import Document
from models.workspace import Workspace
from operations.canon.documents import list_sections, save_section
from operations.canon.merge_entities import merge_doubles
from operations.canon.resolve_finding import FixedPassage, fix_prose, ignore, reopen, update_canon


def settle(workspace: Workspace, id_: int, answer: str, text: str | None) -> FixedPassage | None:
    """Give a finding the answer of that name. For `fix`, return the change to the prose."""
    if answer == "fix":
        return fix_prose(workspace, id_, text)
    others = {"update": update_canon, "merge": merge_doubles, "ignore": ignore, "reopen": reopen}
    if answer not in others:
        raise InvalidInput(f"There is no answer {answer!r}. Use one of: fix, {', '.join(others)}.")
    others[answer](workspace, id_)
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
    edits = (edit for _, edit in list_sections(workspace, series, document))
    seen = next((edit for edit in edits if edit.heading == " ".join(heading.split())), None)
    if text is None:
        text = seen.text if seen else ""
    always = bool(seen and seen.always) if always is None else always
    save_section(workspace, series, document, seen, heading=heading, text=text, always=always)
