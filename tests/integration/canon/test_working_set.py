"""Which entities and facts reach a chapter's prompt."""

from itertools import pairwise

from operations.canon.relations import relate
from operations.workflows.cast import EntityEdit, get_entity, save_entity
from operations.writing.prompt_inputs import show_working_set


def active(canon, number):
    return [one.entity.name for one in show_working_set(canon.workspace, "tale", number)[0]]


def test_neighbours_come_two_steps_at_most_with_no_embedding_call(canon, openai):
    canon.add_book("Ilka sat.")
    names = ["Ilka", "Bram", "Cora", "Dirk", "Mill"]
    canon.claim(*((name, "mood", "calm", 1) for name in names))
    for name, other in pairwise(names[:4]):
        relate(canon.workspace, "tale", other, "knows", name)
    assert active(canon, 2) == ["Ilka", "Bram", "Cora"]
    for name in ("Ilka", "Mill"):
        edit = EntityEdit(description="Flour, wheel, weir and river.")
        save_entity(canon.workspace, "tale", get_entity(canon.workspace, "tale", name), edit)
    requests = len(openai.requests)
    assert active(canon, 2) == ["Ilka", "Bram", "Mill", "Cora"] and len(openai.requests) == requests


def test_whoever_has_been_away_for_three_chapters_drops_out(canon):
    canon.add_book("Bram sat.", *["Ilka ran."] * 3).claim(("Bram", "mood", "sad", 1))
    assert [canon.established(number) for number in (1, 4, 5)] == [[], ["Bram, mood: sad"], []]


def test_one_fact_for_each_predicate_as_of_the_chapter(canon):
    canon.add_book("Ilka and the lamp.", "Ilka and the rope.", "Ilka and the lamp again.")
    canon.claim(
        *[("Ilka", "location", place, n) for n, place in enumerate(("mill", "weir", "town"), 1)],
        *[
            ("Ilka", "owns", "lamp", 1),
            ("Ilka", "possession", "rope", 2),
            ("Ilka", "owns", "hat", 3),
        ],
    )
    assert sorted(canon.established(3)) == ["Ilka, location: weir", "Ilka, possession: rope"]
    assert canon.established(4) == ["Ilka, possession: lamp", "Ilka, location: town"]
