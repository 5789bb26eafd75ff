"""Answers to findings in chapters that are being revised, and taking an answer back."""

import pytest

from inkreel.errors import Conflict
from models.queries.books import find_book, find_chapter, version_of
from operations.canon.resolve_finding import fix_prose, ignore, settle, update_canon


def locked_text(canon, number):
    with canon.workspace.db.read() as session:
        chapter = find_chapter(session, find_book(session, "tale"), number)
        return version_of(session, chapter, chapter.locked_version).text


@pytest.mark.parametrize("wording", [None, "Ilka's eyes were grey."])
def test_a_fix_mends_the_locked_text_and_the_revision_and_locks_nothing_else(canon, wording):
    canon.eyes("grey", "green").revise(2, "Ilka's eyes were green.\n\nSnow fell.", lock=False)
    assert fix_prose(canon.workspace, canon.findings()[0].id, wording).is_locked
    assert locked_text(canon, 2) == "Ilka's eyes were grey.\n\nRain fell."
    assert canon.text(2) == "Ilka's eyes were grey.\n\nSnow fell."
    assert not canon.findings()


def test_a_fix_finds_the_error_in_other_words_of_the_locked_text(canon):
    canon.eyes("grey", "green").revise(2, "She shut her green eyes and slept.", lock=False)
    canon.claim(("Ilka", "eye colour", "green", 2))
    fix_prose(canon.workspace, canon.findings()[0].id)
    assert locked_text(canon, 2) == "Ilka's eyes were grey.\n\nRain fell."
    assert canon.text(2) == "She shut her grey eyes and slept."


def test_a_fix_that_cannot_mend_the_locked_text_leaves_the_finding_open(canon):
    canon.add_book("Bram died.", "Bram laughed.")
    canon.claim(("Bram", "status", "dead", 1), ("Bram", "action", "laughed", 2))
    canon.revise(2, "How loudly he laughed then!", lock=False)
    canon.claim(("Bram", "action", "laughed", 2))
    with pytest.raises(Conflict, match="Lock the revision"):
        fix_prose(canon.workspace, (finding := canon.findings()[0]).id, "Ilka wept.")
    assert canon.findings() == [finding]


def test_an_error_of_the_revision_alone_leaves_the_lock_as_it_is(canon):
    canon.eyes("grey", "grey").revise(2, "She shut her green eyes.", lock=False)
    canon.claim(("Ilka", "eye colour", "green", 2))
    assert not fix_prose(canon.workspace, canon.findings()[0].id).is_locked
    assert locked_text(canon, 2) == "Ilka's eyes were grey.\n\nRain fell."


def test_arthur_is_told_a_ruling_that_only_a_revision_has(canon):
    canon.eyes("grey", "grey").revise(2, "She shut her green eyes.", lock=False)
    canon.claim(("Ilka", "eye colour", "green", 2))
    update_canon(canon.workspace, canon.findings()[0].id)
    assert canon.established(3) == ["Ilka, eye colour: green"]


def test_a_chapter_before_the_ruling_is_told_what_the_story_had_said(canon):
    update_canon(canon.workspace, canon.eyes("grey", "grey", "green").findings()[0].id)
    assert canon.established(2) == canon.established(3) == ["Ilka, eye colour: grey"]
    assert canon.established(4) == ["Ilka, eye colour: green"]


def hands(canon):
    canon.add_book("Ilka wrote with her left hand.", "Ilka wrote with her right hand.", "Ilka ran.")
    canon.claim(("Ilka", "handedness", "left", 1), ("Ilka", "handedness", "right", 2))
    return canon


def test_an_ignored_conflict_does_not_return_under_another_predicate(canon):
    ignore(canon.workspace, hands(canon).findings()[0].id)
    canon.revise(2, "She was a right-handed girl.")
    canon.claim(("Ilka", "right_handed", "yes", 2))
    assert not canon.findings()


def test_a_ruling_supersedes_the_old_fact_under_any_predicate(canon):
    hands(canon).claim(("Ilka", "left_handed", "yes", 1))
    update_canon(canon.workspace, canon.findings()[0].id)
    assert not canon.findings() and canon.established(4) == ["Ilka, handedness: right"]


def test_an_ignore_is_taken_back(canon):
    (finding,) = canon.eyes("grey", "green").findings()
    with pytest.raises(Conflict, match="not ignored"):
        settle(canon.workspace, finding.id, "reopen", None)
    ignore(canon.workspace, finding.id)
    assert [one.answers for one in canon.findings(every=True)] == [("reopen",)]
    settle(canon.workspace, finding.id, "reopen", None)
    assert canon.findings() == [finding]


def test_a_reopened_finding_is_of_the_text_as_it_stands(canon):
    ignore(canon.workspace, (finding := canon.eyes("grey", "green").findings()[0]).id)
    canon.revise(2, "How emerald her eyes looked.")
    canon.claim(("Ilka", "eyes", "emerald", 2))
    assert not canon.findings()
    settle(canon.workspace, finding.id, "reopen", None)
    assert [one.later.value for one in canon.findings()] == ["emerald"]
