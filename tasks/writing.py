"""The tasks that design a commission, and write or rewrite a chapter.

A draft is one task, as its prompt holds the book's secret, which must not pass through Prefect.
The model's replies are stored, so a retry pays for none of them again.
"""

from operations.writing import design_steps, draft_steps
from tasks.context import current_run
from tasks.policy import retrying_task

DESIGN_PARTS = {
    "series": design_steps.design_series,
    "arc": design_steps.design_arc,
    "book": design_steps.design_book,
    "cast and blurb": design_steps.design_jacket,
    "chapter plans": design_steps.plan_chapters,
}


@retrying_task("Design the {part}")
def design(part: str) -> None:
    DESIGN_PARTS[part](current_run())


@retrying_task("Write chapter {number}")
def write_chapter(number: int) -> bool:
    """Return whether a next chapter can be built on this one."""
    ctx = current_run()
    assignment = draft_steps.next_assignment(ctx)
    if not assignment or assignment.number != number:  # it has been written meanwhile
        return True
    work = draft_steps.lay_out_desk(ctx, assignment)
    draft_steps.stage(ctx, work)
    prose = draft_steps.write(ctx, work)
    draft = draft_steps.judge_and_revise(ctx, work, prose)
    return draft_steps.keep(ctx, work, draft)


@retrying_task("Rewrite chapter {number}")
def rewrite_chapter(number: int) -> None:
    ctx = current_run()
    if assignment := draft_steps.next_assignment(ctx):
        work = draft_steps.lay_out_desk(ctx, assignment)
        prose = draft_steps.rewrite(ctx, work)
        draft = draft_steps.judge_and_revise(ctx, work, prose)
        draft_steps.keep(ctx, work, draft)
