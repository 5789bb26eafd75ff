import itertools
import re
from datetime import UTC, datetime

import pytest

from inkreel.errors import InvalidInput, NotFound
from inkreel.text.keywords import keywords
from models.index import vectors
from models.tables import EntryKind, MemoryEntry
from models.workspace import Workspace
from operations.books.books import update_book
from operations.books.chapters import insert_chapter, move_chapter
from operations.books.history import restore_book
from operations.memory.facts import add_fact
from operations.memory.scope import Scope, parse_kind
from operations.memory.search import search
from tests.support.memory_kit import Library, filler, library_in

HERON = "A heron stood in the shallows."


@pytest.fixture
def library(tmp_path, monkeypatch):
    yield from library_in(tmp_path, monkeypatch)


def places(hits):
    return {(hit.book, hit.chapter) for hit in hits}


def test_a_query_sharing_no_word_with_its_passage_finds_it(tmp_path):
    chapters = [
        "She kneaded the dough before dawn and slid six loaves into the oven.",
        "The clerk added up the ledger twice, and still the coins were short.",
        "Waves broke over the deck, the mast snapped, and the vessel went down with her crew.",
        "He coughed all night, and the physician listened gravely to his chest.",
    ]
    queries = ["baking bread", "missing money", "a shipwreck at sea", "illness, doctor's visit"]
    library = Library(Workspace(tmp_path), None)
    library.add("tale", *chapters)

    for number, query in enumerate(queries, 1):
        assert not set(keywords(query, "en")) & set(keywords(chapters[number - 1], "en"))
        assert library.find(query)[0].chapter == number


def test_results_are_plain_text_with_their_cosine_distance(library):
    library.add("tale", filler(1), r"A *heron* stood in the **shallows** \<alone>.")

    hits = library.find("heron standing")

    assert (len(hits), hits[0].text) == (3, "A heron stood in the shallows <alone>.")
    for hit in hits:
        cosine = library.embedder.vector(hit.text) @ library.embedder.vector("heron standing")
        assert hit.distance == pytest.approx(1 - cosine, abs=1e-5)


def test_results_never_overlap_whatever_their_kind(library):
    library.add("tale", filler(1, 100))
    example = next(e for e in library.entries() if e.kind is EntryKind.STYLE_EXAMPLE)
    spans = {entry.id: range(entry.start, entry.end) for entry in library.entries()}

    hits = library.find(example.text, 10**30)

    assert hits[0].text == example.text
    assert len(hits) > 5
    assert not any(set(spans[a.id]) & set(spans[b.id]) for a, b in itertools.combinations(hits, 2))


def test_a_rare_word_brings_its_own_passage_and_not_a_neighbour(library):
    library.add("tale", filler(1, 200))
    words = re.findall(r"[a-z]{6}", filler(1, 200))[::40]

    hits = search(library.workspace, words).hits

    assert all(word in found[0].text.lower() for word, found in zip(words, hits, strict=True))


def test_words_that_stand_together_beat_the_same_words_apart(library):
    apart = "The iron was cold that year and nobody at all came near the gate."
    together = "The was cold that year and nobody at all came near the iron gate."
    library.add("tale", apart, together)

    assert library.find("iron gate")[0].chapter == 2


def test_a_book_brings_its_earlier_books_and_before_is_strict(library):
    for slug in ("first", "second", "third"):
        library.add(slug, HERON, HERON, HERON, series="saga")
    library.add("stranger", HERON)
    first = {("first", 1), ("first", 2), ("first", 3)}

    assert places(library.find("heron", 20, book="second", before=3)) == {
        *first,
        ("second", 1),
        ("second", 2),
    }
    assert places(library.find("heron", 20, book="second", before=1)) == first
    assert library.find("heron", book="first", before=1) == []
    update_book(library.workspace, "first", series="elsewhere")
    assert {hit.book for hit in library.find("heron", 20, book="third")} == {"second", "third"}


def test_a_narrow_filter_is_never_starved(library, monkeypatch):
    monkeypatch.setattr(vectors, "_MAX_NEAREST", 16)
    library.add("tale", filler(1), "\n\n".join(f"Heron {n} stood there." for n in range(900)))
    add_fact(library.workspace, "tale", 2, "Ilka is left-handed.")

    assert [hit.chapter for hit in library.find("heron", book="tale", before=2)] == [1, 1, 1]
    assert [h.text for h in library.find("heron", kind=EntryKind.FACT)] == ["Ilka is left-handed."]
    assert None not in [hit.distance for hit in library.find("heron", 40)]


def test_other_books_and_later_chapters_do_not_sway_the_ranking(library):
    library.add("tale", filler(1, 100), filler(2, 100))
    query = " ".join(filler(1, 100).split()[::150])
    alone = library.find(query, 10, book="tale", before=2)

    library.add("other", f"{query}. " * 30)
    library.revise("tale", 2, f"{query}. " * 30)
    library.index("tale")

    assert library.find(query, 10, book="tale", before=2) == alone


