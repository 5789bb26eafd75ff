"""A name, and that two names are one person, are known only from the chapter that tells so."""

import json

import pytest
import typer
from sqlmodel import select
from typer.testing import CliRunner

from inkreel.errors import InvalidInput, NotFound
from models.tables import ChapterAnalysis, Entity, WikiPage
from operations.books.chapters import move_chapter
from operations.canon.claims import list_claims
from operations.canon.merge_entities import list_disguises, merge_entities
from operations.canon.relations import relate
from operations.data.sync.round_trip import sync
from operations.episodes.segment import SceneCounts
from operations.publishing.questions import ask_vega
from operations.publishing.releases import publish_chapters
from operations.wiki.edits import add_note, hide_entry, write_from_canon
from operations.wiki.pages import public_wiki
from operations.wiki.reader_progress import ReaderProgress
from operations.workflows.cast import EntityEdit, get_entity, list_entities, save_entity
from operations.writing.commissions import start_replan
from operations.writing.prompt_inputs import preview_prompt
from tests.support.shop_kit import Shop
from tests.support.story import MANUSCRIPT
from tests.support.studio_kit import Studio
from tests.support.transfer_kit import blank, carry
from ui.cli import canon, cast

SURNAME = (
    "Mara's eyes were grey.\n\nShe feared old Blackwood.\n\nBlackwood kept hounds.",
    "Tom mended the weir for Mara.",
    "The letter was addressed to Mara Blackwood.",
)
RIDER = (
    "Mara's eyes were grey.\n\nThe Grey Rider crossed the moor. The horse was black.",
    "Mara had heard of the Grey Rider.",
    "The hood fell. The Grey Rider was Mara.",
    "The Grey Rider carried a lance.",
)


@pytest.fixture
def shop(tmp_path, openai):
    return Shop(tmp_path / "author", embedder="openai", **openai.settings)


def seen(workspace, chapter):
    return public_wiki(workspace, ReaderProgress("tale", "tale", chapter))


def said(wiki, page):
    return [entry.text for entry in wiki.page(page).entries]


def note(shop, title, text, chapter=1):
    add_note(shop.workspace, "tale", title, text, book="tale", chapter=chapter)


def describe(shop, name, **edit):
    entity = get_entity(shop.workspace, "tale", name)
    save_entity(shop.workspace, "tale", entity, EntityEdit(**edit))


def prompt(shop, number):
    return preview_prompt(shop.workspace, "tale", number).prompt


def riders(shop, chapters=RIDER, rider="The Grey Rider"):
    shop.add_book(*chapters).claim(("Mara", "eye colour", "grey", 1))
    shop.claim((rider, "owns", "a black horse", 1), quote="The horse was black.")
    publish_chapters(shop.workspace, "tale", None)
    return shop


@pytest.mark.parametrize("is_in_the_canon", [True, False])
def test_a_note_goes_by_as_much_of_its_name_as_has_been_read(shop, is_in_the_canon):
    shop.add_book("Mara's eyes were grey.", *SURNAME[1:])
    if is_in_the_canon:
        shop.claim(("Mara Blackwood", "eye colour", "grey", 1))
    publish_chapters(shop.workspace, "tale", None)
    note(shop, "Mara Blackwood", "Mara Blackwood limps.")
    note(shop, "Mara Blackwood's curse", "See [[Mara Blackwood]].", chapter=0)
    note(shop, "Tom", "A good man.")
    note(shop, "Timeline", "It is autumn.", chapter=0)
    early = seen(shop.workspace, 1)
    assert [(page.slug, page.title) for page in early.pages] == [
        ("mara", "Mara"),
        ("maras-curse", "Mara's curse"),
        ("timeline", "Timeline"),
    ]
    assert "Mara limps." in said(early, "mara")
    assert early.linking_to(early.page("mara")) == [early.page("Mara's curse")]
    with pytest.raises(NotFound):
        early.page("mara-blackwood")
    answer = ask_vega(shop.visitor(), shop.reach(1), "Does Mara limp?")
    assert answer.sources[0].text == "Mara · Mara limps."
    assert "blackwood" not in f"{early}{seen(shop.workspace, 0)}{answer}".lower()
    assert "Mara Blackwood limps." in said(seen(shop.workspace, 3), "mara-blackwood")


def test_moving_the_revelation_moves_the_disguises_facts_and_shows_no_hidden_one(shop):
    riders(shop).claim(("The Grey Rider", "weapon", "a lance", 4))
    merge_entities(shop.workspace, "tale", "The Grey Rider", "Mara")
    assert "lance" in str(said(seen(shop.workspace, 4), "Mara"))
    move_chapter(shop.workspace, "tale", 3, to=4)
    assert "lance" not in str(said(seen(shop.workspace, 3), "Mara"))

    entries = seen(shop.workspace, 3).page("The Grey Rider").entries
    hide_entry(shop.workspace, next(entry.id for entry in entries if "lance" in entry.text))
    move_chapter(shop.workspace, "tale", 4, to=3)
    assert "lance" not in str(seen(shop.workspace, 4))


