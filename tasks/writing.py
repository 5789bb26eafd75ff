"""The steps of commissioning, writing and rewriting."""

from operations.style import reviewing
from operations.writing import designing, drafting
from tasks.policy import step

design_series = step(designing.design_series)
design_arc = step(designing.design_arc)
design_book = step(designing.design_book)
design_jacket = step(designing.design_jacket)
plan_chapters = step(designing.plan_chapters)

lay_out_desk = step(drafting.lay_out_desk)
stage = step(drafting.stage)
write = step(drafting.write)
rewrite = step(drafting.rewrite)
judge_and_revise = step(drafting.judge_and_revise)
keep = step(drafting.keep)

review_phrases = step(reviewing.review)
