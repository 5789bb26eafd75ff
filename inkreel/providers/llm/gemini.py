"""Gemini's language models."""

import re
from functools import partial
from typing import Any

from inkreel.errors import ProviderError
from inkreel.providers.clients.gemini import GeminiClient
from inkreel.providers.clients.retries import TransientError, with_retries
from inkreel.providers.llm.schemas import without_bounds
from inkreel.providers.protocols import Prompt, Reply, Usage
from inkreel.text.tokens import max_tokens

_THINKING_TOKENS = {"low": 4096, "medium": 8192, "high": 16_384}
_MAX_OUTPUT_TOKENS = 65_536
_CUT_OFF = ("MAX_TOKENS", "CONTINUATION")


class GeminiModel(GeminiClient):
    def reply(self, prompt: Prompt) -> Reply:
        return with_retries(lambda: self._request(prompt), self._context)

    def probe(self) -> None:
        """Ask for one token, which shows whether the key has any quota for the model."""
        request = partial(self._generate, "Hi", Usage(max_tokens("Hi"), 1), max_output_tokens=1)
        with_retries(request, self._context, retries=0)

    def _request(self, prompt: Prompt) -> Reply:
        token_limit = min(prompt.max_tokens + _THINKING_TOKENS[prompt.effort], _MAX_OUTPUT_TOKENS)
        # No temperature: the present models ignore it. No safety settings: without them the
        # adjustable filters are off, and any threshold would block a novel's murders.
        config: dict[str, Any] = {"max_output_tokens": token_limit}
        if not re.match(r"gemini-[12]\b|gemma", self._model):
            config["thinking_config"] = {"thinking_level": prompt.effort}
        if prompt.schema:
            config["response_mime_type"] = "application/json"
            # Gemini refuses bounds that make "too many states". The answer is checked anyway.
            config["response_json_schema"] = without_bounds(prompt.schema)
        max_usage = Usage(
            max_tokens(f"{prompt.instructions}{prompt.text}{prompt.schema}"), token_limit
        )
        parts, finish_reason = self._generate(
            prompt.text, max_usage, system_instruction=prompt.instructions, **config
        )
        if text := "".join(part.text or "" for part in parts).strip():
            # Whatever else ended it, such as OTHER, the text is not known to be whole.
            return Reply(text, is_cut_off=finish_reason not in ("STOP", ""))
        if finish_reason in _CUT_OFF:
            raise ProviderError(
                f"{self._model}'s reply was cut off before it began: it spent all its "
                f"{token_limit:,} tokens on thinking. Try again, or choose another model."
            )
        raise TransientError(
            f"{self._model}'s reply was empty ({finish_reason or 'no reason given'})."
        )
