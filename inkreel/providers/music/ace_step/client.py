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


class _Unreached(TransientError):
    """The request never left, so the server did nothing."""


class _QueueFull(TransientError):
    pass


class _Unanswered(TransientError):
    pass


class AceStepClient:
    def __init__(self, context: ProviderContext) -> None:
        self._context = context
        self._settings = context.settings
        self._url = context.settings.ace_step_url

    def presence(self) -> ServerStatus:
        """Raise if something other than ACE-Step answers."""
        try:
            health = self._data("GET", "/health")
        except _Unanswered:
            return ServerStatus.BUSY
        except TransientError:
            return ServerStatus.ABSENT
        if not isinstance(health, dict):
            raise self._stranger()
        return (
            ServerStatus.READY if health.get("models_initialized", True) else ServerStatus.UNLOADED
        )

    def absence(self) -> str:
        return (
            f"No ACE-Step server answers at {self._url}. Start it with `uv run acestep-api` in "
            "its folder, or set INKREEL_ACE_STEP_COMMAND and INKREEL_ACE_STEP_FOLDER for Inkreel "
            "to do so. INKREEL_ACE_STEP_URL gives its address."
        )

    def try_key(self) -> None:
        """`/health` asks for none."""
        with_retries(partial(self._data, "GET", "/v1/stats"), self._context)

    def generate(self, job: dict[str, Any], *, must_load: bool) -> bytes:
        """A server that has yet to load its models gets as long again for that."""
        seconds = self._settings.ace_step_seconds
        # Loading blocks the whole server, and may hold back even the job's receipt.
        receipt_seconds = seconds if must_load else min(self._settings.request_seconds, seconds)
        allowed, started = 2 * seconds if must_load else seconds, time.monotonic()
        task = with_retries(partial(self._submit, job, receipt_seconds), self._context)
        path = self._path_in(self._outcome(task, started, allowed))
        return with_retries(partial(self._download, path), self._context)

    def _submit(self, job: dict[str, Any], seconds: float) -> str:
        try:
            receipt = self._data("POST", "/release_task", job, seconds)
        except (_Unreached, _QueueFull):
            raise
        except TransientError as fault:
            raise ProviderError(
                f"{fault} The job may have been queued, so it was not sent twice. "
                "See its server's log, and try again."
            ) from None
        if not (isinstance(receipt, dict) and receipt.get("task_id")):
            raise self._stranger()
        return str(receipt["task_id"])

    def _outcome(self, task: str, started: float, allowed: float) -> dict[str, Any]:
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
            if (left := started + allowed - time.monotonic()) <= 0:
                raise self._error(
                    f"ACE-Step had not finished after {allowed:g} seconds"
                    f"{progress and f' (its last word: {progress})'}. Its first job downloads its "
                    "models, and may need a larger INKREEL_ACE_STEP_SECONDS. Only stopping its "
                    "server cancels the job."
                )
            self._context.pause(min(_POLL_SECONDS, left))

    def _poll(self, task: str) -> dict[str, Any] | None:
        """None while the server is too busy to answer, which only the deadline limits."""
        try:
            reports = self._data("POST", "/query_result", {"task_id_list": [task]})
        except _Unanswered:
            return None
        if not (isinstance(reports, list) and all(isinstance(r, dict) for r in reports)):
            raise self._stranger()
        return next((r for r in reports if r.get("task_id") == task), {"task_id": task})

    def _failure(self, result: dict[str, Any], progress: str) -> ProviderError:
        said = f"{result.get('error')} {progress}"
        if reason := _last_line(result.get("error")):
            reason = f": {reason.rstrip('.')}"
        elif result.get("status") == 0:
            reason = ": its server gave the job up after an hour"
        else:
            reason = f", and gave no reason{progress and f' (its last word: {progress})'}"
        remedies = (remedy for sign, remedy in _REMEDIES.items() if sign in said)
        return self._error(f"ACE-Step failed{reason}. {next(remedies, 'See its log.')}")

    def _path_in(self, result: dict[str, Any]) -> str:
        if not (file := result.get("file")):
            raise ProviderError(
                "ACE-Step finished without saving any audio. See its server's log, and that its "
                "disk has room."
            )
        # It is encoded already. Appended to the address, a path cannot lead the key elsewhere.
        path = str(file).removeprefix(self._url)
        if not re.fullmatch(r"/(?!/)[!-~]*", path):
            raise self._error(
                f"ACE-Step put its audio at {file}, which is not on its server, so it was not "
                "fetched. Point INKREEL_ACE_STEP_URL at the server itself."
            )
        return path

    def _download(self, path: str) -> bytes:
        response = self._send("GET", path, None, self._settings.request_seconds)
        if response.status_code in (403, 404):
            raise self._error(
                f"ACE-Step made the music, but will not hand over its file ({_detail(response)}). "
                "See that nothing moves or empties its output folder, and try again."
            )
        return self._accepted(response).content

    def _data(self, method: str, path: str, body: object = None, seconds: float = 0) -> Any:
        seconds = seconds or min(self._settings.request_seconds, _BRIEF_SECONDS)
        response = self._accepted(self._send(method, path, body, seconds))
        try:
            envelope = response.json()
            data, error = envelope["data"], envelope.get("error")
        except (ValueError, TypeError, KeyError):
            raise self._stranger() from None
        if error:
            raise self._error(f"ACE-Step refused the request: {_last_line(error)}")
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
            raise self._error(f"INKREEL_ACE_STEP_URL cannot be used: {error}.") from None
        except (httpx.ConnectError, httpx.ConnectTimeout):
            raise _Unreached(f"ACE-Step's server at {self._url} has stopped answering.") from None
        except httpx.TimeoutException:
            raise _Unanswered(f"ACE-Step did not answer within {seconds:g} seconds.") from None
        except httpx.RequestError:
            raise TransientError(f"The connection to ACE-Step at {self._url} broke.") from None

    def _accepted(self, response: httpx.Response) -> httpx.Response:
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
            raise self._stranger()
        raise self._error(f"ACE-Step refused the request ({_detail(response)}).")

    def _stranger(self) -> ProviderError:
        return ProviderError(
            f"What answers at {self._url} is not ACE-Step 1.5's API. Set INKREEL_ACE_STEP_URL to "
            "the address of `acestep-api`, usually http://127.0.0.1:8001, not of its web page."
        )

    def _error(self, message: str) -> ProviderError:
        return ProviderError(self._settings.without_secrets(message))


@cache
def _certificates() -> ssl.SSLContext:
    """httpx would read them anew for every poll."""
    return httpx.create_ssl_context()


def _first_result(report: dict[str, Any]) -> dict[str, Any]:
    """`result` is a list, written as JSON inside the JSON."""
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
    """Its errors are whole tracebacks, whose cause may be followed by lines of advice."""
    lines = str(text or "").strip().splitlines() or [""]
    causes = [line for line in lines if re.match(r"[\w.]+(Error|Exception): ", line)]
    return (causes or lines)[-1].strip()[:400]
