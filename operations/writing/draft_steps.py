"""The steps of writing or rewriting one chapter."""

from dataclasses import asdict, dataclass, replace

from sqlmodel import col, func, select

from agents.arthur import draft
from agents.arthur.draft import Prose
from agents.arthur.judge import JudgeCriteria, least_words_of
from agents.arthur.prompt import PromptInputs, context_of
from agents.arthur.revision import MAX_ATTEMPTS, JudgedDraft, polish
from agents.arthur.story import bulleted
from inkreel.checks import Outcome
from inkreel.errors import Conflict
from inkreel.providers.llm.model_ranking import LlmRole
from inkreel.providers.protocols import LanguageModel
from inkreel.text.markup import Span, count_words
from models.queries.books import add_version, record_state, version_of
from models.tables import Appraisal, Book, Chapter, ChapterVersion, Feedback
from operations.runs.context import RunContext
from operations.runs.llm import hire_remembering
from operations.runs.queue import find_run
from operations.writing.chapter_analysis import scene_after
from operations.writing.prompt_inputs import StorySoFar
from operations.writing.requests import WritingOrder, writing_parameters


@dataclass(frozen=True)
class Assignment:
    slug: str
    number: int
    base: ChapterVersion
    """What the chapter was when the owner asked."""
    take: tuple[int, int]
    """Changes with each new version. Until then, a question that is asked again costs nothing."""
    feedback: list[Feedback]
    span: Span | None

    @property
    def notes(self) -> str:
        return bulleted(
            f"{f.text} (of “{f.passage[:300]}”)" if f.passage and not self.span else f.text
            for f in self.feedback
        )


@dataclass
class DraftInProgress:
    """A chapter on the desk. It is handed from step to step, and never stored: it has a secret."""

    assignment: Assignment
    desk: StorySoFar
    material: PromptInputs

    def __repr__(self) -> str:
        return f"Work(chapter {self.assignment.number})"

    def model(self, ctx: RunContext, role: LlmRole) -> LanguageModel:
        return hire_remembering(ctx, role, self.assignment.take, [self.material.concept])


def next_assignment(ctx: RunContext) -> Assignment | None:
    """Return the first of the run's chapters that is not written yet."""
    with ctx.workspace.db.write() as session:
        run, book = find_run(session, ctx.run.id), session.get_one(Book, ctx.book_id)
        if "chapters" not in run.parameters:  # started by hand, in Prefect
            run.parameters = writing_parameters(session, book, WritingOrder())
        ctx.run.parameters = asked = run.parameters
        written = (
            select(ChapterVersion.chapter_id).join(Appraisal).filter_by(request=asked["request"])
        )
        done = set(session.exec(written))
        for chapter_id, version in (pair for pair in asked["chapters"] if pair[0] not in done):
            chapter = session.get_one(Chapter, chapter_id)
            if chapter.number is None:
                raise Conflict("The chapter has been taken out of its book.")
            if not (base := version_of(session, chapter, version)).words:
                if version_of(session, chapter).words:  # the owner has written it meanwhile
                    continue
                base = version_of(session, chapter)
            versions = select(func.count()).where(ChapterVersion.chapter_id == chapter.id)
            feedback = select(Feedback).where(col(Feedback.id).in_(asked.get("feedback", ())))
            return Assignment(
                book.slug,
                chapter.number,
                base,
                (chapter.id, session.exec(versions).one()),
                list(session.exec(feedback.order_by(col(Feedback.id)))),
                Span(*asked["span"]) if asked.get("span") else None,
            )
    return None


def lay_out_desk(ctx: RunContext, assignment: Assignment) -> DraftInProgress:
    ctx.chapter = assignment.number
    desk = StorySoFar(ctx.workspace, assignment.slug, assignment.number)
    material = desk.material()
    if any(block.name == "craft" and block.is_shortened for block in context_of(material).blocks):
        ctx.warn("The craft guides were shortened to fit. INKREEL_PROMPT_TOKENS gives more room.")
    return DraftInProgress(assignment, desk, material)


def stage(ctx: RunContext, work: DraftInProgress) -> None:
    with ctx.step("stage"):
        treatment = draft.stage(work.model(ctx, LlmRole.LOGIC), work.material)
        work.material = replace(work.material, treatment=treatment)


def write(ctx: RunContext, work: DraftInProgress) -> Prose:
    with ctx.step("write"):
        model = work.model(ctx, LlmRole.WRITER)
        if ctx.run.parameters["by_beats"]:
            return _write_by_beats(ctx, work, model)
        return draft.write_chapter(model, work.material)


