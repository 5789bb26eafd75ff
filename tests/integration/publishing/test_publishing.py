"""What visitors can read, and what they cannot reach."""

import importlib
import inspect
import pkgutil
from datetime import UTC, datetime, timedelta

import pytest

import operations
from inkreel.errors import Conflict, InvalidInput, NotAllowed, NotFound
from models.tables import publishing as public
from operations.access.sign_in import is_signed_in, password_setting, sign_in, sign_out
from operations.agent_tools.conversations import talk
from operations.books.books import list_books, update_book
from operations.books.chapters import insert_chapter, move_chapter, read_chapter
from operations.providers.env_file import write_settings
from operations.publishing import releases
from operations.publishing import shop as bookstore
from operations.publishing.static_site import export_site
from operations.wiki.edits import add_note
from tests.support.arthur_kit import files_with
from tests.support.shop_kit import LATER, UNPUBLISHED


def on_sale(shop):
    return [c.number for s in bookstore.list_public_series(shop.visitor()) for _, c in s.places]


def test_only_publishing_publishes_and_it_holds_the_version_of_that_moment(shop):
    assert on_sale(shop) == [1, 2]
    shop.revise(1, "Ilka was the queen.")
    assert "grey" in bookstore.published_text(shop.visitor(), "tale", 1)
    assert "earlier version" in releases.releases(shop.workspace, "tale")[0].in_words
    releases.publish_chapters(shop.workspace, "tale", [1])
    assert "queen" in bookstore.published_text(shop.visitor(), "tale", 1)
    releases.withdraw_chapters(shop.workspace, "tale", [1])
    move_chapter(shop.workspace, "tale", 3, to=1)
    assert on_sale(shop) == [3]
    update_book(shop.workspace, "tale", archived=True)
    assert on_sale(shop) == []


def test_what_is_private_is_refused_like_what_does_not_exist(shop):
    refusals = set()
    for book, number in (("tale", 3), ("tale", 9), ("no-such", 1)):
        with pytest.raises(NotFound) as refused:
            bookstore.published_text(shop.visitor(), book, number)
        refusals.add(str(refused.value))
    assert len(refusals) == 1 and "tale" not in refusals.pop()


def test_a_schedule_is_in_the_owners_zone_and_the_clock_alone_carries_it_out(shop, monkeypatch):
    shop.workspace.settings.time_zone = "Europe/Prague"
    shop.revise(1, "Ilka was the queen.")
    releases.publish_chapters(
        shop.workspace, "tale", [1, 3], releases.parse_time("2100-07-01 18:00")
    )
    due = datetime(2100, 7, 1, 16, tzinfo=UTC)
    monkeypatch.setattr(public, "now", lambda: due - timedelta(seconds=1))
    assert on_sale(shop) == [1, 2] and "grey" in bookstore.published_text(shop.visitor(), "tale", 1)
    monkeypatch.setattr(public, "now", lambda: due)
    assert on_sale(shop) == [1, 2, 3]
    releases.withdraw_chapters(shop.workspace, "tale", [1], only_schedule=True)
    assert "queen" in bookstore.published_text(shop.visitor(), "tale", 1)
    with pytest.raises(InvalidInput, match="has passed"):
        releases.publish_chapters(shop.workspace, "tale", [1], datetime(2001, 1, 1, tzinfo=UTC))


@pytest.mark.parametrize("several", [None, [1, 2, 3]])
def test_only_a_chapter_named_alone_comes_out_before_its_time(shop, monkeypatch, several):
    due = datetime(2100, 7, 1, tzinfo=UTC)
    releases.publish_chapters(shop.workspace, "tale", [3], due)
    shop.revise(3, "The typo is mended.")
    releases.publish_chapters(shop.workspace, "tale", several)
    assert on_sale(shop) == [1, 2]
    with monkeypatch.context() as later:
        later.setattr(public, "now", lambda: due)
        assert "mended" in bookstore.published_text(shop.visitor(), "tale", 3)
    releases.publish_chapters(shop.workspace, "tale", [3])
    assert on_sale(shop) == [1, 2, 3]


