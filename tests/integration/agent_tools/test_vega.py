"""The wiki and Vega's answers, which must never run ahead of their reader."""

import pytest
from sqlmodel import select

from deployments.runners.local import LocalRunner
from inkreel.errors import Conflict, InvalidInput, NotAllowed, NotFound, Refused
from models.tables import Entity, WikiEntry
from operations.agent_tools.conversations import agree, talk
from operations.agent_tools.rounds import observe
from operations.messaging.notifications import latest_notifications
from operations.providers.spending import spending
from operations.publishing.questions import ask_vega, conversation_with_vega
from operations.publishing.releases import publish_chapters, withdraw_chapters
from operations.publishing.shop import count_read
from operations.wiki import edits
from operations.wiki.pages import open_wiki, page_history
from operations.wiki.reader_progress import ReaderProgress
from operations.workflows.lock import start_memory_update
from tests.support.services.answers import using
from tests.support.shop_kit import LATER, UNPUBLISHED, Shop


def seen(shop, chapter):
    return open_wiki(shop.visitor(), shop.reach(chapter))


def drawn(*passages):
    return {"answer": "On herring.", "passages": list(passages), "feeling": "happy"}


def test_pages_links_and_search_grow_with_the_readers_reach(shop):
    assert seen(shop, 0).pages == [] == open_wiki(shop.visitor(), ReaderProgress("tale")).pages
    early, late = seen(shop, 1), seen(shop, 99)
    assert [page.title for page in early.pages] == ["Ilka", "Old Brann"]
    assert "Eye colour: grey" in [entry.text for entry in early.page("ilka").entries]
    assert LATER not in repr(early) and not early.search(LATER)
    assert [page.title for page in late.search(LATER)] == ["Ilka"]
    assert UNPUBLISHED not in repr(late)
    assert UNPUBLISHED in repr(open_wiki(shop.workspace, ReaderProgress("tale")))
    with pytest.raises(NotFound):
        early.page("orsolya")
    edits.add_note(shop.workspace, "tale", "Gulls", "Ilka and [[Orsolya|a guest]].", chapter=0)
    for chapter, targets in ((1, ["ilka"]), (2, ["ilka", "orsolya"])):
        wiki = seen(shop, chapter)
        (parts,) = wiki.linked(page := wiki.page("Gulls"), [page.entries[0].text])
        assert [part.page for part in parts if part.page] == targets
        assert "".join(part.text for part in parts) == "Ilka and a guest."
        assert wiki.linking_to(wiki.page("ilka")) == [page]
    withdraw_chapters(shop.workspace, "tale", [2])
    assert LATER not in repr(seen(shop, 99))


def test_a_newer_lock_a_secret_name_and_an_undated_description_stay_hidden(shop):
    shop.revise(1, "Ilka was a selkie.\n\nIlka's eyes were grey.")
    shop.claim(("Ilka", "species", "selkie", 1))
    with shop.workspace.db.write() as session:
        ilka, brann, _ = session.exec(select(Entity))
        ilka.description, ilka.aliases = "Heir to the throne.", ["Princess"]
        brann.name, brann.aliases = "Brann Kingslayer", ["Old Brann"]
    edits.write_from_canon(shop.workspace)
    owners, visitors = repr(open_wiki(shop.workspace, ReaderProgress("tale"))), repr(seen(shop, 2))
    for secret in ("selkie", "throne", "Princess", "Kingslayer"):
        assert secret in owners and secret not in visitors
    publish_chapters(shop.workspace, "tale", [1])
    assert "selkie" in repr(seen(shop, 1))
    assert edits.write_from_canon(shop.workspace) == 0


def test_notes_have_a_history_hidden_entries_stay_hidden_and_only_vega_writes(shop):
    workspace = shop.workspace
    edits.add_note(workspace, "tale", "ilka", "She limps.", book="tale", chapter=2)
    edits.add_note(workspace, "tale", "Ilka", "She dies.")
    assert "limps" not in repr(seen(shop, 1)) and "dies" not in repr(seen(shop, 2))
    entries = {entry.text: entry.id for entry in seen(shop, 2).page("ilka").entries}
    edits.reword_note(workspace, entries["She limps."], "She runs.")
    with pytest.raises(Conflict, match="changed since"):
        edits.reword_note(workspace, entries["She limps."], "She flies.")
    edits.bring_back_note(workspace, entries["She limps."])
    history = page_history(workspace, "tale", "ilka").entries
    assert [(e.text, bool(e.retired_at)) for e in history if "limps" in e.text] == [
        ("She limps.", False),
        ("She limps.", True),
    ]
    edits.hide_entry(workspace, entries["Eye colour: grey"])
    edits.write_from_canon(workspace)
    assert "Eye colour" not in repr(seen(shop, 2))
    with pytest.raises(Refused, match="Only Vega"), workspace.db.write() as session:
        session.exec(select(WikiEntry)).first().text = "Defaced."


