"""The requests of one ACE-Step job: submit it once, poll by its id, and fetch its file."""

import json
import re
import ssl
import time
from enum import Enum, auto
from functools import cache, partial
from typing import Any

import httpx

from inkreel.errors import ProviderError
from inkreel.providers.clients.network import is_loopback
from inkreel.providers.clients.retries import TransientError, with_retries
from inkreel.providers.context import ProviderContext

_CONNECT_SECONDS = 5
_BRIEF_SECONDS = 10
_POLL_SECONDS = 2
_FULL_QUEUE_SECONDS = 30
_POLLS_UNTIL_LOST = 3
_DONE, _FAILED = 1, 2
_MEMORY_REMEDY = (
    "Close what else uses the GPU, or ask for a shorter loop. A server that you start yourself "
    "needs ACESTEP_OFFLOAD_DIT_TO_CPU=true in its .env on a card of 12 GB or less."
)
_REMEDIES = {
    "Insufficient free VRAM": _MEMORY_REMEDY,
    "out of memory": _MEMORY_REMEDY,
    "LM init failed": (
        "Inkreel needs its language model. Set ACESTEP_INIT_LLM=true in ACE-Step's own .env, "
        "with ACESTEP_LM_MODEL_PATH=acestep-5Hz-lm-0.6B if the card is short of memory."
    ),
    "no kernel image": "Its torch is too old for the card. Give it one built for a newer CUDA.",
}


class ServerStatus(Enum):
    ABSENT = auto()
    BUSY = auto()
    """It takes connections and answers none, as all the while that it loads its models."""
    UNLOADED = auto()
    """It answers, and will download and load its models at the first job."""
    READY = auto()


class _Unreachable(TransientError):
    """The request never left, so the server did nothing."""


class _QueueFull(TransientError):
    pass


class _NoAnswer(TransientError):
    pass


