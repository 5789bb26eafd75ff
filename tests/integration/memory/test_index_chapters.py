import subprocess
import sys
from datetime import UTC, datetime

import numpy as np
import pytest

from inkreel.errors import Conflict, InvalidInput, NotFound, ProviderError
from models.tables import EntryKind
from operations.books.books import delete_book, update_book
from operations.books.chapters import move_chapter
from operations.books.history import restore_book
from operations.memory import index_chapters
from operations.memory.embed import embed_memory
from operations.memory.facts import add_fact, delete_fact, list_facts, update_fact
from operations.memory.gaps import memory_gaps
from operations.memory.search import search
from operations.workflows.copy_book import duplicate_book
from tests.support.memory_kit import CountingEmbedder, filler, library_in

LONG = 1000  # sentences: enough for three batches


@pytest.fixture
def library(tmp_path, monkeypatch):
    yield from library_in(tmp_path, monkeypatch)


def test_the_steps_load_no_numpy():
    code = "import sys, operations.memory.index_chapters; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_remembering_closes_the_gaps_and_a_replay_does_nothing(library):
    library.add_locked("tale", filler(1), "Only this.")
    chapter_ids = library.gaps("tale")
    assert len(chapter_ids) == 2

    assert library.index("tale") == len(library.entries())
    before, paid = library.entries(), len(library.embedder.texts)
    for chapter_id in chapter_ids:
        index_chapters.cut_chapter(library.workspace, chapter_id)

    assert library.gaps("tale") == []
    assert (library.index("tale"), len(library.embedder.texts)) == (0, paid)
    assert library.entries() == before
    assert {entry.kind for entry in before} == {EntryKind.PASSAGE, EntryKind.STYLE_EXAMPLE}
    library.assert_in_step()


def test_a_small_revision_pays_only_for_the_passages_near_it(library):
    text = filler(1, 200)
    library.add("tale", text)
    library.embedder.texts.clear()

    library.revise("tale", 1, f"A heron stood in the shallows. {text}")
    library.index("tale")

    assert 1 <= len(library.embedder.texts) <= 4 < len(library.entries()) / 10
    assert "heron" in library.find("heron")[0].text
    library.assert_in_step()


def test_a_copied_book_costs_nothing_and_outlives_its_original(library):
    library.add("tale", filler(1))
    library.embedder.texts.clear()
    duplicate_book(library.workspace, "tale", new_slug="copy")

    library.index("copy")
    delete_book(library.workspace, "tale")

    assert library.embedder.texts == []
    assert library.entries()
    library.assert_in_step()


def test_a_chapter_taken_out_loses_its_passages_but_keeps_its_facts(library):
    library.add("tale", filler(1), filler(2))
    add_fact(library.workspace, "tale", 1, "Ilka fears herons.")
    before = datetime.now(UTC)
    move_chapter(library.workspace, "tale", 1, to=None)

    (gone,) = library.gaps("tale")
    library.index("tale")

    assert [e.kind for e in library.entries() if e.chapter_id == gone] == [EntryKind.FACT]
    assert library.find("herons", kind=EntryKind.FACT) == []
    library.assert_in_step()
    restore_book(library.workspace, "tale", before)
    assert library.gaps("tale") == [gone]
    assert library.find("herons")[0].text == "Ilka fears herons."


def test_a_version_locked_during_the_cut_is_the_one_remembered(library, monkeypatch):
    library.add_locked("tale", "The first text.")
    cut = index_chapters.ChapterSource.cut

    def overtaken(source, kind):
        library.revise("tale", 1, "The second text.")
        return cut(source, kind)

    monkeypatch.setattr(index_chapters.ChapterSource, "cut", overtaken)
    index_chapters.cut_chapter(library.workspace, library.gaps("tale")[0], [EntryKind.PASSAGE])

    assert [entry.text for entry in library.entries()] == ["The second text."]


def test_the_database_is_free_while_the_embedder_works(library, monkeypatch):
    library.add_locked("tale", filler(1))
    embed = library.embedder.embed

    def deleting(texts, **options):
        delete_book(library.workspace, "tale")
        return embed(texts, **options)

    monkeypatch.setattr(library.embedder, "embed", deleting)

    assert library.index("tale") == 0
    assert not library.entries()


def test_a_new_language_gets_new_keywords_at_no_cost(library):
    library.add("tale", "Eliška bydlela v Praze.", "Nic se nestalo.")
    update_book(library.workspace, "tale", language="cs")
    library.embedder.texts.clear()
    assert len(library.gaps("tale")) == 2

    library.index("tale")
    library.embedder.calls_left = 0

    assert [hit.chapter for hit in library.find("Praha")] == [1]
    assert library.embedder.texts == []
    library.assert_in_step()


def test_when_the_embedder_is_down_keywords_find_the_text_and_the_gap_is_shown(library):
    library.add_locked("tale", filler(1), "A heron stood in the shallows.")
    library.embedder.calls_left = 0
    with pytest.raises(ProviderError):
        library.index("tale")

    answers = search(library.workspace, ["herons"])

    assert [(hit.chapter, hit.distance) for hit in answers.hits[0]] == [(2, None)]
    assert "`inkreel embed --book tale`" in answers.warnings[0]
    (gap,) = memory_gaps(library.workspace)
    assert (gap.chapters, gap.vectors) == (0, len(library.entries()))
    library.embedder.calls_left = 100
    assert embed_memory(library.workspace).entries == gap.vectors
    assert memory_gaps(library.workspace) == search(library.workspace, ["herons"]).warnings == []


