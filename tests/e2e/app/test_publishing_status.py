"""Publishing says what visitors can read."""

from datetime import timedelta

import pytest

from models.tables.columns import now
from operations.books.books import update_book
from operations.books.history import book_history, restore_book
from operations.publishing import releases
from operations.publishing import shop as bookstore
from tests.support.pages import words
from tests.support.shop_kit import Shop


@pytest.fixture
def shop(tmp_path, openai):
    return Shop(tmp_path / "shop", embedder="openai", **openai.settings).stocked()


def page(visit, shop):
    return words(visit(shop.workspace, "book?book=tale&view=publishing"))


def test_a_chapter_that_is_unlocked_by_put_back_is_still_published(visit, shop):
    history = book_history(shop.workspace, "tale")
    unlocked = [s for s in history if not any(c[2] for c in s.state["chapters"])][-1]
    restore_book(shop.workspace, "tale", unlocked.created_at)
    assert "grey" in bookstore.published_text(shop.visitor(), "tale", 1)
    said = page(visit, shop)
    assert (said.count("Published, though not locked"), said.count("Not locked")) == (2, 1)


def test_nothing_of_an_archived_book_is_called_published(visit, shop):
    releases.publish_chapters(shop.workspace, "tale", [3], now() + timedelta(days=1))
    update_book(shop.workspace, "tale", archived=True)
    said = page(visit, shop)
    assert said.count("Hidden: the book is archived") == 3
    assert "Published" not in said and "Comes out" not in said
    assert releases.scheduled_count(shop.workspace) == 0
