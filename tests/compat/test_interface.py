"""A program written against a release keeps working."""

import re

import pytest

from inkreel.machine import BUNDLE
from tests.compat.interface import breaks, declared, printed, recorded
from tests.compat.tour import tour
from tests.support.story import write_story


def test_nothing_released_has_gone_and_what_is_new_is_recorded(tmp_path):
    now = declared()
    assert breaks(recorded(), now | printed(tour(tmp_path))) == []
    assert sorted(now - recorded()) == [], "run `python -m tests.compat.interface`"


@pytest.mark.parametrize(
    ("now", "is_break"),
    [
        ({"f | takes a", "f | needs a", "f | takes b", "g | needs c"}, False),
        ({"f | takes a"}, False),
        ({"f | takes b", "f | needs a"}, True),
        ({"f | takes a", "f | needs a", "f | takes b", "f | needs b"}, True),
    ],
)
def test_only_a_loss_or_a_new_demand_is_a_break(now, is_break):
    assert bool(breaks({"f | takes a", "f | needs a"}, now)) == is_break


def test_the_manuals_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("INKREEL_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(write_story(tmp_path, name="novel.md").parent)
    manual = (BUNDLE / "docs" / "reference" / "python.md").read_text("utf-8")
    exec(re.search("```python\n(.*?)```", manual, re.DOTALL)[1], {})
    printed = capsys.readouterr().out
    assert "The ferry left" in printed and printed.endswith("segmentation\n")
