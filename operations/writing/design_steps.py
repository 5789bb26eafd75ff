"""The steps of a commission. Each stores its result at once, and does only what is missing."""

from dataclasses import replace

from sqlmodel import Session, col, select

from agents.arthur import design
from agents.arthur.design import DesignInputs
from agents.arthur.story import Plan, numbered
from inkreel.errors import NotFound
from inkreel.providers.llm.model_ranking import LlmRole
from models.queries.books import (
    add_chapter,
    chapters_of,
    free_slug,
    put_in_order,
    record_state,
    version_of,
)
from models.queries.entities import Cast, add_entity, cast_of
from models.queries.plans import books_of, is_planned_by_owner, told_before
from models.secrets import (
    is_sealed,
    seal_arc_concept,
    seal_book_concept,
    seal_series_concept,
    secrets_of,
)
from models.tables import Book, Chapter, ChapterPlan, Commission, EntityKind, Series
from operations.books.books import add_book
from operations.canon.dated_cast import DatedCast
from operations.canon.documents import add_starters
from operations.canon.prompt_sections import sections_for, world_before
from operations.canon.vectors import embed_entities_for
from operations.runs.context import RunContext
from operations.runs.llm import hire
from operations.runs.queue import find_run
from operations.writing.chapter_analysis import AnalysisScope
from operations.writing.concepts import arcs_at, concept_of, find_secret
from operations.writing.craft import GENRES, craft_files
from operations.writing.plans import planned_chapter, put_plan
from operations.writing.prompt_inputs import figure_of
from operations.writing.story_state import StoryState


def shelf_to_read(ctx: RunContext) -> AnalysisScope | None:
    """Return all that is written of the series, up to the book in question."""
    with ctx.workspace.db.read() as session:
        asked = _commission(ctx, session)
        shelf = books_of(session, asked.series_id) if asked.series_id else []
    book_id = asked.book_id or (shelf[-1].id if shelf else None)
    return AnalysisScope(book_id, with_drafts=True) if book_id else None


def design_series(ctx: RunContext) -> None:
    workspace = ctx.workspace
    with workspace.db.read() as session:
        asked = _commission(ctx, session)
        secrets = secrets_of(session, asked.series_id) if asked.series_id else []
        secret = find_secret(session, asked.series_id) if asked.series_id else None
    # A key with no file is a crash's work, unless other concepts have been built on it.
    if secret is None or not (is_sealed(workspace, secret) or len(secrets) > 1):
        with ctx.step("concept"):
            concept = design.design_series(hire(ctx, LlmRole.WRITER), _groundwork(ctx, sealed=0))
            with workspace.db.write() as session:
                asked = _commission(ctx, session)
                asked.series_id = asked.series_id or _new_series(ctx, session, asked, concept.title)
                series = session.get_one(Series, asked.series_id)
            seal_series_concept(workspace, series, concept.text)
    assert asked.series_id
    if (
        asked.genre not in GENRES
        and not (workspace.media / "arthur/craft/genre" / asked.genre).is_dir()
    ):
        ctx.warn(f"There is no guide for the genre {asked.genre!r}, so the general one is used.")
    add_starters(workspace, asked.series_id, asked.language)


def design_arc(ctx: RunContext) -> None:
    with ctx.workspace.db.read() as session:
        asked = _commission(ctx, session)
        series = session.get_one(Series, asked.series_id)
        sealed = [s for s in secrets_of(session, series.id) if is_sealed(ctx.workspace, s)]
    books = asked.first, asked.last
    if asked.is_arc and books not in ((secret.first_book, secret.last_book) for secret in sealed):
        with ctx.step("concept"):
            concept = design.design_arc(hire(ctx, LlmRole.WRITER), _groundwork(ctx, 1), *books)
            seal_arc_concept(ctx.workspace, series, *books, concept.text)


def design_book(ctx: RunContext) -> None:
    workspace = ctx.workspace
    with workspace.db.read() as session:
        asked = _commission(ctx, session)
        series, book = session.get_one(Series, asked.series_id), _book(session, asked)
        secret = find_secret(session, series.id, book) if book else None
        position = book.position if book else len(books_of(session, series.id)) + 1
        is_built_on = bool(book and (book.blurb or not asked.is_new_book))
    if not asked.is_arc and not (secret and (is_sealed(workspace, secret) or is_built_on)):
        with ctx.step("concept"):
            model = hire(ctx, LlmRole.WRITER)
            concept = design.design_book(model, _groundwork(ctx, 1), position, asked.last)
            with workspace.db.write() as session:
                asked = _commission(ctx, session)
                book = book or _new_book(session, asked, series, asked.title or concept.title)
            seal_book_concept(workspace, series, book, concept.text)
    if book:  # from here on the run is the book's, and so are its costs
        with workspace.db.write() as session:
            ctx.run.book_id = find_run(session, ctx.run.id).book_id = book.id


def design_jacket(ctx: RunContext) -> None:
    with ctx.workspace.db.read() as session:
        asked = _commission(ctx, session)
        book = _book(session, asked)
    if not (book and asked.is_new_book) or book.blurb:
        return
    with ctx.step("jacket"):
        blurb, figures = design.design_jacket(
            hire(ctx, LlmRole.WRITER), _groundwork(ctx), book.title
        )
        with ctx.workspace.db.write() as session:
            session.get_one(Book, book.id).blurb = blurb
            for figure in figures:
                if not cast_of(session, book).called(figure.name):
                    entity = add_entity(session, book, figure.name, EntityKind(figure.kind))
                    entity.description, entity.look = figure.description, figure.look
                    entity.voice = figure.voice
        embed_entities_for(ctx, book.id)