class AceStepClient:
    def __init__(self, context: ProviderContext) -> None:
        self._context = context
        self._settings = context.settings
        self._url = context.settings.ace_step_url

    def status(self) -> ServerStatus:
        """Ask for the server's status. Raise if something other than ACE-Step answers."""
        try:
            health = self._request_data("GET", "/health")
        except _NoAnswer:
            return ServerStatus.BUSY
        except TransientError:
            return ServerStatus.ABSENT
        if not isinstance(health, dict):
            raise self._not_ace_step()
        is_loaded = health.get("models_initialized", True)
        return ServerStatus.READY if is_loaded else ServerStatus.UNLOADED

    def absence_message(self) -> str:
        return (
            f"No ACE-Step server answers at {self._url}. Start it with `uv run acestep-api` in "
            "its folder, or set INKREEL_ACE_STEP_COMMAND and INKREEL_ACE_STEP_FOLDER for Inkreel "
            "to do so. INKREEL_ACE_STEP_URL gives its address."
        )

    def check_key(self) -> None:
        """Make a request that needs the key, which `/health` does not."""
        with_retries(partial(self._request_data, "GET", "/v1/stats"), self._context)

    def generate(self, job: dict[str, Any], *, must_load: bool) -> bytes:
        """Return the job's audio file. A server that must load its models gets twice the time."""
        seconds = self._settings.ace_step_seconds
        # Loading blocks the whole server, and may hold back even the job's id.
        submit_seconds = seconds if must_load else min(self._settings.request_seconds, seconds)
        max_seconds, started = 2 * seconds if must_load else seconds, time.monotonic()
        task = with_retries(partial(self._submit, job, submit_seconds), self._context)
        path = self._audio_path(self._wait_for_result(task, started, max_seconds))
        return with_retries(partial(self._download, path), self._context)

    def _submit(self, job: dict[str, Any], seconds: float) -> str:
        try:
            submission = self._request_data("POST", "/release_task", job, seconds)
        except (_Unreachable, _QueueFull):
            raise
        except TransientError as error:
            raise ProviderError(
                f"{error} The job may have been queued, so it was not sent twice. "
                "See its server's log, and try again."
            ) from None
        if not (isinstance(submission, dict) and submission.get("task_id")):
            raise self._not_ace_step()
        return str(submission["task_id"])

    def _wait_for_result(self, task: str, started: float, max_seconds: float) -> dict[str, Any]:
        unknown_polls, progress = 0, ""
        while True:
            if report := with_retries(partial(self._poll, task), self._context):
                result = _first_result(report)
                progress = _last_line(report.get("progress_text")) or progress
                if report.get("status") == _DONE:
                    return result
                if report.get("status") == _FAILED:
                    raise self._failure(result, progress)
                # A queued job has a result too. An unknown one has none, and never fails.
                unknown_polls = 0 if result else unknown_polls + 1
            if unknown_polls == _POLLS_UNTIL_LOST:
                raise ProviderError(
                    "ACE-Step no longer knows the job, as happens when its server restarts. "
                    "Try again."
                )
            if (remaining := started + max_seconds - time.monotonic()) <= 0:
                raise self._context.error(
                    f"ACE-Step had not finished after {max_seconds:g} seconds"
                    f"{_progress_note(progress)}. Its first job downloads its "
                    "models, and may need a larger INKREEL_ACE_STEP_SECONDS. Only stopping its "
                    "server cancels the job."
                )
            self._context.pause(min(_POLL_SECONDS, remaining))

    def _poll(self, task: str) -> dict[str, Any] | None:
        """Return the job's report, or None if the server is too busy to answer."""
        try:
            reports = self._request_data("POST", "/query_result", {"task_id_list": [task]})
        except _NoAnswer:
            return None
        if not (isinstance(reports, list) and all(isinstance(r, dict) for r in reports)):
            raise self._not_ace_step()
        return next((r for r in reports if r.get("task_id") == task), {"task_id": task})

    def _failure(self, result: dict[str, Any], progress: str) -> ProviderError:
        details = f"{result.get('error')} {progress}"
        if reason := _last_line(result.get("error")):
            reason = f": {reason.rstrip('.')}"
        elif result.get("status") == 0:
            reason = ": its server gave the job up after an hour"
        else:
            reason = f", and gave no reason{_progress_note(progress)}"
        remedies = (remedy for pattern, remedy in _REMEDIES.items() if pattern in details)
        return self._context.error(f"ACE-Step failed{reason}. {next(remedies, 'See its log.')}")

    def _audio_path(self, result: dict[str, Any]) -> str:
        if not (file := result.get("file")):
            raise ProviderError(
                "ACE-Step finished without saving any audio. See its server's log, and that its "
                "disk has room."
            )
        # It is encoded already. Appended to the address, a path cannot lead the key elsewhere.
        path = str(file).removeprefix(self._url)
        if not re.fullmatch(r"/(?!/)[!-~]*", path):
            raise self._context.error(
                f"ACE-Step put its audio at {file}, which is not on its server, so it was not "
                "fetched. Point INKREEL_ACE_STEP_URL at the server itself."
            )
        return path

    def _download(self, path: str) -> bytes:
        response = self._send("GET", path, None, self._settings.request_seconds)
        if response.status_code in (403, 404):
            raise self._context.error(
                f"ACE-Step made the music, but will not hand over its file ({_detail(response)}). "
                "See that nothing moves or empties its output folder, and try again."
            )
        return self._check_status(response).content

    def _request_data(self, method: str, path: str, body: object = None, seconds: float = 0) -> Any:
        seconds = seconds or min(self._settings.request_seconds, _BRIEF_SECONDS)
        response = self._check_status(self._send(method, path, body, seconds))
        try:
            envelope = response.json()
            data, error = envelope["data"], envelope.get("error")
        except (ValueError, TypeError, KeyError):
            raise self._not_ace_step() from None
        if error:
            raise self._context.error(f"ACE-Step refused the request: {_last_line(error)}")
        return data

    def _send(self, method: str, path: str, body: object, seconds: float) -> httpx.Response:
        key = self._settings.ace_step_key
        try:
            return httpx.request(
                method,
                self._url + path,
                json=body,
                headers={"Authorization": f"Bearer {key.get_secret_value()}"} if key else {},
                timeout=httpx.Timeout(seconds, connect=_CONNECT_SECONDS),
                verify=_certificates(),
                trust_env=not is_loopback(httpx.URL(self._url).host),
            )
        except httpx.InvalidURL as error:
            raise self._context.error(f"INKREEL_ACE_STEP_URL cannot be used: {error}.") from None
        except (httpx.ConnectError, httpx.ConnectTimeout):
            raise _Unreachable(f"ACE-Step's server at {self._url} has stopped answering.") from None
        except httpx.TimeoutException:
            raise _NoAnswer(f"ACE-Step did not answer within {seconds:g} seconds.") from None
        except httpx.RequestError:
            raise TransientError(f"The connection to ACE-Step at {self._url} broke.") from None

    def _check_status(self, response: httpx.Response) -> httpx.Response:
        status = response.status_code
        if response.is_success:
            return response
        if status == 401:
            raise ProviderError(
                "ACE-Step refused the key. Set ACESTEP_API_KEY in the workspace's .env to the one "
                "that its server was started with."
            )
        if status == 429:
            raise _QueueFull("ACE-Step's queue is full of other jobs.", _FULL_QUEUE_SECONDS)
        if status >= 500:
            raise TransientError(f"ACE-Step's server failed ({_detail(response)}).")
        if response.is_redirect or status in (404, 405):
            raise self._not_ace_step()
        raise self._context.error(f"ACE-Step refused the request ({_detail(response)}).")

    def _not_ace_step(self) -> ProviderError:
        return ProviderError(
            f"What answers at {self._url} is not ACE-Step 1.5's API. Set INKREEL_ACE_STEP_URL to "
            "the address of `acestep-api`, usually http://127.0.0.1:8001, not of its web page."
        )


@cache
def _certificates() -> ssl.SSLContext:
    """Load the certificates once. httpx would read them anew for every poll."""
    return httpx.create_ssl_context()


def _progress_note(progress: str) -> str:
    return f" (its last word: {progress})" if progress else ""


def _first_result(report: dict[str, Any]) -> dict[str, Any]:
    """Return the first item of the report's `result`, a list written as JSON inside the JSON."""
    try:
        return dict(json.loads(report["result"])[0])
    except (ValueError, TypeError, LookupError):
        return {}


def _detail(response: httpx.Response) -> str:
    try:
        return f"HTTP {response.status_code}: {_last_line(response.json()['detail'])}"
    except (ValueError, TypeError, KeyError):
        return f"HTTP {response.status_code}"


def _last_line(text: object) -> str:
    """Return the line of a traceback that names the error. Lines of advice may follow it."""
    lines = str(text or "").strip().splitlines() or [""]
    causes = [line for line in lines if re.match(r"[\w.]+(Error|Exception): ", line)]
    return (causes or lines)[-1].strip()[:400]
