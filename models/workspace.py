"""A workspace: one folder with its settings, database and media."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from inkreel.assets import AssetStore
from inkreel.errors import Busy, InvalidInput
from inkreel.providers.catalogue import Catalogue, load_catalogue
from inkreel.settings import Settings, default_home, load_settings
from models.backups import DATABASE
from models.database import Database


class Workspace:
    def __init__(self, home: Path | None = None, settings: Settings | None = None) -> None:
        self.home = (home or default_home()).absolute()
        self.settings = settings or load_settings(self.home)
        self.media = self.home / "media"
        self.assets = AssetStore(self.media / "assets")
        self.voices_folder = self.media / "voices"

    @property
    def has_database(self) -> bool:
        return (self.home / DATABASE).is_file()

    @property
    def catalogue_file(self) -> Path:
        return self.home / "models.toml"

    @property
    def catalogue(self) -> Catalogue:
        return load_catalogue(self.catalogue_file)

    @property
    def predicates_file(self) -> Path:
        return self.home / "predicates.toml"

    @cached_property
    def db(self) -> Database:
        """Opened, and if need be created, on first use."""
        return Database(self.folder() / DATABASE)

    def lock(self, name: str) -> FileLock:
        """Return the lock of that name, which all processes in this workspace share."""
        return FileLock(self.folder("locks") / f"{name}.lock")

    def locked_or_busy(self, name: str, busy: Callable[[], Busy]) -> AbstractContextManager[object]:
        """Take a lock for a `with` block, or raise `busy()` if another process keeps it."""
        try:
            return self.lock(name).acquire(timeout=1)
        except Timeout:
            raise busy() from None

    def folder(self, *parts: str) -> Path:
        """Return a folder of the workspace, made if it is missing."""
        folder = self.home.joinpath(*parts)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise InvalidInput(
                f"The workspace's folder {folder} cannot be made: {error.strerror}. "
                "Set INKREEL_HOME to a folder that you can write to."
            ) from error
        return folder
