"""Checking a whole book, redoing only what has changed."""

from sqlmodel import Session, col, select

from agents.arthur.plot_check import find_forgotten, find_stumbles
from inkreel.assets import key_of
from inkreel.checks import Check, Outcome
from inkreel.providers.llm.model_ranking import LlmRole
from inkreel.remedies import Remedy, join_message
from inkreel.text.tokens import estimate_tokens
from models.queries.books import chapters_of, find_book, version_of
from models.queries.claims import check_of
from models.queries.entities import cast_of
from models.queries.plans import told_in
from models.tables import Book, Chapter, Finding, FindingKind, FindingState, RunKind
from models.workspace import Workspace
from operations.canon.claim_anchors import start_following
from operations.canon.contradictions import ClaimSet
from operations.canon.extraction import digests_of, unread_chapters, unread_text, what_is_known
from operations.canon.findings import list_findings
from operations.providers.estimates import Estimate, question_usage
from operations.runs.context import RunContext
from operations.runs.llm import hire_remembering, setting_for
from operations.runs.queue import queue_and_start
from operations.runs.runner import Runner
from operations.writing.chapter_analysis import AnalysisScope
from operations.writing.estimates import estimate_claims, estimate_questions, estimate_study
from operations.writing.queue import queue_for_arthur
from operations.writing.story_state import StoryState

_CHAPTERS_UNTIL_FORGOTTEN = 3
_PLOT_KINDS = (FindingKind.PLOT_HOLE, FindingKind.CONFUSION, FindingKind.FORGOTTEN_THREAD)


def shelf_to_check(book_id: int) -> AnalysisScope:
    return AnalysisScope(book_id, with_drafts=True, is_asked_for=True)


def estimate_check(workspace: Workspace, slug: str) -> Estimate:
    with workspace.db.read() as session:
        book = find_book(session, slug)
        texts = [unread_text(session, c) for c in unread_chapters(session, book, with_drafts=True)]
        sizes = [
            estimate_tokens(version_of(session, c).text) + 2000 for c in _unplotted(session, book)
        ]
        cost = estimate_study(workspace, session, shelf_to_check(book.id))
    usage = question_usage(sum(sizes), 200 * len(sizes), len(sizes))
    plot = estimate_questions(workspace, "reading", LlmRole.LOGIC, book.id, usage)
    return cost + estimate_claims(workspace, book.id, texts) + plot


def start_check(workspace: Workspace, runner: Runner, slug: str) -> int | None:
    """Return None if a model has nothing to read, or there is none. The rules need no run."""
    with workspace.db.read() as session:
        book = find_book(session, slug)
    is_due = any(check.outcome is Outcome.UNCHECKED for check in checks_of(workspace, slug))
    if not (is_due and setting_for(workspace, LlmRole.LOGIC, book.id)):
        return None
    cost = estimate_check(workspace, slug)
    with queue_and_start(workspace, runner) as queue:
        run = queue_for_arthur(queue, RunKind.CHECK, book.id, cost)
    return run.id


def checks_of(workspace: Workspace, slug: str) -> list[Check]:
    """Say what has been checked, and what has not."""
    kinds = [finding.kind for finding in list_findings(workspace, slug)]
    with workspace.db.read() as session:
        book = find_book(session, slug)
        unread = len(unread_chapters(session, book, with_drafts=True))
        record, unplotted = ClaimSet.of(workspace, session, book), len(_unplotted(session, book))
        unplotted = unplotted or int(_threads_key(session, book) is not None)
    how = (
        Remedy.CHECK_BOOK() if setting_for(workspace, LlmRole.LOGIC, book.id) else "There is none."
    )

    def check(name: str, faults: int, undone: int, lack: str, done: str) -> Check:
        if undone:
            return Check(
                name,
                Outcome.UNCHECKED,
                join_message(f"{lack.format(undone)} a language model.", how),
            )
        return Check(name, Outcome.FAILED if faults else Outcome.PASSED, done)

    clashing, stumbling = kinds.count(FindingKind.CONTRADICTION), sum(map(kinds.count, _PLOT_KINDS))
    return [
        check(
            "Contradictions",
            clashing,
            0,
            "",
            f"{clashing} open, among {len(record.statements):,} claims.",
        ),
        check(
            "Claims",
            0,
            unread,
            "Chapters to be read: {}. That takes",
            "Every chapter has been read.",
        ),
        check(
            "Unknown predicates",
            0,
            len(record.unjudged()),
            "Pairs to be judged: {}. That takes",
            "None is in doubt.",
        ),
        check(
            "Plot",
            stumbling,
            unplotted,
            "Chapters to be read: {}. That takes",
            f"{stumbling} open.",
        ),
    ]


