"""Writing chapters, and rewriting one."""

from prefect import flow
from prefect.states import State

from flows.context import ended_by, run_context
from models.tables import RunKind, RunState
from operations.runs.context import Cancelled, Parked
from operations.writing.chapter_analysis import AnalysisScope
from operations.writing.draft_steps import next_assignment
from tasks import writing as steps
from tasks.canon import hold_against_canon
from tasks.chapter_analysis import catch_up


@flow(name="write-chapters", flow_run_name="{book}, writing", persist_result=False)
def write_chapters(book: str, run_id: int | None = None) -> State | None:
    """Write the book's next chapter. Leave `run_id` empty."""
    try:
        with run_context(RunKind.WRITE, run_id, book) as ctx:
            while assignment := next_assignment(ctx):
                catch_up(ctx, AnalysisScope(ctx.book_id, assignment.number, with_drafts=True))
                work = steps.lay_out_desk(ctx, assignment)
                steps.stage(ctx, work)
                draft = steps.judge_and_revise(ctx, work, steps.write(ctx, work))
                if not steps.keep(ctx, work, draft):
                    break
            hold_against_canon(ctx, with_drafts=True)
            ctx.update(state=RunState.FINISHED)
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    return None


@flow(name="rewrite-chapter", flow_run_name="{book}, rewriting", persist_result=False)
def rewrite_chapter(book: str, run_id: int) -> State | None:
    """Answer the owner's feedback with a new version."""
    try:
        with run_context(RunKind.REWRITE, run_id, book) as ctx:
            if assignment := next_assignment(ctx):
                catch_up(ctx, AnalysisScope(ctx.book_id, assignment.number, with_drafts=True))
                work = steps.lay_out_desk(ctx, assignment)
                draft = steps.judge_and_revise(ctx, work, steps.rewrite(ctx, work))
                steps.keep(ctx, work, draft)
            hold_against_canon(ctx, with_drafts=True)
            ctx.update(state=RunState.FINISHED)
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    return None
