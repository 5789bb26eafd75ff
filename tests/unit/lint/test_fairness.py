"""Good prose in many manners passes, and machine prose in either language fails."""

from pathlib import Path

import pytest

from inkreel.lint.checker import FAILING_SCORE, lint
from inkreel.lint.grammar import shipped_phrases
from inkreel.manuscripts.importer import read_manuscript

PASSAGES = Path(__file__).with_name("passages")
SAMPLE = Path(__file__).parents[3] / "media" / "sample" / "story.md"


def judged(path):
    language = path.stem.split("-")[1]
    return lint(path.read_text("utf-8"), language, shipped_phrases(language))


@pytest.mark.parametrize("path", sorted(PASSAGES.glob("good-*")), ids=lambda path: path.stem)
def test_good_prose_passes_with_room_to_spare(path):
    report = judged(path)

    assert report.passed
    assert report.score < FAILING_SCORE * 2 / 3


@pytest.mark.parametrize("path", sorted(PASSAGES.glob("stale-*")), ids=lambda path: path.stem)
def test_stale_prose_fails_and_says_where(path):
    report = judged(path)

    assert not report.passed
    assert {finding.rule for finding in report.findings if finding.serious} >= {
        "stock-phrase",
        "not-x-but-y",
    }


def test_the_sample_story_passes():
    chapters = read_manuscript(SAMPLE).chapters

    assert all(lint(chapter.text, "en", shipped_phrases("en")).passed for chapter in chapters)


@pytest.mark.parametrize(
    "changes",
    [
        {", and ": "; and ", " on ": " upon "},
        {", and ": "—and "},
        {"n't": " not"},
        {"Dee": "Elara", "Marcus": "Kael"},
        {"“": '"', "”": '"'},
        {"“": "‘", "”": "’", "'": "’"},
    ],
)
def test_what_only_dates_prose_does_not_move_the_score(changes):
    text = (PASSAGES / "stale-en.md").read_text("utf-8")
    changed = text
    for old, new in changes.items():
        changed = changed.replace(old, new)

    before, after = (lint(t, "en", shipped_phrases("en")) for t in (text, changed))

    assert changed != text
    assert [f.rule for f in after.findings] == [f.rule for f in before.findings]
    assert after.score == before.score
