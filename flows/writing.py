"""Writing chapters, and rewriting one."""

from prefect import flow
from prefect.states import State

from flows.context import ended_by, running_job
from models.tables import RunKind, RunState
from operations.runs.context import Cancelled, Parked
from operations.writing.chapter_analysis import Shelf
from operations.writing.draft_steps import next_assignment
from tasks import writing as steps
from tasks.canon import hold_against_canon
from tasks.chapter_analysis import catch_up


@flow(name="write-chapters", flow_run_name="{book}, writing", persist_result=False)
def write_chapters(book: str, run_id: int | None = None) -> State | None:
    """Write the book's next chapter. Leave `run_id` empty."""
    try:
        with running_job(RunKind.WRITE, run_id, book) as job:
            while assignment := next_assignment(job):
                catch_up(job, Shelf(job.book_id, assignment.number, with_drafts=True))
                work = steps.lay_out_desk(job, assignment)
                steps.stage(job, work)
                draft = steps.judge_and_revise(job, work, steps.write(job, work))
                if not steps.keep(job, work, draft):
                    break
            hold_against_canon(job, with_drafts=True)
            job.update(state=RunState.FINISHED)
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    return None


@flow(name="rewrite-chapter", flow_run_name="{book}, rewriting", persist_result=False)
def rewrite_chapter(book: str, run_id: int) -> State | None:
    """Answer the owner's feedback with a new version."""
    try:
        with running_job(RunKind.REWRITE, run_id, book) as job:
            if assignment := next_assignment(job):
                catch_up(job, Shelf(job.book_id, assignment.number, with_drafts=True))
                work = steps.lay_out_desk(job, assignment)
                draft = steps.judge_and_revise(job, work, steps.rewrite(job, work))
                steps.keep(job, work, draft)
            hold_against_canon(job, with_drafts=True)
            job.update(state=RunState.FINISHED)
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    return None