def read_for_plot(ctx: RunContext, book: Book) -> None:
    workspace = ctx.workspace
    with workspace.db.read() as session:
        chapters = _unplotted(session, book)
    with ctx.step("plot"):
        for done, chapter in enumerate(chapters):
            ctx.progress(done, len(chapters))
            ctx.chapter = chapter.number
            with workspace.db.read() as session:
                text = version_of(session, chapter).text
                known = what_is_known(
                    session, book, chapter.number, text, workspace.settings.prompt_tokens
                )
            stumbles = find_stumbles(
                hire_remembering(ctx, LlmRole.LOGIC), text, known, book.language
            )
            with workspace.db.write() as session:
                check, own = start_following(session, chapter), digests_of(text)
                for stumble in stumbles:
                    # Keyed by its paragraph, so that other words for one fault are no new finding.
                    holder = next((d for d, p in own.items() if stumble.quote in p), stumble.quote)
                    finding = Finding(
                        kind=FindingKind(stumble.kind),
                        key=holder,
                        explanation=stumble.explanation,
                        chapter_id=chapter.id,
                        quote=stumble.quote,
                    )
                    _file_once(session, finding, [chapter.id])
                check.read_for_plot = sorted(own)
        _look_at_threads(ctx, book)


def _look_at_threads(ctx: RunContext, book: Book) -> None:
    workspace, ctx.chapter = ctx.workspace, None
    with workspace.db.read() as session:
        if (key := _threads_key(session, book)) is None:
            return
        told, cast = told_in(session, book), cast_of(session, book)
        lately = StoryState.after(told[-_CHAPTERS_UNTIL_FORGOTTEN:], cast).threads
        threads = StoryState.after(told, cast).threads
        idle = {name: t for name, t in threads.items() if not t.is_resolved and name not in lately}
        known = what_is_known(session, book, None, "", 2 * workspace.settings.prompt_tokens)
    model, names = hire_remembering(ctx, LlmRole.LOGIC), list(idle)
    found = (
        find_forgotten(model, list(map(str, idle.values())), known, book.language) if idle else {}
    )
    chapter_ids = [one.chapter.id for one in told]
    with workspace.db.write() as session:
        old = select(Finding).filter_by(kind=FindingKind.FORGOTTEN_THREAD, state=FindingState.OPEN)
        for finding in session.exec(old.where(col(Finding.chapter_id).in_(chapter_ids))):
            finding.state = finding.state if finding.key in idle else FindingState.STALE
        for index, why in found.items():
            name = names[index]
            last = next(t for t in told[::-1] if name in StoryState.after([t], cast).threads)
            finding = Finding(
                kind=FindingKind.FORGOTTEN_THREAD,
                key=name,
                explanation=f"{idle[name].name}: {why}",
                chapter_id=last.chapter.id,
            )
            _file_once(session, finding, chapter_ids)
        start_following(session, told[-1].chapter).threads_read = key


def _file_once(session: Session, finding: Finding, chapter_ids: list[int]) -> None:
    same = (
        select(Finding)
        .filter_by(key=finding.key)
        .where(
            col(Finding.chapter_id).in_(chapter_ids),
            col(Finding.state).in_([FindingState.OPEN, FindingState.IGNORED]),
        )
    )
    quoting = select(Finding).filter_by(chapter_id=finding.chapter_id, state=FindingState.IGNORED)
    is_requoted = any(
        old.quote and finding.quote and (old.quote in finding.quote or finding.quote in old.quote)
        for old in session.exec(quoting.where(col(Finding.kind).in_(_PLOT_KINDS)))
    )
    if not (is_requoted or session.exec(same).first()):
        session.add(finding)


def _unplotted(session: Session, book: Book) -> list[Chapter]:
    texts = ((chapter, version_of(session, chapter).text) for chapter in chapters_of(session, book))
    return [
        c for c, text in texts if sorted(digests_of(text)) != check_of(session, c.id).read_for_plot
    ]


def _threads_key(session: Session, book: Book) -> str | None:
    """Return a key of the book's threads, or None if they have been looked at as they are."""
    told = told_in(session, book)
    key = key_of([one.reading.threads if one.reading else None for one in told])
    return key if told and check_of(session, told[-1].chapter.id).threads_read != key else None