@pytest.mark.parametrize("spoil", [np.zeros_like, lambda v: v * np.nan, lambda v: v[:, :5]])
def test_unusable_vectors_are_refused(library, monkeypatch, spoil):
    library.add_locked("tale", filler(1))
    embed = library.embedder.embed
    monkeypatch.setattr(library.embedder, "embed", lambda texts, **_: spoil(embed(texts)))

    with pytest.raises(ProviderError, match="usable vectors"):
        library.index("tale")
    assert not any(entry.embedded for entry in library.entries())


@pytest.mark.parametrize("force", [False, True])
def test_a_dry_run_changes_nothing_and_counts_what_a_real_one_does(library, force):
    library.add("tale", filler(1), filler(2))
    library.revise("tale", 1, f"{filler(1)}\n\n{filler(3)}")
    library.add_locked("other", filler(4))
    before, paid = library.entries(), len(library.embedder.texts)

    planned = embed_memory(library.workspace, force=force, dry_run=True)

    assert (library.entries(), len(library.embedder.texts)) == (before, paid)
    assert embed_memory(library.workspace, force=force) == planned
    assert planned.chapters == 2
    assert (planned.entries == len(library.entries())) is force
    library.assert_in_step()


def test_embedding_one_book_leaves_the_others(library):
    library.add_locked("tale", filler(1))
    library.add_locked("other", filler(2))

    embed_memory(library.workspace, "tale")

    assert [gap.book for gap in memory_gaps(library.workspace)] == ["other"]


@pytest.mark.parametrize("force_again", [False, True])
def test_an_interrupted_forced_run_goes_on_where_it_stopped(library, force_again):
    library.add("short", filler(1))
    done = len(library.entries()) + index_chapters.BATCH_SIZE
    library.add("long", filler(2, LONG))
    total = len(library.entries())
    library.embedder.calls_left = 2
    with pytest.raises(ProviderError):
        embed_memory(library.workspace, force=True)
    library.embedder.calls_left = 100

    assert all(hit.distance is not None for hit in library.find("anything", total))
    assert embed_memory(library.workspace, force=force_again).entries == total - done
    assert embed_memory(library.workspace, force=True).entries == total
    library.assert_in_step()


def test_force_starts_afresh_once_a_lock_has_finished_the_interrupted_run(library):
    library.add("tale", filler(1))
    library.embedder.calls_left = 0
    with pytest.raises(ProviderError):
        embed_memory(library.workspace, force=True)
    library.embedder.calls_left = 100
    library.index("tale")

    assert embed_memory(library.workspace, force=True).entries == len(library.entries())


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize("dimensions", [32, 48])
def test_a_change_of_embedder_never_mixes_spaces_and_can_be_interrupted(library, force, dimensions):
    library.add("tale", filler(1, LONG), "A heron stood in the shallows.")
    total = len(library.entries())
    library.embedder = CountingEmbedder("second", dimensions, calls_left=2)

    answers = search(library.workspace, ["heron"])
    assert [hit.distance for hit in answers.hits[0]] == [None]
    assert "Run `inkreel embed`" in answers.warnings[0]
    assert memory_gaps(library.workspace)[0].vectors == total
    with pytest.raises(ProviderError):
        embed_memory(library.workspace, force=force)
    library.embedder.calls_left = 100

    assert [hit.distance for hit in library.find("heron") if hit.chapter == 2] == [None]
    assert (
        embed_memory(library.workspace, force=force).entries
        == total - 2 * index_chapters.BATCH_SIZE
    )
    library.assert_in_step()


def test_only_a_working_embedder_and_only_embed_replace_the_old_vectors(library):
    library.add("tale", filler(1))
    first, library.embedder = library.embedder, CountingEmbedder("second", calls_left=0)
    library.add_locked("other", filler(2))

    with pytest.raises(Conflict, match="inkreel embed"):
        library.index("other")
    with pytest.raises(ProviderError):
        embed_memory(library.workspace)

    library.embedder = first
    assert [gap.book for gap in memory_gaps(library.workspace)] == ["other"]


def test_a_fact_is_added_reworded_and_deleted_in_step(library):
    library.add("tale", filler(1))

    fact = add_fact(library.workspace, "tale", 1, "Ilka  fears\nherons.")
    assert library.find("heron")[0].text == "Ilka fears herons."
    library.assert_in_step()

    reworded = update_fact(library.workspace, fact, "Ilka loves otters.")
    assert list_facts(library.workspace, "tale") == [reworded]
    assert library.find("otter")[0].id == fact.id
    library.assert_in_step()
    with pytest.raises(Conflict, match="otters"):
        update_fact(library.workspace, fact, "Ilka hates eels.")

    delete_fact(library.workspace, fact.id)
    assert library.find("otter", kind=EntryKind.FACT) == []
    library.assert_in_step()


def test_a_fact_reworded_while_the_embedder_is_down_drops_its_old_vector(library):
    library.add("tale", filler(1))
    fact = add_fact(library.workspace, "tale", 1, "Ilka fears herons.")
    library.embedder.calls_left = 0

    assert "inkreel embed" in update_fact(library.workspace, fact, "Ilka loves otters.").warning
    library.embedder.calls_left = 100

    assert [hit.distance for hit in library.find("otter", kind=EntryKind.FACT)] == [None]
    assert library.index("tale") == 1
    library.assert_in_step()


def test_bad_facts_are_refused(library):
    library.add("tale", filler(1))
    for text in (" ", "?!", "word " * 300):
        with pytest.raises(InvalidInput):
            add_fact(library.workspace, "tale", 1, text)
    with pytest.raises(NotFound, match="no chapter 2"):
        add_fact(library.workspace, "tale", 2, "Ilka fears herons.")
    with pytest.raises(NotFound, match="no fact"):
        delete_fact(library.workspace, library.entries()[0].id)