def plan_chapters(ctx: RunContext) -> None:
    while True:
        with ctx.workspace.db.read() as session:
            asked = _commission(ctx, session)
            done = select(Chapter).join(ChapterPlan).filter_by(commission_id=asked.id)
            chapters = session.exec(done.order_by(col(ChapterPlan.id))).unique().all()
            planned = [planned_chapter(session, chapter).plan for chapter in chapters]
        if asked.is_arc or asked.is_done or asked.first + len(planned) > asked.last:
            break
        with ctx.step("plan"):
            ctx.update(done=len(planned), total=asked.last - asked.first + 1)
            model, ground = hire(ctx, LlmRole.WRITER), _groundwork(ctx)
            plans = design.plan_chapters(model, ground, planned, asked.first, asked.last)
            with ctx.workspace.db.write() as session:
                _store_plans(session, asked, plans, asked.first + len(planned))
    with ctx.workspace.db.write() as session:
        _commission(ctx, session).is_done = True


def _commission(ctx: RunContext, session: Session) -> Commission:
    if asked := session.get(Commission, ctx.run.parameters.get("commission", 0)):
        return asked
    raise NotFound("This run has no commission. Give one in the app, or with `inkreel commission`.")


def _book(session: Session, asked: Commission) -> Book | None:
    return session.get_one(Book, asked.book_id) if asked.book_id else None


def _new_series(ctx: RunContext, session: Session, asked: Commission, title: str) -> int:
    slug, folders = free_slug(session, title, Series), ctx.workspace.media / "arthur" / "series"
    if (folders / slug).exists():  # of a series that the owner has not named
        slug = free_slug(session, f"{slug[:50]}-{asked.id}", Series)
    session.add(series := Series(slug=slug, title=title, premise=asked.premise, genre=asked.genre))
    session.flush()
    return series.id


def _new_book(session: Session, asked: Commission, series: Series, title: str) -> Book:
    slug = free_slug(session, title)
    book = add_book(session, slug, title=title, language=asked.language, series=series.slug)
    book.is_arthurs, book.chapter_words, asked.book_id = True, asked.chapter_words, book.id
    record_state(session, book, "Commissioned")
    return book


def _store_plans(session: Session, asked: Commission, plans: list[Plan], start: int) -> None:
    book = session.get_one(Book, asked.book_id)
    chapters = chapters_of(session, book)
    for number, plan in enumerate(plans, start):
        if number > len(chapters):
            chapters.append(add_chapter(session, book, plan.title, "", "plan"))
        working = version_of(session, chapter := chapters[min(number, len(chapters)) - 1])
        own = planned_chapter(session, chapter) if is_planned_by_owner(session, chapter) else None
        title = working.title if working.words or own else plan.title  # the owner may have begun it
        put_plan(session, chapter, replace(plan, title=title), asked.id)
        if own:  # his row only marks the chapter as done
            put_plan(session, chapter, own.plan)
    owners = [
        chapter
        for chapter in chapters[asked.last :]
        if version_of(session, chapter).words or is_planned_by_owner(session, chapter)
    ]
    put_in_order(session, book, [*chapters[: asked.last], *owners])
    record_state(session, book, f"Planned chapters {start} to {start + len(plans) - 1}")


def _fixed_plans(session: Session, book: Book, asked: Commission) -> list[str]:
    chapters = chapters_of(session, book)[asked.first - 1 :]
    fixed = (planned_chapter(session, c) for c in chapters if is_planned_by_owner(session, c))
    return [
        f"\nThe owner has planned chapter {one.number}, “{one.plan.title}”. Repeat it as it is, "
        f"and plan the others around it:\n{numbered(one.plan.beats)}"
        for one in fixed
    ]


def _groundwork(ctx: RunContext, sealed: int = 2) -> DesignInputs:
    """`sealed` is how many concepts exist by now: the series', and then the book's."""
    workspace = ctx.workspace
    with workspace.db.read() as session:
        asked = _commission(ctx, session)
        series = session.get(Series, asked.series_id) if asked.series_id else None
        book, tokens = _book(session, asked), workspace.settings.prompt_tokens
        guides = [
            f.guide for f in craft_files(workspace, asked.language, asked.genre, series, book)
        ]
        if series is None:
            return DesignInputs(asked.language, asked.genre, asked.premise, tokens, guides=guides)
        shelf = books_of(session, series.id)
        latest, position = (
            book or next(reversed(shelf), None),
            book.position if book else len(shelf) + 1,
        )
        told = told_before(session, latest) if latest else []
        cast = Cast([], asked.language)
        if latest:
            cast = DatedCast(session, latest, len(chapters_of(session, latest)))
        readings = [(one.book.id, one.reading) for one in told if one.reading]
        about = f"{series.premise} {asked.premise}"
        wishes = [asked.premise] * (asked.premise != series.premise)
        wishes += [f"The book is called “{asked.title}”."] * bool(asked.title)
        wishes += _fixed_plans(session, book, asked) if book else []
        return DesignInputs(
            asked.language,
            asked.genre,
            series.premise,
            tokens,
            wishes=" ".join(wishes).strip(),
            guides=guides,
            canon=sections_for(session, series, about, asked.language),
            series_concept=concept_of(workspace, session, series.id) if sealed else "",
            arc_concepts=arcs_at(
                workspace, session, series.id, asked.first if asked.is_arc else position
            ),
            book_concept=concept_of(workspace, session, series.id, book) if sealed > 1 else "",
            world=world_before(session, series, position),
            figures=[
                figure_of(e)
                for e in sorted(
                    cast.by_id.values(), key=lambda e: e.origin_book_id != asked.book_id
                )
            ],
            summaries=[r.summary or "" for book_id, r in readings if book_id == asked.book_id],
            threads=StoryState(cast).take_in(told).threads_for(""),
            handoff=(readings[-1][1].handoff or "") if readings else "",
        )