def test_a_czech_name_is_cut_down_in_its_case(shop):
    shop.add_book("Večer přišla Anežka.", "Dopis patřil Anežce Černé.", language="cs")
    publish_chapters(shop.workspace, "tale", None)
    note(shop, "Anežka Černá", "O Anežce Černé se mluví.")
    assert said(seen(shop.workspace, 1), "Anežka") == ["O Anežce se mluví."]
    assert seen(shop.workspace, 2).page("anezka-cerna")


def test_what_is_told_of_the_surname_alone_waits_for_the_whole_name(shop):
    shop.add_book(*SURNAME).claim(("Mara Blackwood", "eye colour", "grey", 1))
    shop.claim(("Mara Blackwood", "owns", "hounds", 1), quote="Blackwood kept hounds.")
    publish_chapters(shop.workspace, "tale", None)
    assert said(seen(shop.workspace, 2), "Mara") == ["First named here.", "Eye colour: grey"]
    assert "Possession: hounds" in said(seen(shop.workspace, 3), "Mara Blackwood")


def test_a_server_is_sent_only_the_names_that_are_published(shop, tmp_path, openai):
    shop.add_book("Mara's eyes were grey.", *SURNAME[1:])
    note(shop, "Mara Blackwood", "Mara Blackwood limps.")
    server, folder = blank(tmp_path / "server", openai), tmp_path / "shared"
    for numbers in ([1, 2], [3]):
        publish_chapters(shop.workspace, "tale", numbers)
        sync(shop.workspace, folder)
        sync(server, folder)
        assert said(seen(server, 2), "Mara") == ["Mara limps."]
        is_sent = "blackwood" in (folder / "published.json").read_text("utf-8").lower()
        assert is_sent == (numbers == [3])
    assert said(seen(server, 3), "Mara Blackwood") == ["Mara Blackwood limps."]
    with server.db.read() as session:
        assert session.exec(select(WikiPage.slug)).all() == ["mara-blackwood"]


def test_an_earlier_prompt_lacks_the_surname(shop):
    shop.add_book("Mara's eyes were grey.", "Mara slept.", *SURNAME[1:])
    shop.claim(("Mara Blackwood", "eye colour", "grey", 1))
    describe(shop, "Mara", description="Mara Blackwood is a miller.")
    assert "Mara is a miller." in prompt(shop, 2) and "Blackwood" not in prompt(shop, 3)
    assert shop.established(2) == ["Mara, eye colour: grey"]
    assert shop.established(5) == ["Mara Blackwood, eye colour: grey"]


def test_a_disguise_is_a_figure_of_its_own_until_the_chapter_that_says_so(shop):
    riders(shop).claim(("Grey Rider", "owns", "a lance", 4))
    describe(shop, "Grey Rider", description="A hooded outlaw.", voice="Hoarse.")
    assert merge_entities(shop.workspace, "tale", "Grey Rider", "Mara").chapter == 3
    early, late = seen(shop.workspace, 2), seen(shop.workspace, 4)
    assert said(early, "Mara") == ["First named here.", "Eye colour: grey"]
    assert said(early, "The Grey Rider") == ["First named here.", "Possession: a black horse"]
    assert {"Also known as: The Grey Rider", "Possession: a lance"} < set(said(late, "Mara"))
    assert "In truth: Mara" in said(late, "The Grey Rider")
    assert "The Grey Rider, possession: a black horse" in shop.established(2)
    assert "Also known" not in prompt(shop, 2)
    assert "Mara, possession: a black horse" in shop.established(4)
    assert "Also known as The Grey Rider. A hooded outlaw." in prompt(shop, 4)
    assert get_entity(shop.workspace, "tale", "Grey Rider").voice == "Hoarse."


@pytest.mark.parametrize(
    "sentence",
    [
        "Mara saw the Grey Rider.",
        "Perhaps the Grey Rider was Mara.",
        "The Grey Rider was Mara's brother.",
        "“The Grey Rider is Mara.”",
    ],
)
def test_by_default_nothing_less_reveals_it_and_the_author_sets_the_chapter(shop, sentence):
    riders(shop, (*RIDER[:2], sentence))
    assert merge_entities(shop.workspace, "tale", "Grey Rider", "Mara").chapter is None
    assert "known as" not in f"{seen(shop.workspace, 3)}{prompt(shop, 4)}"
    for chapter in (2, 3):
        merge_entities(shop.workspace, "tale", "Grey Rider", "Mara", chapter)
        assert "known as" not in repr(seen(shop.workspace, chapter - 1))
        assert "known as" in repr(seen(shop.workspace, chapter))


def test_the_author_has_one_person_whose_claims_are_checked_together(shop, tmp_path, openai):
    riders(shop, (RIDER[0], "The Grey Rider's eyes were green.", RIDER[2]))
    shop.claim(("Grey Rider", "eye colour", "green", 2))
    assert not shop.findings()
    merge_entities(shop.workspace, "tale", "Grey Rider", "Mara")
    assert [(f.kind, f.entity) for f in shop.findings()] == [("contradiction", "Mara")]
    mara = get_entity(shop.workspace, "tale", "Mara")
    assert len(list_claims(shop.workspace, "tale", mara.id)) == 3
    with pytest.raises(InvalidInput, match="other way round"):
        merge_entities(shop.workspace, "tale", "Mara", "Grey Rider")
    carry(shop.workspace, other := blank(tmp_path / "other", openai))
    assert [(d.person, d.chapter) for d in list_disguises(other, "tale").values()] == [("Mara", 3)]


