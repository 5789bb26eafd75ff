"""Language models behind a compatible server."""

import json
import re
from typing import Any

from inkreel.errors import ProviderError
from inkreel.prose.tokens import estimate_tokens, most_tokens
from inkreel.providers.compatible.service import BadRequest, Compatible
from inkreel.providers.hookup import Hookup
from inkreel.providers.retrying import Passing, with_retries
from inkreel.providers.roles import Prompt, Reply, Usage

_THINKING_TOKENS = 8192
# Some templates open the block themselves, and a reply that is cut off never closes it.
_THINKING = re.compile(r"\A.*</think(?:ing)?>|\A\s*<think(?:ing)?>.*", re.DOTALL)
# Servers differ, and say so only by refusing. Each name, with the words that give it away.
_OPTIONAL = {
    "max_tokens": r"max_completion_tokens",
    "temperature": r"temperature",
    "response_format": r"response_format|json_schema|schema",
}


class CompatibleModel(Compatible):
    def __init__(self, model: str, *, hookup: Hookup) -> None:
        super().__init__(model, hookup=hookup)
        self._refused: set[str] = set()
        self._thinking_tokens = 0

    def reply(self, prompt: Prompt) -> Reply:
        while True:
            try:
                return with_retries(lambda: self._request(prompt), self._hookup)
            except BadRequest as error:
                named = {name for name, sign in _OPTIONAL.items() if re.search(sign, str(error))}
                if named <= self._refused:
                    raise
                self._refused |= named

    def _request(self, prompt: Prompt) -> Reply:
        instructions, room = prompt.instructions, prompt.most_tokens + self._thinking_tokens
        limit = "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"
        options: dict[str, Any] = {limit: room, "temperature": prompt.temperature}
        if prompt.schema:
            shape = {"name": "answer", "strict": True, "schema": prompt.schema}
            options["response_format"] = {"type": "json_schema", "json_schema": shape}
            # Some servers only enforce the schema and never show it, and some ignore it.
            schema = json.dumps(prompt.schema, ensure_ascii=False, separators=(",", ":"))
            instructions += f"\n\nAnswer with JSON of this schema, and nothing else:\n{schema}"
        sent = instructions + prompt.text
        with self._call(Usage(most_tokens(sent), room)) as call:
            completion = self._client.chat.completions.create(
                model=self._model,
                messages=[
                    {"role": "system", "content": instructions},
                    {"role": "user", "content": prompt.text},
                ],
                **{name: value for name, value in options.items() if name not in self._refused},
            )
            choice, usage = completion.choices[0], completion.usage
            written = choice.message.content or ""
            call.used = (
                Usage(usage.prompt_tokens or 0, usage.completion_tokens or 0)
                if usage
                else Usage(estimate_tokens(sent), estimate_tokens(written))
            )
        if 0 < call.used.input_tokens < estimate_tokens(sent) / 2 - 500:
            self._hookup.warn(
                f"{self._model} seems to have read only part of a request. Give the server a "
                "larger context; for Ollama, set OLLAMA_CONTEXT_LENGTH."
            )
        if choice.finish_reason == "content_filter" or choice.message.refusal:
            raise ProviderError(f"{self._model} blocked the request, or refused it.")
        text, is_cut_off = _THINKING.sub("", written).strip(), choice.finish_reason == "length"
        if is_cut_off and not self._thinking_tokens and _has_thought(completion):
            self._thinking_tokens = _THINKING_TOKENS
            raise Passing(f"{self._model}'s reply was cut off by its thinking.", wait=0)
        if text:
            return Reply(text, is_cut_off)
        if is_cut_off:
            raise ProviderError(f"{self._model}'s reply was cut off before it began.")
        raise Passing(f"{self._model}'s reply was empty.")


def _has_thought(completion: Any) -> bool:
    message = completion.choices[0].message
    details = getattr(completion.usage, "completion_tokens_details", None)
    return bool(
        _THINKING.match(message.content or "")
        or any(getattr(message, name, None) for name in ("reasoning", "reasoning_content"))
        or getattr(details, "reasoning_tokens", 0)
    )