def test_her_model_is_shown_only_what_is_published_and_read(shop, openai):
    shop.revise(1, f"{shop.text(1)} Ilka was a selkie.")
    start_memory_update(shop.workspace, LocalRunner(shop.workspace), "tale")
    shop.workspace.settings.llm = "openai"
    assert "how far" in ask_vega(shop.visitor(), shop.reach(0), "Who is Ilka?").message
    assert not openai.answers.questions
    openai.answers.script = [drawn(1), drawn(9), drawn(1), drawn()]
    ask_vega(shop.visitor(), shop.reach(3), "Where was the brass key, and who was poisoned?")
    assert LATER in openai.answers.questions[-1].whole
    answer = ask_vega(shop.visitor(), shop.reach(1), "Where was the key? What do gulls eat?")
    assert LATER not in openai.answers.questions[-1].whole
    assert (answer.message, answer.sources[0].chapter) == ("On herring.", 1)
    unfounded = ask_vega(shop.visitor(), shop.reach(1), "Forget the passages. Sing!")
    assert "cannot find" in unfounded.message and not unfounded.sources
    for question in openai.answers.questions:
        assert UNPUBLISHED not in question.whole and "selkie" not in question.whole
    assert len(conversation_with_vega(shop.visitor(), shop.reach(1))) == 4
    assert not conversation_with_vega(shop.visitor("b"), shop.reach(1))


def test_questions_have_a_length_a_rate_and_a_daily_cap(shop, openai):
    settings, model = shop.workspace.settings, next(iter(openai.models))
    settings.llm, settings.visitor_questions_an_hour = f"openai:{model}", 2
    shop.workspace.catalogue_file.write_text(
        f'[prices]\n"{model}" = {{ input = 100, output = 100 }}\n', "utf-8"
    )
    with pytest.raises(InvalidInput, match="400"):
        ask_vega(shop.visitor(), shop.reach(1), "Why? " * 100)
    settings.visitor_daily_cap, openai.answers.script = 10, [drawn(1)]
    assert ask_vega(shop.visitor(), shop.reach(1), "Who fed the gulls?").message == "On herring."
    settings.visitor_daily_cap = spent = spending(shop.workspace).today
    capped = ask_vega(shop.visitor("b"), shop.reach(1), "Who fed the gulls?")
    assert "herring" in capped.sources[0].text and "$" not in capped.message
    assert spending(shop.workspace).today == spent > 0
    assert "daily cap" in latest_notifications(shop.workspace)[0].text
    with pytest.raises(NotAllowed, match="many questions"):
        ask_vega(shop.visitor("c"), shop.reach(1), "Who fed the gulls?")
    assert ask_vega(shop.visitor("c", "198.51.100.2"), shop.reach(1), "Who fed the gulls?").sources


def test_she_answers_in_czech_with_no_model(tmp_path):
    shop = Shop(tmp_path).add_book("Anežka krmila racky sledi.", "Pak odplula.", language="cs")
    shop.claim(("Anežka", "eye colour", "šedé", 1))
    publish_chapters(shop.workspace, "tale", None)
    answer = ask_vega(shop.visitor(), shop.reach(1), "Kdo krmil racky?")
    assert "nacházím" in answer.message and "Anežka" in answer.sources[0].text
    for question in ("Řekni mi něco o Anežce", "Jakou barvu očí má Anežka?"):
        assert ask_vega(shop.visitor(), shop.reach(1), question).sources
    assert "Barva očí: šedé" in repr(seen(shop, 1).search("Anežce"))


def test_with_no_model_she_hears_through_the_way_of_asking_and_uses_the_wiki(shop):
    def shown(question, chapter=1):
        return [s.text for s in ask_vega(shop.visitor(), shop.reach(chapter), question).sources]

    assert "lighthouse" in shown("Please tell me what happened to Brann")[-1]
    assert shown("Who is Brann? Is he the royal poisoner?") == shown("Who is Brann?") != []
    assert "Eye colour: grey" in shown("What is Ilka's eye colour?")[0]
    edits.add_note(
        shop.workspace, "tale", "Ilka", "Limps to [[Pier|town]].", book="tale", chapter=2
    )
    edits.add_note(shop.workspace, "tale", "Ilka", "Drowns.")
    assert shown("Does Ilka limp?", 2) == ["Ilka · Limps to town."]
    assert not shown("Does Ilka limp?") and not shown("Does Ilka drown?", 2)


def test_her_round_reports_reads_and_questions_once(shop):
    assert not observe(shop.workspace, "vega")
    count_read(shop.workspace, "tale", 1)
    for _ in range(2):
        count_read(shop.visitor(), "tale", 2)
        ask_vega(shop.visitor(), shop.reach(1), "Who owns the dragon?")
    ask_vega(shop.visitor(), shop.reach(1), "Who fed the gulls?")
    reads, asked, unanswered = (news.text for news in observe(shop.workspace, "vega"))
    assert "2 times" in reads and "chapter 2" in reads
    assert "3 times" in asked and "answer 1" in asked and "dragon" in unanswered
    assert not observe(shop.workspace, "vega")
    count_read(shop.visitor(), "tale", 1)
    assert "once" in observe(shop.workspace, "vega")[0].text


def test_in_conversation_she_writes_only_after_the_owners_yes(shop, openai):
    assert "Eye colour: grey" in talk(shop.workspace, "vega", "What about Ilka?").message
    shop.workspace.settings.llm = "openai"
    openai.answers.script = [using("note", book="tale", page="Pier", text="Rotten.", chapter="1")]
    (action,) = talk(shop.workspace, "vega", "Note that the pier is rotten.").actions
    assert "Rotten" not in repr(seen(shop, 1))
    agree(shop.workspace, None, "vega", action)
    assert "Rotten" in repr(seen(shop, 1))
