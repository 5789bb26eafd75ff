"""Files that were written before a mapping gained a field or a link."""

import json

from models import tables
from operations.books.books import update_book
from operations.data.json_export import layout
from operations.data.json_export.import_data import import_records
from operations.data.sync.round_trip import sync
from operations.publishing.releases import publish_chapters
from tests.support.transfer_kit import TEXTS, blank, desk, edited, exported, rows


def as_version_1(document):
    document["version"] = 1
    for book in document["books"]:
        del book["blurb"], book["sequel_of"]


def test_what_a_file_lacks_is_a_default_or_is_left_alone(tmp_path, openai):
    author = desk(tmp_path / "author", openai).add_book(*TEXTS).workspace
    update_book(author, "tale", blurb="A weir.")
    file = edited(exported(author), as_version_1)
    edited(file, lambda document: document.pop("commissions"))

    other = blank(tmp_path / "other", openai)
    assert import_records(other, file).imported
    assert rows(other, tables.Book)[0].blurb == ""
    assert import_records(author, file, force=True).conflicts == []
    assert rows(author, tables.Book)[0].blurb == "A weir."


def test_an_upgrade_alone_is_no_news_for_a_server(tmp_path, openai, monkeypatch):
    author = desk(tmp_path / "author", openai).add_book(*TEXTS).workspace
    server, folder = blank(tmp_path / "server", openai), tmp_path / "shared"
    publish_chapters(author, "tale", None)
    with monkeypatch.context() as earlier:
        mappings = [s.without("blurb") if s.name == "books" else s for s in layout.PUBLISHED]
        earlier.setattr(layout, "PUBLISHED", tuple(mappings))
        sync(author, folder)
        sync(server, folder)
    file = folder / "published.json"
    before = file.read_bytes()
    assert "blurb" not in json.loads(before)["books"][0]

    for done in (sync(author, folder), sync(server, folder)):
        assert not (done.sent or done.received or done.conflicts)
    assert file.read_bytes() == before

    update_book(author, "tale", blurb="A weir.")
    assert sync(author, folder).sent and sync(server, folder).received
    assert rows(server, tables.Book)[0].blurb == "A weir."
