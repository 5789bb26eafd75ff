"""Copying a database that is in use. These take an engine, so that nothing is upgraded first."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Engine

from inkreel import files
from inkreel.errors import Busy, DiskFull, InkreelError

DATABASE = "db.sqlite3"
FOLDER = "backups"
RESTORE_MARK = ".restore-unfinished"
"""Present while a restore moves files. It holds the name of the folder of the earlier ones."""


class ConceptKey(NamedTuple):
    path: str
    key: str
    kind: str
    first_book: int | None
    last_book: int | None
    series: dict[str, Any]
    book: dict[str, Any]
    """With `series`, the fields that make its owner again. Empty unless it is a book's."""


def copy_database(engine: Engine, path: Path, meanwhile: Callable[[], None] | None = None) -> None:
    """Write one moment of the database to `path`, as a single file that only its owner can read.

    `meanwhile` is called at that moment, while no other process can write.
    """
    files.delete(path)
    path.touch(mode=0o600)
    with connected(engine) as source:
        is_alone = source.execute("PRAGMA locking_mode").fetchone()[0] == "exclusive"
        with ExitStack() as held:
            if meanwhile and not is_alone:
                held.enter_context(connected(engine)).execute("BEGIN IMMEDIATE")
            _begin_snapshot(source)
            if meanwhile:
                meanwhile()
        with closing(engine.dialect.loaded_dbapi.connect(str(path))) as copy:
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        # The copy has the same pages, and only this connection has the vector extension.
        _check(engine, source)


def require_sound(engine: Engine) -> None:
    """Raise if SQLite's quick check finds the database damaged."""
    with connected(engine) as connection:
        _check(engine, connection)


def copy_before_upgrade(engine: Engine, database: Path, revision: str) -> None:
    # Named by the day, so that an upgrade which keeps failing does not fill the disk.
    name = f"before-upgrade-{datetime.now(UTC):%Y-%m-%d}-from-{revision}.sqlite3"
    with files.replacing(database.parent / FOLDER / name) as draft:
        copy_database(engine, draft)


def refuse_if_half_restored(home: Path) -> None:
    with suppress(FileNotFoundError):
        earlier = home / (home / RESTORE_MARK).read_text("utf-8")
        raise Busy(
            f"A restore of {home} is under way, or was cut off. If it was, restore the same "
            f"backup again. What it has moved out of the way is in {earlier}."
        )


def revision_of(engine: Engine) -> str | None:
    """Return the database's Alembic revision, or None if it is not Inkreel's."""
    with connected(engine) as connection:
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        if not {"alembic_version", "book", "chapter"} <= tables:
            return None
        row = connection.execute("SELECT version_num FROM alembic_version").fetchone()
    return row and row[0]


def concept_keys(engine: Engine) -> list[ConceptKey]:
    """Return the sealed concepts' keys, from a database of any revision that has them."""
    series = "slug", "title", "is_implicit", "premise", "genre"
    book = "slug", "title", "author", "language", "identifier", "is_arthurs", "chapter_words"
    with connected(engine) as connection:

        def fields(table: str, names: tuple[str, ...], row_id: int | None) -> dict[str, Any]:
            query = f"SELECT {', '.join(names)} FROM {table} WHERE id = ?"
            row = connection.execute(query, [row_id]).fetchone()
            return dict(zip(names, row, strict=True)) if row else {}

        rows = connection.execute(
            "SELECT path, key, kind, first_book, last_book, book_id, "
            "coalesce(secret.series_id, book.series_id) "
            "FROM secret LEFT JOIN book ON book.id = book_id"
        )
        keys = []
        for *secret, book_id, series_id in rows.fetchall():
            owners = fields("series", series, series_id), fields("book", book, book_id)
            keys.append(ConceptKey._make([*secret, *owners]))
        return keys


def share_between_processes(engine: Engine) -> None:
    """Switch a copy back to WAL mode, which a workspace's database needs."""
    with connected(engine) as connection:
        connection.execute("PRAGMA journal_mode = WAL")


def is_open_elsewhere(engine: Engine) -> bool:
    """Try for an exclusive lock, which in WAL mode even an idle connection prevents."""
    try:
        with connected(engine) as connection:
            connection.execute("PRAGMA busy_timeout = 1000")
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
    except InkreelError as error:  # being damaged is the usual reason to replace it
        return isinstance(error, Busy)
    return False


def _check(engine: Engine, connection: Any) -> None:
    if (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise _damaged(engine, " ".join(verdict.split()))


def _begin_snapshot(connection: Any) -> None:
    connection.execute("BEGIN")
    connection.execute("SELECT count(*) FROM sqlite_master").fetchone()


@contextmanager
def connected(engine: Engine) -> Iterator[Any]:
    try:
        with closing(engine.raw_connection()) as pooled:
            connection = pooled.driver_connection
            pooled.detach()  # closing then really closes, and ends its transaction
            yield connection
    except engine.dialect.loaded_dbapi.DatabaseError as error:
        raise explain_error(engine, str(error)) or _damaged(engine, str(error)) from error


def explain_error(engine: Engine, reason: str) -> InkreelError | None:
    """Return the error to show for SQLite's message, or None if it is not about the file."""
    path = engine.url.database
    if "disk is full" in reason or "disk I/O error" in reason:
        return DiskFull(
            f"The disk is full or failing, so {path} could not be written or copied. Nothing "
            "finished was lost: free some space and run the command again."
        )
    if "locked" in reason:
        return Busy(f"Another program keeps {path} locked. Close it.")
    signs = "not a database", "malformed", "unable to open", "readonly"
    return _damaged(engine, reason) if any(sign in reason for sign in signs) else None


def _damaged(engine: Engine, reason: str) -> InkreelError:
    return InkreelError(
        f"The database {engine.url.database} is damaged or cannot be used ({reason}). Check its "
        "permissions, or put a backup in its place: `inkreel backup --list` shows the copies that "
        "`inkreel restore` takes."
    )
