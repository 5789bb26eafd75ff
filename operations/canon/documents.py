"""Reading and editing the sections of the story bible, world, franchise and character documents."""

from sqlmodel import col, select

from inkreel.errors import Conflict, InvalidInput
from inkreel.files import read_text
from inkreel.machine import BUNDLE
from inkreel.text.sections import as_one_section, split_sections
from models.queries.canon import CurrentSection, put_section, sections_of
from models.queries.series import find_series, get_series
from models.tables import Document, Section, SectionEdit, Series
from models.workspace import Workspace
from operations.canon.document_files import HandEdit, refresh_files

_STARTERS = BUNDLE / "media" / "canon" / "starters"


def list_sections(workspace: Workspace, slug: str, document: Document) -> list[CurrentSection]:
    with workspace.db.read() as session:
        return sections_of(session, find_series(session, slug), document)


def hand_edits(workspace: Workspace, slug: str) -> list[HandEdit]:
    """Return the edits of the series' files that wait to be imported."""
    return refresh_files(workspace, get_series(workspace, slug).id)


def section_history(workspace: Workspace, section_id: int) -> list[SectionEdit]:
    """Return a section's edits, the newest first."""
    edits = select(SectionEdit).filter_by(section_id=section_id)
    with workspace.db.read() as session:
        return list(session.exec(edits.order_by(col(SectionEdit.id).desc())))


def save_section(
    workspace: Workspace,
    slug: str,
    document: Document,
    seen: SectionEdit | None,
    *,
    heading: str,
    text: str,
    always: bool = False,
) -> SectionEdit:
    """Change the section that was `seen`, or add one. Empty text deletes it."""
    heading, text = " ".join(heading.split()), as_one_section(text)
    if not heading or not (text or seen):
        raise InvalidInput("A section needs a heading and some text.")
    series = get_series(workspace, slug)
    refresh_files(workspace, series.id)
    with workspace.db.write() as session:
        current = {s.edit.id: s for s in sections_of(session, series, document)}
        if seen and seen.id not in current:
            raise Conflict(
                f"“{seen.heading}” has changed since you opened it. Your text was not saved: "
                "compare the two, then save again."
            )
        section = current.pop(seen.id).section if seen else None
        if heading in (other.edit.heading for other in current.values()):
            raise Conflict(f"There is a section called “{heading}” already.")
        section = section or Section(series_id=series.id, document=document)
        edit = put_section(session, section, heading, text, by="owner", always=always)
    refresh_files(workspace, series.id)
    return edit


def add_starters(workspace: Workspace, series_id: int, language: str) -> None:
    """Give each document that has never had a section its starter sections."""
    refresh_files(workspace, series_id)
    folder = _STARTERS / language if (_STARTERS / language).is_dir() else _STARTERS / "en"
    with workspace.db.write() as session:
        series = session.get_one(Series, series_id)
        for file in sorted(folder.glob("*.md")):
            document = Document(file.stem)
            ever = select(Section.id).filter_by(series_id=series.id, document=document)
            if not (session.exec(ever).first() or sections_of(session, series, document)):
                for heading, text in split_sections(read_text(file)).items():
                    section = Section(series_id=series.id, document=document)
                    always = document is Document.BIBLE
                    put_section(session, section, heading, text, by="starter", always=always)
    refresh_files(workspace, series_id)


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
