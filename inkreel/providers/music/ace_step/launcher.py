"""Starting ACE-Step's server from the author's command."""

import io
import os
import shlex
import shutil
from pathlib import Path
from urllib.parse import urlsplit

from dotenv import dotenv_values

from inkreel.errors import InvalidInput, ProviderError
from inkreel.files import read_text
from inkreel.processes import Program
from inkreel.providers.context import ProviderContext
from inkreel.providers.gpu import device
from inkreel.providers.music.ace_step.client import AceStepClient, ServerStatus
from inkreel.settings import Settings

_SHELL_WORDS = {"&&", "&", "||", "|", ";", ">", ">>", "<", "2>&1"}
_POLL_SECONDS = 0.5
_OFFLOAD = "ACESTEP_OFFLOAD_DIT_TO_CPU"
_MAX_GIGABYTES_TO_OFFLOAD = 12.5
"""ACE-Step's own web page offloads on cards of up to 12 GB; its API server never does unasked."""


def start_server(settings: Settings) -> Program:
    variables = {
        # Every job needs its language model, which it leaves out on some cards.
        "ACESTEP_INIT_LLM": "true",
        # Load now, and not within the first job's time, so that a failure to load ends the start.
        "ACESTEP_NO_INIT": "false",
    }
    if _should_offload(settings):
        variables[_OFFLOAD] = "true"
    # So that it listens where it is looked for, and asks for our key.
    if port := urlsplit(settings.ace_step_url).port:
        variables["ACESTEP_API_PORT"] = str(port)
    if settings.ace_step_key:
        variables["ACESTEP_API_KEY"] = settings.ace_step_key.get_secret_value()
    return Program(start_command(settings), folder=_folder(settings), variables=variables)


def wait_until_ready(
    server: Program, client: AceStepClient, context: ProviderContext
) -> ServerStatus:
    """Wait for as long as its log goes on: the first start downloads gigabytes of models."""
    settings = context.settings
    while (status := client.status()) in (ServerStatus.ABSENT, ServerStatus.BUSY):
        if server.exit_code() is not None:
            raise ProviderError(
                "ACE-Step did not start. INKREEL_ACE_STEP_COMMAND must run its API server in the "
                "foreground: try it in a terminal, in INKREEL_ACE_STEP_FOLDER."
            )
        if server.silent_seconds > settings.ace_step_seconds:
            raise ProviderError(
                f"ACE-Step was started, but nothing answered at {settings.ace_step_url}, and its "
                f"log was silent for {settings.ace_step_seconds:g} seconds. See that it listens "
                "there (INKREEL_ACE_STEP_URL), or allow it longer (INKREEL_ACE_STEP_SECONDS)."
            )
        context.pause(_POLL_SECONDS)
    return status


def start_command(settings: Settings) -> list[str]:
    """Return the command's words, with the program as a full path."""
    program, *arguments = split_command(settings.ace_step_command or "", windows=os.name == "nt")
    folder, path = _folder(settings), Path(program).expanduser()
    # Windows would look for it in our folder, not the server's, and try no suffix but .exe.
    # There, `which` takes a Path only from Python 3.12.
    executable = shutil.which(path.name, path=folder / path.parent) or shutil.which(str(path))
    if not executable:
        raise InvalidInput(
            f"INKREEL_ACE_STEP_COMMAND begins with {program!r}, which is not a program in {folder} "
            "or on the PATH. Give its full path, in double quotes if it has spaces."
        )
    return [str(Path(executable).absolute()), *arguments]


def split_command(command: str, *, windows: bool) -> list[str]:
    reader = shlex.shlex(command, posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    if windows:
        # There, backslashes and apostrophes are parts of paths.
        reader.escape, reader.quotes = "", '"'
    try:
        words = list(reader)
    except ValueError:
        raise InvalidInput("INKREEL_ACE_STEP_COMMAND has a quote that is not closed.") from None
    if not words or not words[0] or _SHELL_WORDS.intersection(words):
        raise InvalidInput(
            "INKREEL_ACE_STEP_COMMAND runs without a shell, so it must be one program and its "
            "arguments, such as `uv run acestep-api`. Give its folder in INKREEL_ACE_STEP_FOLDER."
        )
    return words


def _should_offload(settings: Settings) -> bool:
    """Say whether the card is small, and neither the environment nor its `.env` has chosen."""
    file = _folder(settings) / ".env"
    own = dotenv_values(stream=io.StringIO(read_text(file))) if file.is_file() else {}
    if _OFFLOAD in os.environ or _OFFLOAD in own:
        return False
    gpu = device.nvidia_gpu()
    return gpu is not None and gpu.gigabytes <= _MAX_GIGABYTES_TO_OFFLOAD


def _folder(settings: Settings) -> Path:
    folder = (settings.ace_step_folder or Path()).expanduser().absolute()
    if not folder.is_dir():
        raise InvalidInput(f"INKREEL_ACE_STEP_FOLDER is {folder}, but there is no such folder.")
    return folder
