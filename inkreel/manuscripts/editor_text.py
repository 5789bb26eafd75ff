"""What an author types in an editor, into the Markdown in which chapters are stored."""

import re

from inkreel.manuscripts.lines import clean
from inkreel.manuscripts.parsed_file import clean_runs
from inkreel.manuscripts.readers.emphasis import typed_runs
from inkreel.manuscripts.readers.hard_wraps import measure_layout, paragraphs_of
from inkreel.text.markup import SCENE_BREAK, from_runs, runs

_RULE = re.compile(r"(?:\* *){3,}|(?:- *){3,}|(?:_ *){3,}|⁂")


def tidy_chapter(markdown: str) -> str:
    """Keep emphasis and scene breaks as such, and every other character as literal text."""
    text = "\n".join(clean(line).rstrip() for line in markdown.splitlines())
    groups = [group.split("\n") for group in re.split(r"\n{2,}", text.strip()) if group]
    layout = measure_layout(groups)
    paragraphs = (
        _tidy_paragraph(" ".join(line.strip() for line in lines))
        for group in groups
        for lines in paragraphs_of(group, layout)
    )
    return "\n\n".join(filter(None, paragraphs))


def _tidy_paragraph(line: str) -> str:
    if _RULE.fullmatch(line):
        return SCENE_BREAK
    # The stored form may put marks where Markdown would not see them, as in `*„Ne“*řekla`.
    if from_runs(runs(line)) == line:
        return line
    return from_runs(runs(from_runs(clean_runs(typed_runs(line)))))