def rewrite(ctx: RunContext, work: DraftInProgress) -> Prose:
    given = work.assignment
    if not given.feedback:
        raise Conflict("The feedback has been withdrawn, so there is nothing to answer.")
    # The owner's notes outrank the plan, and may well ask for another length.
    work.material = replace(work.material, words=given.base.words)
    with ctx.step("write"):
        model, text = work.model(ctx, LlmRole.WRITER), given.base.text
        if given.span:
            return draft.rewrite_passage(model, work.material, text, given.span, given.notes)
        return draft.rewrite_chapter(model, work.material, text, given.notes)


def judge_and_revise(ctx: RunContext, work: DraftInProgress, prose: Prose) -> JudgedDraft:
    given, material = work.assignment, work.material
    standard = JudgeCriteria(material.plan.beats, least_words_of(material))
    if given.feedback:
        standard = JudgeCriteria(wishes=given.notes)  # they may well overrule the beats
    with ctx.step("judge"):
        models = work.model(ctx, LlmRole.WRITER), work.model(ctx, LlmRole.LOGIC)
        return polish(
            *models, prose, material, standard, lambda n: ctx.progress(n - 1, MAX_ATTEMPTS)
        )


def keep(ctx: RunContext, work: DraftInProgress, draft: JudgedDraft) -> bool:
    """Store the draft as a new version, and say whether a next chapter can be built on it."""
    given, verdict = work.assignment, draft.verdict
    old = given.base.text
    start, end = given.span or (0, len(old))
    text = old[:start] + draft.prose.text + old[end:]
    with ctx.workspace.db.write() as session:
        chapter = session.get_one(Chapter, given.base.chapter_id)
        present = version_of(session, chapter)
        version = add_version(session, chapter, present.title, text, ctx.run.kind)
        if aside := _why_aside(draft.prose, old[start:end], was_edited=present.text != old):
            chapter.version = present.number
        faults = [
            {**asdict(fault), "span": fault.span and [start + place for place in fault.span]}
            for fault in verdict.faults
        ]
        appraisal = Appraisal(
            version_id=version.id,
            request=ctx.run.parameters["request"],
            outcome=verdict.outcome,
            score=verdict.score,
            attempts=draft.attempts,
            faults=faults,
            trouble=draft.trouble,
            treatment=work.material.treatment,
        )
        session.add(appraisal)
        for feedback in filter(None, (session.get(Feedback, f.id) for f in given.feedback)):
            feedback.answered_in = None if aside else version.number
        record_state(session, session.get_one(Book, ctx.book_id), f"Arthur wrote “{version.title}”")
        ctx.count(session, "chapters")
    label = f"Chapter {given.number}, version {version.number}"
    checks = f"Its checks, at attempt {draft.attempts}: {verdict.outcome}."
    ctx.note(f"{label}: {count_words(text):,} words. {checks}")
    for warning in [*work.desk.warnings, *_warnings(label, draft, aside)]:
        ctx.warn(warning)
    return not (draft.prose.is_cut_off or aside)


def _why_aside(prose: Prose, old: str, *, was_edited: bool) -> str:
    """Say why the new text must not take the old one's place, if it must not."""
    if was_edited:
        return "you changed the chapter meanwhile"
    if prose.is_cut_off and old:
        return "it is not whole"
    return "it is far shorter than what it replaces" * draft.leaves_out(prose.text, old)


def _warnings(label: str, draft: JudgedDraft, aside: str) -> list[str]:
    said = []
    if draft.verdict.outcome is Outcome.FAILED:
        rules = ", ".join(dict.fromkeys(fault.rule for fault in draft.verdict.faults))
        said.append(f"{label} is the best attempt, and still has faults: {rules}.")
    if draft.trouble:
        said.append(f"{label} could not be judged and revised to the end. {draft.trouble}")
    if aside:
        said.append(f"{label} is kept among the versions, but is not the working one: {aside}.")
    return said


def _write_by_beats(ctx: RunContext, work: DraftInProgress, model: LanguageModel) -> Prose:
    desk, whole, parts = work.desk, work.material, list[str]()
    beats = whole.plan.beats
    for number, beat in enumerate(beats, 1):
        ctx.progress(number - 1, len(beats))
        if parts:
            scene = scene_after(ctx, desk.recollection, parts[-1])
            desk.recollection.move_on(scene.time_of_day, scene.conditions)
        material = desk.material(replace(whole.plan, beats=(beat,)), draft.joined(parts))
        material = replace(material, words=whole.words // len(beats), treatment=whole.treatment)
        prose = draft.write_beat(model, material, is_final=number == len(beats))
        parts.append(prose.text)
        if prose.is_cut_off:
            break
    return Prose(draft.joined(parts), prose.is_cut_off)
