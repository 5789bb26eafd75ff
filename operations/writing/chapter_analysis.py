"""The steps in which Arthur reads chapters and learns from them. Each does only what is missing."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

from sqlmodel import Session, col, select

from agents.arthur import chapter_analysis, craft_notes
from agents.arthur.story import Figure
from inkreel.providers.llm.model_ranking import LlmRole
from inkreel.text.token_budget import first_that_fit
from models.queries.entities import add_entity, cast_of, is_named_in
from models.queries.plans import WrittenChapter, told_before
from models.tables import (
    Book,
    ChapterAnalysis,
    ChapterVersion,
    EntityKind,
    EntryKind,
    Feedback,
    MemoryEntry,
    Series,
)
from operations.canon.dated_cast import DatedCast
from operations.runs.context import RunContext
from operations.runs.llm import hire_remembering
from operations.writing.chapter_errors import ChapterErrors
from operations.writing.craft import file_notes, notes_of
from operations.writing.prompt_inputs import figure_of
from operations.writing.story_state import StoryState

_KNOWN_TOKENS = 1200


@dataclass(frozen=True)
class AnalysisScope:
    """What is to be read: a book, with the earlier ones of its series."""

    book_id: int
    before: int | None = None
    with_drafts: bool = False
    is_asked_for: bool = False
    """True if the owner has asked for this book to be read, though it may not be Arthur's."""

    def chapters(self, session: Session) -> list[WrittenChapter]:
        told = told_before(session, session.get_one(Book, self.book_id), self.before)
        told = [
            t
            for t in told
            if t.book.is_arthurs or (self.is_asked_for and t.book.id == self.book_id)
        ]
        return [t for t in told if t.is_locked or self.with_drafts]


def unread(session: Session, shelf: AnalysisScope) -> list[WrittenChapter]:
    lacks = (_lacks_summary, _lacks_handoff, _lacks_scene)
    return [told for told in shelf.chapters(session) if any(lack(told) for lack in lacks)]


def has_more_to_learn(session: Session, shelf: AnalysisScope) -> bool:
    return bool(unread(session, shelf)) or any(
        _is_unfiled(told) or _unlearned(session, told) for told in shelf.chapters(session)
    )


def summarise(ctx: RunContext, shelf: AnalysisScope) -> None:
    def read(told: WrittenChapter, text: str) -> None:
        model = hire_remembering(ctx, LlmRole.LOGIC)
        summary, facts = chapter_analysis.summarise(model, text, told.book.language)
        _record(ctx, told, summary=summary, facts=facts, is_filed=False)

    _for_each(ctx, shelf, "summary", _lacks_summary, read)


def hand_off(ctx: RunContext, shelf: AnalysisScope) -> None:
    def read(told: WrittenChapter, text: str) -> None:
        threads = [t for t in _before(ctx, told).threads_for(text) if not t.is_resolved]
        known = threads[: len(first_that_fit(map(str, threads), _KNOWN_TOKENS))]
        model = hire_remembering(ctx, LlmRole.LOGIC)
        handoff, moved = chapter_analysis.hand_off(model, text, told.book.language, known)
        _record(ctx, told, handoff=handoff, threads=list(map(asdict, moved)))

    _for_each(ctx, shelf, "handoff", _lacks_handoff, read)


def take_stock(ctx: RunContext, shelf: AnalysisScope) -> None:
    def read(told: WrittenChapter, text: str) -> None:
        scene = scene_after(ctx, _before(ctx, told), text)
        _record(
            ctx,
            told,
            time_of_day=scene.time_of_day,
            conditions=list(map(asdict, scene.conditions)),
            figures=list(map(asdict, scene.figures)),
            is_filed=False,
        )
        file_readings(ctx, shelf)  # so that the next chapter is read knowing this one's cast

    _for_each(ctx, shelf, "cast", _lacks_scene, read)


def scene_after(ctx: RunContext, before: StoryState, text: str) -> chapter_analysis.SceneSetting:
    named = before.cast.named_in(text)
    known = [figure_of(entity) for entity in named if entity.description]
    known = known[: len(first_that_fit(map(str, known), _KNOWN_TOKENS))]
    conditions = before.conditions_of(entity.name for entity in named)
    model = hire_remembering(ctx, LlmRole.LOGIC)
    return chapter_analysis.take_stock(model, text, before.cast.language, known, conditions)


def file_readings(ctx: RunContext, shelf: AnalysisScope) -> None:
    """Put locked chapters' facts in story memory, and whoever is new in the cast."""
    with ctx.workspace.db.write() as session:
        for told in filter(_is_unfiled, shelf.chapters(session)):
            assert told.reading
            versions = select(ChapterVersion.id).filter_by(chapter_id=told.chapter.id)
            for other in session.exec(
                select(ChapterAnalysis).where(col(ChapterAnalysis.version_id).in_(versions))
            ):
                other.is_filed = other is told.reading
            _file_facts(session, told, told.reading.facts)
            text = session.get_one(ChapterVersion, told.version_id).text
            for figure in told.reading.figures:
                _file_figure(session, told, Figure(**figure), text)


