"""Writing chapters, and rewriting one."""

from flows.context import recorded_flow
from models.tables import RunKind
from operations.writing.chapter_analysis import AnalysisScope
from operations.writing.draft_steps import next_assignment
from tasks import writing as steps
from tasks.canon import hold_against_canon
from tasks.chapter_analysis import catch_up
from tasks.context import current_run


@recorded_flow(RunKind.WRITE, "write-chapters", "{book}, writing")
def write_chapters(book: str, run_id: int | None = None) -> None:
    """Write the book's next chapter. Leave `run_id` empty."""
    ctx = current_run()
    while assignment := next_assignment(ctx):
        catch_up(ctx, AnalysisScope(ctx.book_id, assignment.number, with_drafts=True))
        work = steps.lay_out_desk(ctx, assignment)
        steps.stage(ctx, work)
        draft = steps.judge_and_revise(ctx, work, steps.write(ctx, work))
        if not steps.keep(ctx, work, draft):
            break
    hold_against_canon(ctx, with_drafts=True)


@recorded_flow(RunKind.REWRITE, "rewrite-chapter", "{book}, rewriting")
def rewrite_chapter(book: str, run_id: int) -> None:
    """Answer the owner's feedback with a new version."""
    ctx = current_run()
    if assignment := next_assignment(ctx):
        catch_up(ctx, AnalysisScope(ctx.book_id, assignment.number, with_drafts=True))
        work = steps.lay_out_desk(ctx, assignment)
        draft = steps.judge_and_revise(ctx, work, steps.rewrite(ctx, work))
        steps.keep(ctx, work, draft)
    hold_against_canon(ctx, with_drafts=True)
