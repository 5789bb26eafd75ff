"""The model for each language role: the author's choice, or the best fit of those on offer."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from inkreel import files
from inkreel.assets import key_of
from inkreel.errors import InvalidInput, ProviderError
from inkreel.providers.fitting import Role, rank
from inkreel.providers.hookup import Hookup
from inkreel.providers.network import is_nearby
from inkreel.providers.registry import language_model_for, split, with_model
from inkreel.providers.roles import LanguageModel
from models.tables.columns import now
from models.workspace import Workspace

_KEPT = timedelta(days=7)
_KEPT_FOR_OWN_SERVER = timedelta(minutes=1)  # its models come and go at the author's word


@dataclass(frozen=True)
class Offer:
    """A provider's list of models, as it was when last fetched."""

    models: list[str]
    fetched_at: datetime


@dataclass(frozen=True)
class Choice:
    setting: str
    why: str
    """`your choice`, `best fit` or `default`."""


def model_for(workspace: Workspace, role: Role, setting: str, hookup: Hookup) -> LanguageModel:
    provider, model = split(setting)
    if not model and _is_stale(workspace, provider):
        try:
            fetch_offer(workspace, provider, hookup)
        except ProviderError as error:
            stand_in = known_choice(workspace, role, setting).setting
            hookup.warn(f"The list of models cannot be had, so {stand_in} stands in. {error}")
    return language_model_for(known_choice(workspace, role, setting).setting, hookup)


def known_choice(workspace: Workspace, role: Role, setting: str) -> Choice:
    """Choose from the list as last fetched, calling nobody."""
    provider, model = split(setting)
    if model:
        return Choice(setting, "your choice")
    offer = known_offer(workspace, provider)
    if ranked := rank(offer.models if offer else [], role, workspace.catalogue):
        return Choice(f"{provider}:{ranked[0]}", "best fit")
    return Choice(with_model("llm", setting), "default")


def known_offer(workspace: Workspace, provider: str) -> Offer | None:
    with suppress(OSError, ValueError, TypeError, InvalidInput):
        models, fetched_at = json.loads(files.read_text(_offer_file(workspace, provider)))
        return Offer(models, datetime.fromisoformat(fetched_at))
    return None


def fetch_offer(workspace: Workspace, provider: str, hookup: Hookup) -> Offer:
    offer = Offer(language_model_for(provider, hookup).offered_models(), now())
    stored = json.dumps([offer.models, offer.fetched_at.isoformat()])
    files.write_text(_offer_file(workspace, provider), stored)
    return offer


def _is_stale(workspace: Workspace, provider: str) -> bool:
    is_own = provider == "openai" and is_nearby(workspace.settings.openai_url)
    offer = known_offer(workspace, provider)
    return not offer or now() - offer.fetched_at > (_KEPT_FOR_OWN_SERVER if is_own else _KEPT)


def _offer_file(workspace: Workspace, provider: str) -> Path:
    settings = workspace.settings
    address = settings.openai_url if provider == "openai" else settings.gemini_url
    return workspace.home / "cache" / f"models-{provider}-{key_of(address)[:8]}.json"
