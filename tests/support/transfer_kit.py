"""Small workspaces to move records between, with the embedder on loopback."""

import json

from sqlmodel import SQLModel, select

from inkreel.settings import Settings
from models.workspace import Workspace
from operations.books.chapters import list_chapters
from operations.data.json_export.export import export_records
from operations.data.json_export.import_data import import_records
from tests.support.canon_kit import Canon

TEXTS = (
    "Ilka's eyes were green.\n\nThe heron stood in the weir.",
    "Ilka's eyes were brown.\n\nThe miller drowned the ledger.",
    "Příliš žluťoučký kůň spal.\n\nThe lantern hung in the orchard.",
)


def desk(home, server):
    return Canon(home, embedder="openai", **server.settings)


def blank(home, server, **settings):
    return Workspace(home, Settings(**{"embedder": "openai", **server.settings, **settings}))


def every_row(workspace):
    with workspace.db.read() as session:
        execute = session.connection().execute
        return {n: execute(t.select()).all() for n, t in SQLModel.metadata.tables.items()}


def rows(workspace, table):
    with workspace.db.read() as session:
        return session.exec(select(table).order_by(table.id)).all()


def texts(workspace, slug="tale"):
    return [listed.working.text for listed in list_chapters(workspace, slug)]


def exported(workspace, kind="bookstore"):
    return export_records(workspace, kind, workspace.home / f"{kind}.json").file


def carry(source, target, kind="bookstore", force=False):
    return import_records(target, exported(source, kind), force=force)


def edited(path, change):
    change(document := json.loads(path.read_text("utf-8")))
    path.write_text(json.dumps(document), "utf-8")
    return path


def holds(new, old):
    """Say whether nothing of the old is lost. Keys may have been added."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old