def test_a_draft_cannot_be_published_and_a_link_must_lead_to_youtube(shop):
    insert_chapter(shop.workspace, "tale", title="New", at=4)
    with pytest.raises(Conflict, match="not locked"):
        releases.publish_chapters(shop.workspace, "tale", [3, 4])
    assert on_sale(shop) == [1, 2]
    stored = releases.set_video_link(shop.workspace, "tale", 1, "youtu.be/abcdefghijk?si=x")
    assert stored == "https://www.youtube.com/watch?v=abcdefghijk"
    for bad in (
        "javascript:alert(1)",
        "https://youtube.com.example.org/watch?v=abcdefghijk",
        "//[",
    ):
        with pytest.raises(InvalidInput):
            releases.set_video_link(shop.workspace, "tale", 1, bad)


def test_operations_refuse_a_visitor_unless_they_ask_for_the_public_side(shop):
    visitor = shop.visitor()
    for attempt in (
        lambda: list_books(visitor),
        lambda: read_chapter(visitor, "tale", 1),
        lambda: talk(visitor, "vega", "Write this down."),
        lambda: add_note(visitor, "tale", "Ilka", "Mine."),
        lambda: releases.publish_chapters(visitor, "tale", [3]),
        lambda: write_settings(visitor, password_setting("a long password")),
    ):
        with pytest.raises(NotAllowed):
            attempt()
    modules = pkgutil.walk_packages(operations.__path__, "operations.")
    open_to_all = {
        module.name.removeprefix("operations.")
        for module in modules
        if any(
            sign in inspect.getsource(importlib.import_module(module.name))
            for sign in ("public_side(", "visitor.behind", "asker.behind")
        )
    }
    assert open_to_all == {
        "access.audit_log",
        "access.sign_in",
        "access.visitors",
        "publishing.questions",
        "publishing.shop",
        "wiki.pages",
    }


def test_the_site_holds_what_is_published_as_text_and_follows_a_withdrawal(shop, tmp_path):
    site = tmp_path / "site"
    update_book(shop.workspace, "tale", title="<b>Tale</b>")
    site.mkdir()
    (site / "CNAME").write_text("mine", "utf-8")
    assert export_site(shop.workspace, site).chapters == 2
    assert files_with(site, LATER) and not files_with(site, UNPUBLISHED)
    assert files_with(site, "&lt;b&gt;Tale") and not files_with(site, "<b>")
    assert 'href="../tale/2.html"' in (site / "books/tale/1.html").read_text("utf-8")
    releases.withdraw_chapters(shop.workspace, "tale", [2])
    assert export_site(shop.workspace, site).removed == ["books/tale/2.html"]
    assert not files_with(site, LATER) and (site / "CNAME").exists()
    (tmp_path / "index.html").write_text("mine", "utf-8")
    with pytest.raises(Conflict, match="not Inkreel's"):
        export_site(shop.workspace, tmp_path)


def test_the_password_is_hashed_tries_are_limited_and_a_new_one_signs_all_out(shop):
    with pytest.raises(InvalidInput, match="inkreel password"):
        sign_in(shop.visitor(), "")
    write_settings(shop.workspace, password_setting("žluťoučký kůň $HOME"))
    assert not files_with(shop.workspace.home, "kůň")
    guesser = shop.visitor(address="2001:db8::1")
    for _ in range(5):
        with pytest.raises(NotAllowed, match="not the password"):
            sign_in(guesser, "a guess")
    with pytest.raises(NotAllowed, match="too many"):
        sign_in(shop.visitor(address="2001:db8::2"), "žluťoučký kůň $HOME")
    first, second = (sign_in(shop.visitor(), "žluťoučký kůň $HOME") for _ in range(2))
    assert not files_with(shop.workspace.home, first)
    sign_out(shop.workspace, first)
    assert [is_signed_in(guesser, token) for token in (first, second, "")] == [False, True, False]
    write_settings(shop.workspace, password_setting("another password"))
    assert not is_signed_in(guesser, second)
