"""Asking a language model for a typed answer, checking its meaning, and complaining if need be."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, dataclass, replace
from functools import reduce
from operator import getitem
from typing import Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

from inkreel.assets import AssetKind, AssetStore, key_of
from inkreel.errors import ProviderError
from inkreel.files import delete, read_text, write_text
from inkreel.providers.llm.schemas import schema_of
from inkreel.providers.protocols import LanguageModel, Prompt, Reply
from inkreel.text.tokens import max_tokens

Shape = TypeVar("Shape", bound=BaseModel)

ATTEMPTS = 3
_SMALL_CONTEXT = 4096


class InvalidAnswer(Exception):
    """Tells the model what is wrong with its answer. The author may read it too."""


class SecretInAnswer(InvalidAnswer):
    """The answer holds a secret, so no copy of it may be kept."""


def said(description: str, max_characters: int = 400) -> Any:
    """A field of text. The length only reins in a model that rambles; a longer answer is taken."""
    return Field(description=description, json_schema_extra={"maxLength": max_characters})


def listed(description: str, least: int, most: int) -> Any:
    """A field that holds a list. Here too, the bounds guide the model and refuse nothing."""
    return Field(description=description, json_schema_extra={"minItems": least, "maxItems": most})


def ask(
    model: LanguageModel,
    prompt: Prompt,
    shape: type[Shape],
    check: Callable[[Shape], object] = lambda answer: None,
) -> Shape:
    """`check` raises `InvalidAnswer` for an answer that is well formed but wrong."""
    first = prompt = replace(prompt, schema=schema_of(shape))
    refused = []
    for attempt in range(1, ATTEMPTS + 1):
        reply = model.reply(prompt)
        try:
            check(answer := _answer_in(reply, shape))
        except InvalidAnswer as complaint:
            fault = str(complaint)
            forget_replies(model, [prompt] if isinstance(complaint, SecretInAnswer) else [])
        else:
            return answer
        refused.append(prompt)
        refusal = f"Your answer {attempt} was refused. {fault} Answer again, in full."
        prompt = replace(
            first,
            text=f"{first.text}\n\n{refusal}",
            max_tokens=round(prompt.max_tokens * (1.5 if reply.is_cut_off else 1)),
        )
    forget_replies(model, refused)
    raise ProviderError(
        f"{model.name} gave no usable answer in {ATTEMPTS} attempts. The last: {fault} "
        "Try again, or choose a stronger model."
    )


def forget_replies(model: LanguageModel, prompts: Iterable[Prompt]) -> None:
    """Drop replies that led nowhere, or a later try would only be given the same ones."""
    if isinstance(model, CachedLanguageModel):
        for prompt in prompts:
            model.forget(prompt)


@dataclass(frozen=True)
class CachedLanguageModel:
    """A model whose replies are kept, so that a step that is run again pays nothing again."""

    model: LanguageModel
    store: AssetStore
    take: object = None
    """Changes when a new answer to the same question is wanted."""
    is_local: bool = False
    """True for a model on the author's own server, whose context may be small."""

    @property
    def name(self) -> str:
        return self.model.name

    def offered_models(self) -> list[str]:
        return self.model.offered_models()

    def reply(self, prompt: Prompt) -> Reply:
        path = self.store.path(AssetKind.REPLY, key := self._key(prompt))
        self.store.refuse_to_pay_again(AssetKind.REPLY, key, f"A kept answer of {self.name}")
        if path.is_file():
            return Reply(*json.loads(read_text(path)))
        reply = self.model.reply(prompt)
        # An automatic choice may have moved to another model, whose name is in the key.
        write_text(self.store.path(AssetKind.REPLY, self._key(prompt)), json.dumps(astuple(reply)))
        return reply

    def forget(self, prompt: Prompt) -> None:
        delete(self.store.path(AssetKind.REPLY, self._key(prompt)))

    def _key(self, prompt: Prompt) -> str:
        parts = [self.name, astuple(prompt), self.take]
        sent = f"{prompt.instructions}{prompt.text}{prompt.schema}"
        if self.is_local and max_tokens(sent) + prompt.max_tokens > _SMALL_CONTEXT:
            # A reply stored without this mark may be to a prompt that the server had cut.
            parts.append("whole prompt")
        return key_of(*parts)


def _answer_in(reply: Reply, shape: type[Shape]) -> Shape:
    if reply.is_cut_off:
        raise InvalidAnswer("It was cut off before its end. Keep every field short.")
    faults = []
    # The last, since a model that thinks aloud drafts its answer before giving it.
    for candidate in reversed(list(_objects_in(reply.text))):
        try:
            return _validated(candidate, shape)
        except ValidationError as error:
            faults.append((len(json.dumps(candidate)), error.errors()[:3]))
    if not faults:
        raise InvalidAnswer("It holds no valid JSON object.")
    # Without the values, which may be secret.
    named = (
        f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"
        for fault in max(faults, key=lambda found: found[0])[1]
    )
    raise InvalidAnswer(f"Its JSON does not fit the schema ({'; '.join(named)}).")


def _validated(candidate: Any, shape: type[Shape]) -> Shape:
    """A choice such as "Slow zoom in" is not worth paying for another answer."""
    try:
        return shape.model_validate(candidate)
    except ValidationError as error:
        for fault in error.errors():
            if fault["type"] in ("enum", "literal_error") and isinstance(fault["input"], str):
                *path, field = fault["loc"]
                reduce(getitem, path, candidate)[field] = "_".join(fault["input"].lower().split())
    return shape.model_validate(candidate)


def _objects_in(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(strict=False), 0
    while opening := re.compile(r'\{\s*"').search(text, position):
        try:
            found, position = decoder.raw_decode(text, opening.start())
            yield found
        except json.JSONDecodeError as error:
            position = max(error.pos, opening.end())
