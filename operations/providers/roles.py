"""Who has each role now, and how all the language models on offer rank."""

from dataclasses import dataclass, replace
from datetime import datetime

from inkreel import files
from inkreel.errors import ProviderError
from inkreel.providers.catalogue import Price, catalogue_with
from inkreel.providers.llm.model_ranking import LlmRole, rank
from inkreel.providers.registry import split, with_model
from models.workspace import Workspace
from operations.providers.context import provider_context_for
from operations.providers.embedder_choice import embedder_in_use
from operations.providers.language_models import (
    fetch_offer,
    known_choice,
    known_offer,
    runs_in_cloud,
)
from operations.providers.metering import Purpose
from operations.providers.selection import STUDIO_ROLES, chosen_providers, language_setting

_OWN_PRICES = """\
# Your own entries, which win over Inkreel's. Dollars for a million tokens, or for a picture.
[prices]
# "some-model" = { input = 0.50, output = 2.00 }

[reuse_distance]
# gemini = 0.18
"""


@dataclass(frozen=True)
class RoleAssignment:
    role: str
    setting: str | None
    """None for a language role that has no model."""
    why: str
    named_by: str
    """The setting to change."""


@dataclass(frozen=True)
class RankedModel:
    model: str
    places: dict[LlmRole, int]
    price: Price | None


@dataclass(frozen=True)
class Ranking:
    provider: str
    fetched_at: datetime
    models: list[RankedModel]
    """The best writer first."""


def role_holders(workspace: Workspace) -> list[RoleAssignment]:
    settings, episode = workspace.settings, chosen_providers(workspace, {})
    holders = []
    for role in LlmRole:
        name = f"INKREEL_LLM_{role.upper()}" if getattr(settings, f"llm_{role}") else "INKREEL_LLM"
        if setting := language_setting(settings, role, {}):
            choice = known_choice(workspace, role, setting)
            holders.append(RoleAssignment(role, choice.setting, choice.why, name))
        else:
            holders.append(RoleAssignment(role, None, "", name))
    if episode.get(LlmRole.LOGIC) != language_setting(settings, LlmRole.LOGIC, {}):
        holders.append(
            RoleAssignment(
                "segmentation", episode[LlmRole.LOGIC], "your choice", "STUDIO_MODEL_NAME"
            )
        )
    for other in (*STUDIO_ROLES, "embedder"):
        typed = embedder_in_use(workspace) if other == "embedder" else getattr(settings, other)
        holders.append(_holder(other, typed, episode.get(other)))
    return [_with_cloud_note(workspace, holder) for holder in holders]


def _with_cloud_note(workspace: Workspace, holder: RoleAssignment) -> RoleAssignment:
    if not runs_in_cloud(workspace, holder.setting or ""):
        return holder
    return replace(
        holder, why=f"{holder.why or 'default'}; in the cloud, so text leaves this machine"
    )


def _holder(role: str, typed: str, in_use: str | None) -> RoleAssignment:
    setting = in_use or with_model(role, typed)
    name = "TTS_MODEL_NAME" if setting != with_model(role, typed) else f"INKREEL_{role.upper()}"
    is_default = setting == with_model(role, split(typed)[0]) and not split(typed)[1]
    return RoleAssignment(role, setting, "" if is_default else "your choice", name)


def rankings(workspace: Workspace) -> list[Ranking]:
    """Rank the lists as they were last fetched."""
    catalogue, found = workspace.catalogue, []
    for provider in _language_providers(workspace):
        if offer := known_offer(workspace, provider):
            ranks = {role: rank(offer.models, role, catalogue) for role in LlmRole}
            models = [
                RankedModel(
                    m, {role: ranks[role].index(m) + 1 for role in LlmRole}, catalogue.price(m)
                )
                for m in ranks[LlmRole.WRITER]
            ]
            found.append(Ranking(provider, offer.fetched_at, models))
    return found


def refresh_offers(workspace: Workspace) -> list[str]:
    """Fetch the lists of models anew, and return why any could not be had."""
    warnings = []
    for provider in _language_providers(workspace):
        try:
            fetch_offer(workspace, provider, provider_context_for(workspace, Purpose("check")))
        except ProviderError as error:
            warnings.append(f"The list of {provider}'s models cannot be had. {error}")
    return warnings


def own_prices(workspace: Workspace) -> str:
    """Return the text of the workspace's `models.toml`, or a start for one."""
    file = workspace.catalogue_file
    return files.read_text(file) if file.is_file() else _OWN_PRICES


def save_own_prices(workspace: Workspace, text: str) -> None:
    catalogue_with(text, "The table")
    files.write_text(workspace.catalogue_file, text)


def _language_providers(workspace: Workspace) -> list[str]:
    settings = (language_setting(workspace.settings, role, {}) for role in LlmRole)
    return list(dict.fromkeys(split(setting)[0] for setting in settings if setting))