def test_the_greatest_distance_is_kept(library):
    library.add("tale", filler(1), HERON)

    hits = search(library.workspace, [HERON], max_distance=0.05).hits[0]

    assert [(hit.text, hit.distance) for hit in hits] == [(HERON, 0)]


def test_archived_books_are_searched_only_by_name(library):
    library.add("first", HERON, series="saga")
    library.add("second", HERON, series="saga")
    update_book(library.workspace, "first", archived=True)

    assert places(library.find("heron")) == {("second", 1)}
    assert places(library.find("heron", book="second")) == {("second", 1)}
    assert places(library.find("heron", book="first")) == {("first", 1)}


def test_pictures_come_only_when_asked_for(library):
    library.add("kniha", "Nic se nestalo.", language="cs")
    owner = library.entries()[0].model_dump(include={"book_id", "chapter_id"})
    with library.workspace.db.write() as session:
        session.add(MemoryEntry(kind=EntryKind.SCENE_IMAGE, text="Herons wading", **owner))

    assert [hit.text for hit in library.find("a heron wades, nic")] == ["Nic se nestalo."]
    (picture,) = library.find("a heron wades", kind=EntryKind.SCENE_IMAGE)
    assert picture.text == "Herons wading"


def test_only_the_locked_version_is_found_even_before_memory_catches_up(library):
    library.add("tale", HERON)
    before = datetime.now(UTC)
    library.revise("tale", 1, "An otter slid by.", lock=False)
    assert [hit.text for hit in library.find("otter")] == [HERON]

    library.revise("tale", 1, "An otter slid by.")
    answers = search(library.workspace, ["heron"])
    assert answers.hits == [[]]
    assert "1 chapter is not up to date" in answers.warnings[0]

    library.index("tale")
    restore_book(library.workspace, "tale", before)
    assert library.find("otter") == []


def test_results_follow_their_chapters_as_they_move(library):
    library.add("tale", HERON)

    insert_chapter(library.workspace, "tale", title="New", markdown="A heron draft.", at=1)
    assert [(hit.chapter, hit.text) for hit in library.find("heron")] == [(2, HERON)]
    assert library.find("heron", book="tale", before=2) == []

    move_chapter(library.workspace, "tale", 2, to=None)
    assert library.find("heron") == []


@pytest.mark.parametrize("query", ["Praha", "prahou", "Elišce", "ELISKA", "mlyn", "kun", "pes"])
def test_czech_words_are_found_by_keywords_in_any_case(library, query):
    text = "Elišku viděli v Praze u mlýna, s koněm a se psem."
    library.add("kniha", "Ráno pršelo a nikdo nepřišel.", text, language="cs")
    library.add("tale", HERON)
    library.embedder.calls_left = 0

    assert [hit.text for hit in library.find(query)] == [text]


def test_any_text_is_a_safe_query(library):
    library.add("tale", filler(1), HERON)
    worded = ['"heron', "heron AND NOT", "NEAR(heron, 2)", "keywords:heron*", "heron'); --"]
    worded += ["heron\0", "heron \udc80", "heron_1", "heron " * 5000]
    wordless = ["", "  ", "?!…", '"', "*", "🙂"]

    hits = search(library.workspace, [*worded, *wordless]).hits

    assert [found[0].text for found in hits[: len(worded)]] == [HERON] * len(worded)
    assert hits[len(worded) :] == [[]] * len(wordless)


def test_many_queries_need_one_request_and_answer_as_they_do_alone(library):
    library.add("tale", filler(1, 100))
    queries = re.findall(r"\w+ \w+", filler(1, 100))[:20]
    alone = [library.find(query) for query in queries]
    library.embedder.calls_left = 1

    assert search(library.workspace, queries).hits == alone


def test_an_empty_workspace_finds_nothing(library):
    assert library.find("heron") == []


def test_bad_filters_name_their_remedy(library):
    library.add("tale", HERON)
    with pytest.raises(NotFound, match="The books are: tale"):
        library.find("heron", book="tael")
    with pytest.raises(InvalidInput, match="--book"):
        Scope(before=2)
    with pytest.raises(InvalidInput, match="numbered from 1"):
        Scope("tale", before=0)
    with pytest.raises(InvalidInput, match="--limit"):
        library.find("heron", 0)
    with pytest.raises(InvalidInput, match="0 to 2"):
        search(library.workspace, ["heron"], max_distance=float("nan"))
    with pytest.raises(InvalidInput, match="style_example"):
        parse_kind("style")


def test_the_nearest_are_chosen_among_the_given_entries_only(library):
    library.add("tale", filler(1), HERON)
    others = [entry for entry in library.entries() if entry.text != HERON]
    query = library.embedder.vector(HERON)
    by_distance = sorted(1 - library.embedder.vector(entry.text) @ query for entry in others)

    with library.workspace.db.read() as session:
        found = vectors.nearest_among(session, library.embedder, query, [e.id for e in others], 2)

    assert [distance for _, distance in found] == pytest.approx(by_distance[:2], abs=1e-5)
