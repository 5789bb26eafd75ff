"""Which of a service's language models suits each role, judged by their names and prices."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from inkreel.providers.catalogue import Catalogue


class LlmRole(StrEnum):
    LOGIC = "logic"
    """Fast: cuts scenes, judges and extracts."""
    WRITER = "writer"
    """The strongest: writes prose."""
    ARTIST = "artist"
    """Words the prompts for pictures and covers."""


_NOT_FOR_TEXT = re.compile(
    r"embed|tts|image|banana|imagen|veo|lyria|audio|live|robotics|computer-use|deep-research|aqa"
    r"|whisper|dall-e|sora|moderation|realtime|transcribe|rerank|search|guard|bge-|minilm|e5-"
    r"|davinci|babbage|coder|codex|turbo-instruct"
)
_UNSTABLE = re.compile(r"preview|exp\b|latest$|\d{4}-\d\d-\d\d")
_SMALL, _FAST, _STRONG = 0, 1, 2
_BILLIONS_FOR_LOGIC = 8


@dataclass(frozen=True)
class _Traits:
    is_stable: bool
    """False for previews and aliases, which change or vanish unannounced."""
    generation: float
    tier: int | None
    billions: float
    price: float


def rank(models: Iterable[str], role: LlmRole, catalogue: Catalogue) -> list[str]:
    """Return the models that write text and are not retired, the best for the role first."""
    text_models = {model for model in models if not _NOT_FOR_TEXT.search(model.lower())}
    candidates = sorted(text_models - set(catalogue.retired))
    return sorted(candidates, key=lambda m: _sort_key(_traits(m, catalogue), role), reverse=True)


def _sort_key(traits: _Traits, role: LlmRole) -> tuple[float, ...]:
    known = traits.is_stable, traits.price > 0, traits.generation > 0  # a cap needs a price
    if role is LlmRole.WRITER:
        tier = _STRONG if traits.tier is None else traits.tier
        generation = math.floor(traits.generation)
        # Price tells the strength only where the name does not: an older flash can cost more.
        price = traits.price if traits.tier is None else 0
        return *known, traits.billions, generation, tier, price, traits.generation
    nearness = -abs(math.log(traits.billions / _BILLIONS_FOR_LOGIC)) if traits.billions else 0
    is_fast, is_small = traits.tier == _FAST, traits.tier == _SMALL
    if role is LlmRole.LOGIC:
        return *known, nearness, is_fast, is_small, traits.generation, -traits.price
    return *known, nearness, not is_small, traits.generation, -traits.price, is_fast


def _traits(model: str, catalogue: Catalogue) -> _Traits:
    name, price = model.lower(), catalogue.price(model)
    size = re.search(r"(?<![\d.])(\d+(?:\.\d+)?)([bm])\b", name.replace("_", "-"))
    generation = re.match(r"(?:gemini|gpt)-(\d+(?:\.\d+)?)", name)
    words = set(re.findall(r"[a-z]+", name))
    tiers = {_SMALL: {"lite", "nano"}, _FAST: {"flash", "mini"}, _STRONG: {"pro", "ultra"}}
    return _Traits(
        is_stable=not _UNSTABLE.search(name.removesuffix(":latest")),
        generation=float(generation[1]) if generation else 0,
        tier=next((tier for tier, signs in tiers.items() if words & signs), None),
        billions=float(size[1]) / {"b": 1, "m": 1000}[size[2]] if size else 0,
        price=price.output if price else 0,
    )
