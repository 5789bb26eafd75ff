"""The one SQLite file, which several processes share."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event
from sqlalchemy.exc import DatabaseError
from sqlmodel import Session

from inkreel.change_tracking import note_change
from inkreel.errors import InkreelError
from inkreel.files import NOT_A_CHARACTER
from models import write_validation  # noqa: F401  (so that no session is without it)
from models.backups import explain_error
from models.migrations import known_revisions, migrate

_Row = TypeVar("_Row")
_BUSY_TIMEOUT_SECONDS = 30
_BOOKKEEPING_TIMEOUT_SECONDS = 1


class Database:
    def __init__(self, path: Path, *, alone: bool = False) -> None:
        self.path = path
        self.engine = open_engine(path, alone=alone)
        _track_changes(self.engine)
        with self._explain_errors():
            migrate(open_engine(path, alone=alone, poolclass=NullPool), path)

    @contextmanager
    def read(self) -> Iterator[Session]:
        """Yield one consistent view. Its rows stay readable afterwards."""
        with self._explain_errors(), Session(self.engine, autoflush=False) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Yield the only writing transaction. Keep it short, and call no provider in it."""
        engine = self.engine.execution_options(begin="BEGIN IMMEDIATE")
        with (
            self._explain_errors(),
            Session(engine, expire_on_commit=False) as session,
            session.begin(),
        ):
            yield session

    @contextmanager
    def _explain_errors(self) -> Iterator[None]:
        try:
            yield
        except DatabaseError as error:
            if explained := explain_error(self.engine, str(error.orig)):
                raise explained from error
            raise


def add_row(session: Session, row: _Row) -> _Row:
    """Add a row and flush, so that it has its id."""
    session.add(row)
    session.flush()
    return row


@contextmanager
def bookkeeping_transaction(path: Path) -> Iterator[Connection]:
    """Yield a transaction for bookkeeping, which must leave no other mark and hold nobody up.

    It creates and migrates nothing, and opens the file anew, as a restore may have replaced it.
    """
    if not path.is_file():
        raise InkreelError(f"There is no database at {path}.")
    with _bookkeeping_engine(path).connect() as connection:
        # Asked before the write lock is taken: a migration's switch to WAL does not wait for that.
        revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if revision != known_revisions()[-1]:
            raise InkreelError(f"{path} is in another version's format.")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        yield connection
        connection.commit()


@lru_cache(maxsize=4)
def _bookkeeping_engine(path: Path) -> Engine:
    engine = open_engine(path, _BOOKKEEPING_TIMEOUT_SECONDS, poolclass=NullPool)
    return engine.execution_options(begin=None)


def _track_changes(engine: Engine) -> None:
    """Call `note_change` on each commit that has changed a row, by SQLite's own count."""

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.info["changes"] = _changes(connection)

    @event.listens_for(engine, "commit")
    def commit(connection: Connection) -> None:
        if _changes(connection) != connection.info["changes"]:
            note_change()


def _changes(connection: Connection) -> int:
    driver: Any = connection.connection.driver_connection
    return int(driver.total_changes)


def open_engine(
    path: Path, timeout: float = _BUSY_TIMEOUT_SECONDS, *, alone: bool = False, **options: Any
) -> Engine:
    """Open an engine. With `alone` it locks all others out, and can read on a full disk.

    Any other needs room for the file through which connections share the log's index.
    """
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        module=_sqlite(),
        connect_args={"timeout": timeout, "check_same_thread": False},
        **options,
    )

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        connection.isolation_level = None  # the driver must leave BEGIN to us
        if alone:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.enable_load_extension(True)
        connection.load_extension(_vector_extension())
        connection.enable_load_extension(False)
        connection.execute("PRAGMA foreign_keys = ON")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        if statement := connection.get_execution_options().get("begin", "BEGIN"):
            connection.exec_driver_sql(statement)

    @event.listens_for(engine, "before_cursor_execute", retval=True, named=True)
    def replace_invalid_characters(statement: str, parameters: Any, **_: object) -> tuple[str, Any]:
        return statement, _storable(parameters)

    return engine


def _storable(value: Any) -> Any:
    """Replace what is no character, which a file's name can bring into titles and errors."""
    if isinstance(value, str):
        return value if value.isascii() else NOT_A_CHARACTER.sub("\ufffd", value)
    if isinstance(value, list | tuple):
        return type(value)(map(_storable, value))
    return value


def _sqlite() -> Any:
    # Many builds of Python cannot load extensions, and sqlite-vec wants SQLite 3.41.
    if hasattr(sqlite3.Connection, "load_extension") and sqlite3.sqlite_version_info >= (3, 41):
        return sqlite3
    from pysqlite3 import dbapi2

    return dbapi2


def _vector_extension() -> str:
    # Importing sqlite_vec would import NumPy, in every command.
    package = find_spec("sqlite_vec")
    assert package and package.origin
    return str(Path(package.origin).with_name("vec0"))
