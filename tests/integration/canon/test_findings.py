"""Claims, findings and their three answers, with no language model."""

import pytest

from inkreel.canon.corrections import swap_value
from inkreel.errors import Conflict, InvalidInput
from operations.books.books import update_book
from operations.books.chapters import list_chapters, restore_version
from operations.canon.claims import parse_claims, save_own_predicates
from operations.canon.merge_entities import merge_duplicates
from operations.canon.relations import list_relations, relate, share_universe
from operations.canon.resolve_finding import NeedsWording, fix_prose, ignore, update_canon
from operations.workflows.cast import list_entities
from operations.workflows.continuity_check import checks_of
from tests.support.canon_kit import Canon
from tests.support.studio_kit import stored_studio


def test_one_conflict_is_one_finding_with_both_quotations(canon):
    (finding,) = canon.eyes("grey", "Gray", "green", "green").findings()
    assert (finding.kind, finding.entity) == ("contradiction", "Ilka")
    sides = [(side.chapter, side.quote) for side in (finding.earlier, finding.later)]
    assert sides == [(1, "Ilka's eyes were grey."), (3, "Ilka's eyes were green.")]
    assert canon.claim(("Ilka", "eye_color", "green", 3)).known == 1
    assert canon.findings() == [finding]


def test_a_claim_whose_quotation_is_not_in_its_chapter_is_refused(canon):
    canon.add_book("Ilka ran.", "Bram sat.")
    done = canon.claim(
        ("Bram", "action", "sat", 1), ("Bram", "action", "sat", 2), quote="Bram sat."
    )
    assert done.added == 1 and "not in chapter 1" in done.refused[0]
    with pytest.raises(InvalidInput, match="Line 2, predicate"):
        parse_claims('\n{"entity": "Bram"}')


def test_what_is_only_said_is_not_thereby_true(canon):
    canon.add_book("Ilka's eyes were grey.", "“Ilka has green eyes,” Bram lied.")
    canon.claim(("Ilka", "eyes", "grey", 1))
    assert "only said" in canon.claim(("Ilka", "eyes", "green", 2), quote="green eyes").warnings[0]
    assert not canon.findings() and canon.established(3) == ["Ilka, eye colour: grey"]


def test_fixing_the_prose_makes_a_new_locked_version_and_keeps_the_other_claims(canon):
    canon.eyes("grey", "green").claim(("Rain", "kind", "wet", 2), quote="Rain fell.")
    fix_prose(canon.workspace, canon.findings()[0].id)
    assert canon.text(2) == "Ilka's eyes were grey.\n\nRain fell." and not canon.findings()
    assert list_chapters(canon.workspace, "tale")[1].chapter.locked_version == 2
    assert sorted(canon.claim_statuses()) == [
        *[("green", "superseded"), ("grey", "confirmed"), ("grey", "confirmed")],
        ("wet", "confirmed"),
    ]
    restore_version(canon.workspace, "tale", 2, 1)
    assert [finding.state for finding in canon.findings(every=True)] == ["fixed", "open"]


def test_one_corrected_word_costs_one_narration_request_and_one_clip(tmp_path, tmp_path_factory):
    studio = stored_studio(tmp_path, tmp_path_factory)
    canon = Canon(studio.workspace.home)
    canon.book, spoken = "low-tide", set(studio.workspace.media.rglob("*.flac"))
    save_own_predicates(canon.workspace, "[fixed]\nsailing_hour = {}")
    canon.claim(("Ferry", "sailing hour", "dawn", 1), quote="at dawn")
    canon.claim(("Ferry", "sailing hour", "noon", 1), quote="By noon")
    fix_prose(canon.workspace, canon.findings()[0].id)
    made = studio.produce()  # a scene that happens to keep its length keeps its clip too
    assert made in ({"narration": 1, "clips": 1}, {"narration": 1})
    assert len(set(studio.workspace.media.rglob("*.flac")) - spoken) == 1