def test_a_fallen_disguise_brings_its_relations(shop):
    riders(shop, (*RIDER[:3], "Mara slept."))
    shop.claim(("Nell", "mood", "calm", 1))
    relate(shop.workspace, "tale", "Nell", "shelters", "Grey Rider")
    merge_entities(shop.workspace, "tale", "Grey Rider", "Mara")
    assert "Nell, mood: calm" in shop.established(5)


def test_two_forms_of_one_name_become_one_entity(shop):
    shop.add_book(*SURNAME).claim(("Mara", "eye colour", "grey", 1))
    shop.claim(("Mara Blackwood", "owns", "a letter", 3))
    assert not merge_entities(shop.workspace, "tale", "Mara", "Mara Blackwood").is_disguise
    assert [entity.name for entity in list_entities(shop.workspace, "tale")] == ["Mara Blackwood"]
    assert shop.established(2) == ["Mara, eye colour: grey"]


def test_a_disguise_that_is_only_an_alias_is_kept_apart_too(shop):
    """These are the rows of two entities that were made one, with their wiki written."""
    riders(shop, rider="Mara")
    with shop.workspace.db.write() as session:
        mara = session.exec(select(Entity)).one()
        mara.aliases, mara.description = ["The Grey Rider"], "A miller. A hooded outlaw."
        outlaw = {"name": "The Grey Rider", "kind": "character", "description": "A hooded outlaw."}
        session.add(ChapterAnalysis(version_id=1, figures=[outlaw]))
    write_from_canon(shop.workspace)
    assert said(seen(shop.workspace, 2), "Mara") == ["First named here.", "Eye colour: grey"]
    assert "The Grey Rider, possession: a black horse" in shop.established(2)
    assert "Mara: A miller.\n" in prompt(shop, 2)
    assert "The Grey Rider: A hooded outlaw." in prompt(shop, 2)
    assert "Mara, possession: a black horse" in shop.established(4)

    merge_entities(shop.workspace, "tale", "The Grey Rider", "Mara", 2)
    assert "Possession: a black horse" in said(seen(shop.workspace, 1), "The Grey Rider")
    assert "Mara, possession: a black horse" in shop.established(2)


def test_the_command_says_when_a_disguise_falls(shop, monkeypatch):
    monkeypatch.setenv("INKREEL_HOME", str(riders(shop, RIDER[:2]).workspace.home))
    app = typer.Typer()
    app.command()(canon.merge)
    app.command()(cast.cast)
    merge = ["merge", "tale", "Grey Rider", "Mara"]
    assert "in no chapter yet" in CliRunner().invoke(app, merge).output
    assert "from chapter 2" in CliRunner().invoke(app, [*merge, "--revealed-in", "2"]).output
    mara, rider = json.loads(CliRunner().invoke(app, ["cast", "tale", "--json"]).output)
    assert mara["disguise"] is None
    assert rider["disguise"] == {"of": "Mara", "book": "tale", "revealed_in": 2}


def test_pictures_are_told_the_names_so_far_and_a_merge_makes_none_stale(gemini, tmp_path):
    studio = Studio(tmp_path, painter="gemini", embedder="gemini", **gemini.settings)
    studio.revise(MANUSCRIPT.replace("a lamp moved", "Ilka Horn moved"))
    workspace = studio.workspace
    for edit in (
        EntityEdit("Ilka Horn", aliases=["Marsh Witch"], look="a red coat"),
        EntityEdit("Nell", look="a grey cloak"),
    ):
        save_entity(workspace, "low-tide", None, edit)
    studio.produce(scenes=SceneCounts(3, 3))
    for number, description in enumerate(["Ilka at the rail", "Marsh Witch", "Nell kneels"], 1):
        studio.edit(number, picture_description=description, pay_again=True)
    assert studio.produce()["pictures"] == 3
    painted = "\n".join(gemini.painted)
    assert "Ilka: a red coat" in painted and "Nell: a grey cloak" in painted
    merge_entities(workspace, "low-tide", "Nell", "Ilka")
    merge_entities(workspace, "low-tide", "Marsh Witch", "Ilka", 2)
    assert studio.produce() == {}
    assert "Horn" not in painted


def test_arthur_plans_on_knowing_of_a_fallen_disguise(arthur):
    arthur.commission().write()
    save_entity(arthur.workspace, arthur.book, None, EntityEdit("Marsh Witch"))
    merge_entities(arthur.workspace, arthur.book, "Marsh Witch", "Ilka", 1)
    start_replan(arthur.workspace, arthur.runner, arthur.book)
    assert "Also known as Marsh Witch" in arthur.last_prompt("chapters")
