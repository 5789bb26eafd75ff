"""ACE-Step 1.5, through its own HTTP server."""

from pathlib import Path
from typing import Any

from inkreel.checks import Check, Outcome
from inkreel.errors import InkreelError, ProviderError, RenderError
from inkreel.files import temporary_folder
from inkreel.processes import Program
from inkreel.providers.context import ProviderContext
from inkreel.providers.music.ace_step.client import AceStepClient, ServerStatus
from inkreel.providers.music.ace_step.launcher import start_command, start_server, wait_until_ready
from inkreel.providers.protocols import Audio, MusicBrief
from inkreel.scenes.music_brief import check_music_brief
from inkreel.video.timeline import SAMPLE_RATE

_SLACK_SECONDS = 2


class AceStepComposer:
    name = "ace-step"

    def __init__(self, *, context: ProviderContext) -> None:
        self._context = context
        self._client = AceStepClient(context)
        self._server: Program | None = None

    def compose(self, brief: MusicBrief) -> Audio:
        brief = check_music_brief(brief)
        must_load = self._start_if_needed() is not ServerStatus.READY
        try:
            music = _decode(self._client.generate(_job_for(brief), must_load=must_load))
        except ProviderError as error:
            if self._server is None:
                raise
            raise self._with_log(error, self._server) from None
        if music.seconds < brief.seconds - _SLACK_SECONDS:
            self._context.warn(
                f"ACE-Step made {music.seconds:.0f} seconds of music, not {brief.seconds}, so the "
                "loop repeats sooner. Its server shortens what the card has no memory for."
            )
        return music

    def release(self) -> None:
        """End the server, if it was started here."""
        if self._server:
            self._server.end()
            self._server = None

    def credit(self) -> str:
        return "ACE-Step 1.5"

    def restriction(self) -> str:
        return ""

    def checks(self) -> list[Check]:
        try:
            return [Check("ACE-Step", *self._readiness())]
        except InkreelError as error:
            return [Check("ACE-Step", Outcome.FAILED, str(error))]

    def _readiness(self) -> tuple[Outcome, str]:
        settings = self._context.settings
        match self._client.status():
            case ServerStatus.READY:
                self._client.check_key()
                return Outcome.PASSED, (
                    f"Its server answers at {settings.ace_step_url}. Inkreel did not start it, "
                    "so it stays on the card while pictures are painted."
                )
            case ServerStatus.UNLOADED:
                self._client.check_key()
                return Outcome.UNCHECKED, (
                    f"Its server answers at {settings.ace_step_url}, but downloads and loads its "
                    "models only at the first job. `inkreel doctor --live` gives it one."
                )
            case ServerStatus.BUSY:
                return Outcome.UNCHECKED, (
                    f"The server at {settings.ace_step_url} is too busy to answer, as while it "
                    "loads its models. Check again later."
                )
        if not settings.ace_step_command:
            return Outcome.FAILED, self._client.absence_message()
        return Outcome.PASSED, f"{start_command(settings)[0]} will start its server for each job."

    def _start_if_needed(self) -> ServerStatus:
        if self._server and self._server.exit_code() is None:
            return ServerStatus.READY
        self.release()
        if (status := self._client.status()) is not ServerStatus.ABSENT:
            return status
        if not self._context.settings.ace_step_command:
            raise ProviderError(self._client.absence_message())
        self._server = server = start_server(self._context.settings)
        try:
            return wait_until_ready(server, self._client, self._context)
        except ProviderError as error:
            raise self._with_log(error, server) from None
        except BaseException:
            self.release()
            raise

    def _with_log(self, error: ProviderError, server: Program) -> ProviderError:
        """Add the server's log to the error, and end the server: nothing else cancels its job."""
        code = server.exit_code()
        self.release()
        ending = "" if code is None else f" Its server ended with exit code {code}."
        message = f"{error}{ending} The last lines of its log:\n{server.log_tail()}"
        return self._context.error(message)


def _job_for(brief: MusicBrief) -> dict[str, Any]:
    return {
        "prompt": brief.prompt,
        "lyrics": "[Instrumental]",
        "bpm": brief.bpm,
        "key_scale": brief.key,
        "audio_duration": brief.seconds,
        "use_random_seed": False,
        "seed": brief.seed % 2**32,
        "audio_format": "wav",
        "batch_size": 1,
        # Without thinking, the two sampling values never reach the music.
        "thinking": True,
        "lm_temperature": max(brief.temperature, 0.01),
        # The server reads 1 as 0.9.
        "lm_top_p": min(brief.top_p, 0.999),
        "use_cot_caption": False,
        "use_cot_language": False,
    }


def _decode(sound: bytes) -> Audio:
    import numpy as np

    from inkreel.audio.mix import read_stereo

    with temporary_folder() as folder:
        file = Path(folder, "take")
        file.write_bytes(sound)
        try:
            blocks = list(read_stereo("-format_whitelist", "wav,flac,mp3", "-i", file))
        except RenderError:
            raise ProviderError(
                f"ACE-Step sent {len(sound):,} bytes that are not audio. See its server's log."
            ) from None
    samples = np.concatenate(blocks) if blocks else np.empty((0, 2), np.float32)
    peak = np.abs(samples).max(initial=0)
    if not np.isfinite(peak) or peak <= 1e-3:
        raise ProviderError(
            "ACE-Step sent silence or broken samples. Ask for another take; if it recurs, "
            "update ACE-Step."
        )
    # Float WAV can pass full scale.
    return Audio(samples / max(peak, 1), SAMPLE_RATE)
