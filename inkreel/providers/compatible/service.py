"""One metered request to a compatible server. Whoever calls wraps it in `with_retries`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from inkreel.errors import ProviderError
from inkreel.providers.hookup import Call, Hookup
from inkreel.providers.network import asked_wait, in_brief, is_nearby
from inkreel.providers.retrying import OVERLOAD_STATUSES, Overloaded, Passing, with_retries
from inkreel.providers.roles import Usage

if TYPE_CHECKING:
    from openai import OpenAI

_LISTING_SECONDS = 20
_TOO_LONG = re.compile(r"context[ _](length|size|window)|too many tokens", re.I)


class BadRequest(ProviderError):
    """The server does not take the request in this form."""


class Compatible:
    def __init__(self, model: str, *, hookup: Hookup) -> None:
        self.name, self._model, self._hookup = f"openai:{model}", model, hookup
        self.address = hookup.settings.openai_url

    def offered_models(self) -> list[str]:
        def request() -> list[str]:
            seconds = min(_LISTING_SECONDS, self._hookup.settings.request_seconds)
            client = self._client
            with self._explained(Call("openai", "", Usage())):
                return [model.id for model in client.models.list(timeout=seconds).data or []]

        return with_retries(request, self._hookup, retries=0)

    @contextmanager
    def _call(self, most: Usage) -> Iterator[Call]:
        assert self._client  # a missing key is no call
        call = Call("openai", self._model, most, is_free=is_nearby(self.address))
        with self._hookup.meter(call), self._explained(call):
            yield call

    @contextmanager
    def _explained(self, call: Call) -> Iterator[None]:
        import httpx2
        import openai

        try:
            yield
        except openai.APIStatusError as error:
            call.used = Usage()
            raise self._refusal(error, call.model) from None
        except openai.APIConnectionError as error:
            cause = error.__cause__
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
                call.used = Usage()
                fault = "cannot be reached. Start it, or check OPENAI_BASE_URL."
            elif isinstance(error, openai.APITimeoutError):
                fault = "did not answer in time. INKREEL_REQUEST_SECONDS sets how long it may take."
            else:
                fault = f"broke the connection: {in_brief(cause)}"
            raise Passing(f"The server at {self.address} {fault}") from None
        except (ValueError, LookupError, AttributeError, TypeError):  # the SDK checks no reply
            raise Passing(
                f"What came from {self.address} is not a reply of OpenAI's API. "
                "The address usually ends in /v1."
            ) from None

    def _refusal(self, error: Any, model: str) -> ProviderError:
        body, code, server = error.body, error.status_code, f"The server at {self.address}"
        said = in_brief(body.get("message") if isinstance(body, dict) else body)
        if code == 402 or error.code == "insufficient_quota":
            return ProviderError(f"The account at {self.address} has no credit left: {said}")
        if code in (401, 403):  # its own words may quote part of the key
            return ProviderError(f"{server} refused the key ({code}). Check OPENAI_API_KEY.")
        if code == 404:
            lack = f"no model {model}, or the address is wrong" if model else "no list of models"
            return ProviderError(f"{server} has {lack}: {said} The address usually ends in /v1.")
        if _TOO_LONG.search(said):
            return ProviderError(
                f"The request is too long for {model}: {said} Give the server a larger context."
            )
        wait = asked_wait(error.response.headers)
        if code in OVERLOAD_STATUSES:
            return Overloaded(f"{server} is overloaded ({code}): {said}", wait)
        if code == 408 or (code >= 500 and code != 501):
            return Passing(f"{server} failed ({code}): {said}", wait)
        return BadRequest(f"{server} refused the request ({code}): {said}")

    @cached_property
    def _client(self) -> OpenAI:
        settings, is_own = self._hookup.settings, is_nearby(self.address)
        if not settings.openai_api_key and "api.openai.com" in self.address:
            raise ProviderError(
                "OpenAI needs a key. Set OPENAI_API_KEY, or OPENAI_BASE_URL for your own server."
            )
        import openai

        return openai.OpenAI(
            api_key=key.get_secret_value() if (key := settings.openai_api_key) else "none",
            base_url=self.address,
            timeout=settings.request_seconds,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(trust_env=not is_own),
        )
