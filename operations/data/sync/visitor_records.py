"""What comes back from a server: visitors' questions, and counts of what they read."""

from datetime import date, datetime
from pathlib import Path
from typing import Annotated

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError
from sqlmodel import Session, select

from inkreel.errors import InvalidInput
from models.tables import Book, Chapter, ReadCount, Series, VisitorQuestion
from operations.data.json_export import layout
from operations.data.json_export.documents import read_document, with_header, write_document
from operations.data.json_export.serialize import creation_times, rows_of

FOLDER = "visitors"
_KIND = "visitors"


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class QuestionRecord(_Strict):
    identifier: str
    series: str
    reached: str
    text: str
    is_answered: bool
    created_at: AwareDatetime


class ReadRecord(_Strict):
    book: str
    chapter_created_at: AwareDatetime
    """Which chapter it is, whatever its number has become."""
    day: date
    reads: Annotated[int, Field(ge=0, lt=2**53)]


class VisitorRecords(_Strict):
    origin: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
    questions: list[QuestionRecord]
    reads: list[ReadRecord]


def read_visits(path: Path) -> VisitorRecords:
    try:
        return VisitorRecords.model_validate(read_document(path, _KIND)[1])
    except ValidationError as error:
        first_error = error.errors()[0]
        where = "/".join(map(str, first_error["loc"]))
        raise InvalidInput(f"{path} cannot be used, at {where}: {first_error['msg']}.") from None


def write_visits(session: Session, path: Path, origin: str, earlier: VisitorRecords | None) -> bool:
    """Add to the file, and say whether it changed. A book may go before the author collects."""
    questions = {q.identifier: q for q in (earlier.questions if earlier else [])}
    reads = {(r.book, r.chapter_created_at, r.day): r for r in (earlier.reads if earlier else [])}
    asked = select(VisitorQuestion, Series.slug).join(Series).where(VisitorQuestion.origin == "")
    for row, slug in session.exec(asked):
        fields = row.model_dump(include=set(QuestionRecord.model_fields))
        questions[row.identifier] = QuestionRecord(series=slug, **fields)
    names = {chapter_id: name for name, chapter_id in _chapters(session).items()}
    for count in session.exec(select(ReadCount).filter_by(origin="")):
        book, made = names[count.chapter_id]
        if (known := reads.get((book, made, count.day))) is None or known.reads < count.reads:
            read = ReadRecord(book=book, chapter_created_at=made, day=count.day, reads=count.reads)
            reads[book, made, count.day] = read
    if not (questions or reads or path.exists()):
        return False
    visits = VisitorRecords(
        origin=origin,
        questions=sorted(questions.values(), key=lambda q: (q.created_at, q.identifier)),
        reads=sorted(reads.values(), key=lambda r: (r.day, r.book, r.chapter_created_at)),
    )
    return write_document(path, with_header(_KIND, visits.model_dump(mode="json")), 0o600)


def collect_visits(session: Session, visits: VisitorRecords) -> tuple[int, int]:
    """Add the new questions and reads, and count each. Counts only grow, whatever file comes."""
    series = dict(session.exec(select(Series.slug, Series.id)).all())
    known = set(session.exec(select(VisitorQuestion.identifier)))
    questions = reads = 0
    for question in visits.questions:
        if question.series in series and question.identifier not in known:
            fields = question.model_dump(exclude={"series"})
            series_id = series[question.series]
            session.add(VisitorQuestion(series_id=series_id, origin=visits.origin, **fields))
            known.add(question.identifier)
            questions += 1
    chapters = _chapters(session)
    stored = session.exec(select(ReadCount).filter_by(origin=visits.origin))
    counts = {(count.chapter_id, count.day): count for count in stored}
    for read in visits.reads:
        if chapter_id := chapters.get((read.book, read.chapter_created_at)):
            blank = ReadCount(chapter_id=chapter_id, day=read.day, origin=visits.origin)
            count = counts.setdefault((chapter_id, read.day), blank)
            if read.reads > count.reads:
                reads += read.reads - count.reads
                count.reads = read.reads
                session.add(count)
    return questions, reads


def _chapters(session: Session) -> dict[tuple[str, datetime], int]:
    chapters: list[Chapter] = rows_of(session, layout.CHAPTERS)
    made = creation_times(layout.CHAPTERS, chapters)
    slugs = dict(session.exec(select(Book.id, Book.slug)).all())
    return {(slugs[chapter.book_id], made[chapter.id]): chapter.id for chapter in chapters}
