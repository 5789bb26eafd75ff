"""From a setting, `provider` or `provider:model`, to the provider. Nothing loads until used."""

from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from inkreel.errors import InvalidInput
from inkreel.providers.roles import Composer, Embedder, Narrator, Painter


class _Entry(NamedTuple):
    module: str
    name: str
    takes_model: bool = False


_PROVIDERS = {
    "narrator": {"piper": _Entry("piper", "PiperNarrator", takes_model=True)},
    "painter": {"matte": _Entry("matte", "MattePainter")},
    "composer": {"ambient": _Entry("ambient", "AmbientComposer")},
    "embedder": {"minilm": _Entry("minilm", "MiniLmEmbedder")},
}


def narrator_for(setting: str) -> Narrator:
    return _build("narrator", setting)


def painter_for(setting: str) -> Painter:
    return _build("painter", setting)


def composer_for(setting: str) -> Composer:
    return _build("composer", setting)


def embedder_for(setting: str) -> Embedder:
    return _build("embedder", setting)


def check_provider(role: str, setting: str) -> str:
    """Return the setting in its usual spelling, or raise if it names no provider of that role."""
    name, _, model = (part.strip() for part in setting.partition(":"))
    name, known = name.lower(), _PROVIDERS[role]
    if name not in known:
        raise InvalidInput(
            f"There is no {role} called {name!r}. "
            f"Set INKREEL_{role.upper()} to one of: {', '.join(known)}."
        )
    if model and not known[name].takes_model:
        raise InvalidInput(f"The {role} {name!r} has no models to choose from; leave out :{model}.")
    return f"{name}:{model}" if model else name


@cache
def _build(role: str, setting: str) -> Any:
    name, _, model = check_provider(role, setting).partition(":")
    entry = _PROVIDERS[role][name]
    provider = getattr(import_module(f"inkreel.providers.{entry.module}"), entry.name)
    return provider(model) if model else provider()
