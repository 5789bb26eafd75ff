"""A Prefect server for one command. Run as a module, it prints its port and serves until its
standard input closes, so it cannot outlive a command that is killed.

Its database is a scratch copy of an empty one kept in the user's cache: migrating takes longer
than starting, and two commands would otherwise contend for one file.
"""

import asyncio
import os
import shutil
import socket
import sqlite3
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from deployments.exit_with_parent import end_with_parent
from inkreel.errors import InkreelError
from inkreel.files import replacing


def main() -> None:
    folder = Path(os.environ["PREFECT_HOME"])
    end_with_parent()
    # Requests queue on the socket while the server loads.
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)

    template = user_cache_path("inkreel", appauthor=False) / f"prefect-{version('prefect')}.db"
    database = folder / "prefect.db"
    os.environ["PREFECT_SERVER_DATABASE_CONNECTION_URL"] = f"sqlite+aiosqlite:///{database}"
    if template.exists():
        shutil.copyfile(template, database)
    asyncio.run(_serve(listener, database, template))


async def _serve(listener: socket.socket, database: Path, template: Path) -> None:
    import uvicorn
    from prefect.server.api.server import create_app
    from prefect.server.database import provide_database_interface

    if not database.exists():
        await provide_database_interface().create_db()
        with (
            suppress(OSError, InkreelError),  # with no cache, the next start is only slower
            replacing(template) as draft,
            closing(sqlite3.connect(database)) as source,
            closing(sqlite3.connect(draft)) as copy,
        ):
            source.backup(copy)
    config = uvicorn.Config(create_app(ephemeral=True, final=True), log_level="error")
    await uvicorn.Server(config).serve([listener])


if __name__ == "__main__":
    main()