def test_where_no_rule_can_mend_it_the_words_are_the_authors(canon):
    canon.add_book("Bram died that night.", "“Hello,” said Bram. The wind rose.")
    canon.claim(("Bram", "status", "dead", 1))
    canon.claim(("Bram", "speaks", "Hello", 2), quote="said Bram")
    with pytest.raises(NeedsWording, match="said Bram"):
        fix_prose(canon.workspace, (finding := canon.findings()[0]).id)
    fix_prose(canon.workspace, finding.id, "said Ilka")
    assert canon.text(2) == "“Hello,” said Ilka. The wind rose." and not canon.findings()


@pytest.mark.parametrize(
    ("quote", "wrong", "right", "mended"),
    [
        ("A green eye.", "green", "Amber", "An amber eye."),
        ("Green eyes.", "green", "blue", "Blue eyes."),
        ("se zelenýma očima", "zelené", "modrá", "se modrýma očima"),
        ("green eyes, green coat", "green", "blue", None),
        ("a green coat and emerald eyes", "green", "blue", None),
        ("born in Oslo, Norway", "Oslo", "Brno", None),
        ("evergreen eyes", "green", "blue", None),
    ],
)
def test_a_word_is_swapped_only_where_that_is_safe(quote, wrong, right, mended):
    assert (
        swap_value(quote, "", wrong, right, "eye colour, oči", "cs" if "č" in quote else "en")
        == mended
    )


def test_updating_the_canon_supersedes_the_old_fact_and_points_out_who_relied_on_it(canon):
    update_canon(canon.workspace, canon.eyes("grey", "green", "grey").findings()[0].id)
    assert [standing for _, standing in canon.claim_statuses()] == [
        "superseded",
        "canonical",
        "superseded",
    ]
    (pointer,) = canon.findings()
    assert (pointer.kind, pointer.later.chapter) == ("changed_fact", 3)
    assert canon.established(4) == ["Ilka, eye colour: green"]
    assert fix_prose(canon.workspace, pointer.id).after == "Ilka's eyes were green."
    assert not canon.findings()


def test_a_ruling_outlives_a_comma_and_the_old_fact_returns_when_it_goes(canon):
    update_canon(canon.workspace, canon.eyes("grey", "green").findings()[0].id)
    canon.revise(2, "Ilka's eyes, were green!\n\nRain fell.")
    assert canon.established(3) == ["Ilka, eye colour: green"]
    canon.revise(2, "Ilka's eyes were not green.")
    assert canon.established(3) == ["Ilka, eye colour: grey"]


def test_a_fix_mends_the_right_person_and_keeps_what_else_the_sentence_says(canon):
    told = "Marta shut her green eyes. Ilka, born in Oslo, opened her {} eyes."
    canon.add_book("Ilka's eyes were grey.", told.format("green")).claim(
        ("Ilka", "eyes", "grey", 1)
    )
    canon.claim(("Ilka", "eyes", "green", 2), quote="green eyes")
    canon.claim(("Ilka", "birthplace", "Oslo", 2), quote="born in Oslo, opened her green eyes")
    fix_prose(canon.workspace, canon.findings()[0].id)
    assert canon.text(2) == told.format("grey") and ("Oslo", "confirmed") in canon.claim_statuses()


def test_an_answer_to_what_has_changed_since_it_was_shown_is_refused(canon):
    (finding,) = canon.eyes("grey", "green").findings()
    canon.revise(1, "Ilka slept.")
    with pytest.raises(Conflict, match="stale"):
        fix_prose(canon.workspace, finding.id)


def test_a_relocked_fact_points_out_later_chapters_and_a_rewording_does_not(canon):
    canon.add_book("Ilka's eyes were grey.", "Grey rain fell on Ilka.", "Ilka shut her grey eyes.")
    canon.claim(("Ilka", "eye colour", "grey", 1))
    canon.revise(1, "Ilka had grey eyes.")
    assert not canon.findings()
    canon.claim(("Ilka", "eye colour", "grey", 1))
    canon.revise(1, "Ilka had brown eyes.")
    assert [(f.kind, f.explanation[-3:]) for f in canon.findings()] == [("changed_fact", " 3.")]
    canon.revise(1, "Ilka had grey eyes.")
    assert not canon.findings()


