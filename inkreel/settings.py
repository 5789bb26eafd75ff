"""Settings, from the environment and the workspace's `.env`."""

import os
import re
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from inkreel.errors import InvalidInput

RendererName = Literal["fast", "moviepy"]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="INKREEL_", env_ignore_empty=True, extra="ignore", validate_by_name=True
    )

    embedder: str = "minilm"
    narrator: str = "piper"
    painter: str = "matte"
    composer: str = "ambient"
    renderer: RendererName = "fast"
    frame_size: str = "1280x720"
    reuse_distance: float | None = Field(None, ge=0, le=2)
    """Overrides the embedder's own threshold for reusing a picture."""
    prefect_url: str | None = None
    """The API of an existing Prefect server, to use instead of starting one."""
    prefect_auth: SecretStr | None = None
    """`name:password`, for Prefect's own authentication."""
    store: str | None = None
    """The fsspec address through which GPU workers hand over files."""
    episodes_at_once: int = Field(2, ge=1)
    gpu_jobs_at_once: int = Field(1, ge=1)
    local_studio: bool = Field(True, validation_alias="LOCAL_STUDIO")

    @field_validator("frame_size")
    @classmethod
    def _is_a_frame_size(cls, text: str) -> str:
        try:
            parse_frame_size(text)
        except InvalidInput as error:
            raise ValueError(str(error)) from error
        return text


def default_home() -> Path:
    chosen = os.environ.get("INKREEL_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("inkreel", appauthor=False)


def load_settings(home: Path) -> Settings:
    file = home / ".env"
    try:
        return Settings(_env_file=file, _env_file_encoding=_encoding_of(file))  # type: ignore[call-arg]
    except UnicodeError as error:
        raise InvalidInput(f"{file} is not UTF-8 text. Save it as UTF-8.") from error
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        name = name if name.isupper() else f"INKREEL_{name.upper()}"
        reason = fault["msg"].removeprefix("Value error, ").rstrip(".")
        raise InvalidInput(
            f"The setting {name} cannot be used: {reason}. Mend it in the environment or {file}."
        ) from None


def parse_frame_size(text: str) -> tuple[int, int]:
    size = re.fullmatch(r"(\d+)\s*[x×]\s*(\d+)", text.strip().lower())
    if not size or any(int(side) % 2 or not 64 <= int(side) <= 4096 for side in size.groups()):
        raise InvalidInput(
            f"{text!r} is not a frame size. Give two even numbers from 64 to 4096, as in 1280x720."
        )
    return int(size[1]), int(size[2])


def _encoding_of(file: Path) -> str:
    # Windows PowerShell's `>` writes UTF-16, and Notepad may put a mark before UTF-8.
    is_utf16 = file.is_file() and file.read_bytes()[:2] in (b"\xff\xfe", b"\xfe\xff")
    return "utf-16" if is_utf16 else "utf-8-sig"
