"""The steps of commissioning, writing and rewriting."""

from operations.writing import design_steps, draft_steps, phrase_review
from tasks.policy import step

design_series = step(design_steps.design_series)
design_arc = step(design_steps.design_arc)
design_book = step(design_steps.design_book)
design_jacket = step(design_steps.design_jacket)
plan_chapters = step(design_steps.plan_chapters)

lay_out_desk = step(draft_steps.lay_out_desk)
stage = step(draft_steps.stage)
write = step(draft_steps.write)
rewrite = step(draft_steps.rewrite)
judge_and_revise = step(draft_steps.judge_and_revise)
keep = step(draft_steps.keep)

review_phrases = step(phrase_review.review)