def test_an_ignored_finding_never_returns(canon):
    ignore(canon.workspace, (finding := canon.eyes("grey", "green").findings()[0]).id)
    canon.revise(2, "How emerald Ilka's eyes were.")
    canon.claim(("Ilka", "eyes", "emerald", 2))
    assert not canon.findings()
    with pytest.raises(Conflict, match="ignored already"):
        update_canon(canon.workspace, finding.id)
    canon.revise(2, "Ilka's eyes were brown.")
    assert canon.claim(("Ilka", "eyes", "brown", 2)) and len(canon.findings()) == 1


def test_a_finding_goes_stale_with_its_text_or_its_rule(canon):
    assert canon.eyes("grey", "green").findings()
    canon.revise(2, "Ilka slept.", lock=False)
    assert not canon.findings()
    restore_version(canon.workspace, "tale", 2, 1)
    assert canon.findings()
    save_own_predicates(canon.workspace, "[changing]\neye_colour = {}")
    assert [finding.state for finding in canon.findings(every=True)] == ["stale", "stale"]


def test_an_unknown_predicate_raises_no_alarm_and_says_that_it_was_not_checked(canon):
    canon.add_book("Her wand was of oak.", "Her wand was of ash.")
    canon.claim(("Ilka", "wand core", "oak", 1), ("Ilka", "wand core", "ash", 2))
    outcomes = {check.name: check.outcome for check in checks_of(canon.workspace, "tale")}
    assert not canon.findings() and outcomes["Unknown predicates"] == "could not check"


def test_doubles_are_found_after_the_save_and_a_merge_joins_their_claims(canon):
    canon.add_book("Her eyes were grey.", "Her eyes were green.")
    canon.claim(("Ilka", "eyes", "grey", 1), ("Ilka Horn", "eyes", "green", 2))
    canon.claim(
        *((name, "mood", "calm", 1) for name in ("Ann Weir", "Tom Weir", "Guard 1", "Guard 2"))
    )
    relate(canon.workspace, "tale", "Tom", "loves", "Ilka Horn")
    (double,) = canon.findings()
    merge_duplicates(canon.workspace, double.id)
    assert [(f.kind, f.entity) for f in canon.findings()] == [("contradiction", "Ilka")]
    assert list_relations(canon.workspace, "tale")[0].other == "Ilka"


def test_czech_cases_are_one_entity_and_namesakes_are_two(canon):
    canon.add_book("Měla modré oči.", "Měla zelené oči.", language="cs")
    canon.claim(
        *(
            (name, "barva očí", "modré", 1)
            for name in ("Eliška", "Jan", "Novák", "Ivo", "Markova matka")
        )
    )
    canon.claim(
        *((name, "oči", "zelená", 2) for name in ("Elišce", "Jana", "Nováková", "Iva", "Marek"))
    )
    assert [(f.kind, f.entity) for f in canon.findings()] == [("contradiction", "Eliška")]


def test_series_share_a_universe_and_a_book_takes_its_claims_along(canon):
    canon.eyes("grey", series="One").eyes("green", slug="other", series="Two")
    assert not canon.findings()
    share_universe(canon.workspace, "two", "one")
    merge_duplicates(canon.workspace, canon.findings()[0].id)
    assert [finding.earlier.book for finding in canon.findings()] == ["tale"]
    update_book(canon.workspace, "other", series="Two, renamed")
    assert [finding.earlier.book for finding in canon.findings()] == ["tale"]
    canon.add_book("Rain fell.", slug="third", series="Three").book = "other"
    update_book(canon.workspace, "other", series="Three")
    assert not canon.findings() and canon.established(2) == ["Ilka, eye colour: green"]
    assert [entity.name for entity in list_entities(canon.workspace, "tale")] == ["Ilka"]
