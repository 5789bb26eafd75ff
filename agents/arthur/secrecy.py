"""Keeping a sealed concept out of what the owner reads."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from inkreel.errors import ProviderError
from inkreel.providers.llm.structured_output import SecretInAnswer
from inkreel.providers.protocols import LanguageModel, Prompt, Reply

_QUOTATION_WORDS = 10
_QUOTATION_CHARACTERS = 12


@dataclass(frozen=True)
class RedactingModel:
    """A model whose errors never quote a secret, as a server's error message might."""

    model: LanguageModel
    secrets: Sequence[str]

    @property
    def name(self) -> str:
        return self.model.name

    def offered_models(self) -> list[str]:
        return self.model.offered_models()

    def reply(self, prompt: Prompt) -> Reply:
        try:
            return self.model.reply(prompt)
        except ProviderError as error:
            redacted = _redacted(str(error), " ".join(" ".join(self.secrets).split()))
            if redacted != str(error):  # an untouched message keeps its remedies
                error.args = (redacted,)
            raise


def refuse_quotation(public: str, secrets: Iterable[str], known: str = "") -> None:
    """Refuse text that copies words from a secret, unless they are in `known` too."""
    public, known = _spaced_words(public), _spaced_words(known)
    for line in (line for secret in secrets for line in secret.splitlines() if line[:1] != "#"):
        words = _spaced_words(line).split()
        size = min(_QUOTATION_WORDS, max(len(words), _QUOTATION_WORDS // 2))
        for run in (f" {' '.join(words[n : n + size])} " for n in range(len(words) - size + 1)):
            if run in public and run not in known:
                raise SecretInAnswer("It copies from a secret concept. Use other words.")


def _spaced_words(text: str) -> str:
    return " {} ".format(" ".join(re.findall(r"\w+", text.casefold())))


def _redacted(message: str, secret: str) -> str:
    """Replace with "[sealed]" the words of the message that quote the secret."""
    size = _QUOTATION_CHARACTERS
    hidden = {
        index
        for start in range(len(message) - size + 1)
        if message[start : start + size] in secret
        for index in range(start, start + size)
    }
    marked = re.sub(
        r"\S+", lambda word: "\0" if hidden & set(range(*word.span())) else word[0], message
    )
    return re.sub(r"\0( \0)*", "[sealed]", marked)