def learn_from_feedback(ctx: RunContext, shelf: AnalysisScope) -> None:
    def has_feedback(told: WrittenChapter) -> bool:
        with ctx.workspace.db.read() as session:
            return bool(_unlearned(session, told))

    def learn(told: WrittenChapter, _: str) -> None:
        with ctx.workspace.db.read() as session:
            feedback = _unlearned(session, told)
            his, owners = notes_of(ctx.workspace, session, told.book)
            genre = session.get_one(Series, told.book.series_id).genre
        said = [f"{f.text} (of “{f.passage[:300]}”)" if f.passage else f.text for f in feedback]
        model = hire_remembering(ctx, LlmRole.LOGIC)
        notes = craft_notes.draw_notes(
            model, said, his, owners, language=told.book.language, genre=genre
        )
        with ctx.workspace.db.write() as session:
            file_notes(ctx.workspace, session, told.book, notes)
            for learned in filter(None, (session.get(Feedback, f.id) for f in feedback)):
                learned.is_learned = True
        for note in notes:
            ctx.note(f"A craft note for the {note.layer} layer: {note.text}")

    _for_each(ctx, shelf, "notes", has_feedback, learn)


def _for_each(
    ctx: RunContext,
    shelf: AnalysisScope,
    step: str,
    is_due: Callable[[WrittenChapter], bool],
    read: Callable[[WrittenChapter, str], None],
) -> None:
    with ctx.workspace.db.read() as session:
        chapters = shelf.chapters(session)
    if due := list(filter(is_due, chapters)):
        with ctx.step(step), ChapterErrors() as hardy:
            for done, told in enumerate(due):
                ctx.progress(done, len(due))
                ctx.chapter = told.chapter.number if told.book.id == ctx.run.book_id else None
                with ctx.workspace.db.read() as session:
                    text = session.get_one(ChapterVersion, told.version_id).text
                with hardy.reading(f"{told.book.slug}, chapter {told.chapter.number}"):
                    read(told, text)


def _lacks_summary(told: WrittenChapter) -> bool:
    return not told.reading or told.reading.summary is None


def _lacks_handoff(told: WrittenChapter) -> bool:
    return not told.reading or told.reading.handoff is None


def _lacks_scene(told: WrittenChapter) -> bool:
    return not told.reading or told.reading.time_of_day is None


def _is_unfiled(told: WrittenChapter) -> bool:
    return told.is_locked and bool(told.reading and not told.reading.is_filed)


def _unlearned(session: Session, told: WrittenChapter) -> list[Feedback]:
    feedback = select(Feedback).filter_by(chapter_id=told.chapter.id, is_learned=False)
    return list(session.exec(feedback.order_by(col(Feedback.id)))) if told.is_locked else []


def _before(ctx: RunContext, told: WrittenChapter) -> StoryState:
    with ctx.workspace.db.read() as session:
        recollection = StoryState(DatedCast(session, told.book, told.chapter.number or 0))
        return recollection.take_in(told_before(session, told.book, told.chapter.number))


def _record(ctx: RunContext, told: WrittenChapter, **parts: object) -> None:
    with ctx.workspace.db.write() as session:
        row = session.exec(select(ChapterAnalysis).filter_by(version_id=told.version_id)).first()
        session.add((row or ChapterAnalysis(version_id=told.version_id)).sqlmodel_update(parts))


def _file_facts(session: Session, told: WrittenChapter, facts: list[str]) -> None:
    """A fact that the new version still has keeps its vector. The owner's own have no version."""
    held = select(MemoryEntry).filter_by(chapter_id=told.chapter.id, kind=EntryKind.FACT)
    kept = {e.text: e for e in session.exec(held.where(col(MemoryEntry.version_id).is_not(None)))}
    for fact in facts:
        entry = kept.pop(fact, None) or MemoryEntry(
            kind=EntryKind.FACT, book_id=told.book.id, chapter_id=told.chapter.id, text=fact
        )
        entry.version_id = told.version_id
        session.add(entry)
    for entry in kept.values():
        session.delete(entry)


def _file_figure(session: Session, told: WrittenChapter, figure: Figure, text: str) -> None:
    """What the cast says already stays: the owner may have written it."""
    book, kind = told.book, EntityKind(figure.kind)
    entity = cast_of(session, book).called(figure.name)
    if entity is None:
        if not is_named_in(text, figure.name, kind, book.language):
            return
        entity = add_entity(session, book, figure.name, kind)
    if figure.description and not entity.description:
        entity.description, entity.described_in_id = figure.description, told.chapter.id
        entity.look, entity.voice = entity.look or figure.look, entity.voice or figure.voice
        entity.revision += 1
