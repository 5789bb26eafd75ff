"""Which provider has each role, and how the available language models rank for theirs."""

from dataclasses import dataclass, replace
from datetime import datetime

from inkreel import files
from inkreel.errors import ProviderError
from inkreel.providers.catalogue import Price, merge_catalogue
from inkreel.providers.llm.model_ranking import LlmRole, rank
from inkreel.providers.registry import split_setting, with_default_model
from inkreel.remedies import join_message
from models.workspace import Workspace
from operations.providers.context import provider_context_for
from operations.providers.embedders import embedder_in_use
from operations.providers.language_models import (
    cached_model_list,
    fetch_model_list,
    known_choice,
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


def role_assignments(workspace: Workspace) -> list[RoleAssignment]:
    settings, chosen = workspace.settings, chosen_providers(workspace, {})
    assignments = []
    for role in LlmRole:
        name = f"INKREEL_LLM_{role.upper()}" if getattr(settings, f"llm_{role}") else "INKREEL_LLM"
        if setting := language_setting(settings, role, {}):
            choice = known_choice(workspace, role, setting)
            assignments.append(RoleAssignment(role, choice.setting, choice.why, name))
        else:
            assignments.append(RoleAssignment(role, None, "", name))
    logic = chosen.get(LlmRole.LOGIC)
    if logic != language_setting(settings, LlmRole.LOGIC, {}):
        name = "STUDIO_MODEL_NAME"
        assignments.append(RoleAssignment("segmentation", logic, "your choice", name))
    for other in (*STUDIO_ROLES, "embedder"):
        typed = embedder_in_use(workspace) if other == "embedder" else getattr(settings, other)
        assignments.append(_assignment(other, typed, chosen.get(other)))
    return [_with_cloud_note(workspace, assignment) for assignment in assignments]


def _with_cloud_note(workspace: Workspace, assignment: RoleAssignment) -> RoleAssignment:
    if not runs_in_cloud(workspace, assignment.setting or ""):
        return assignment
    why = f"{assignment.why or 'default'}; in the cloud, so text leaves this machine"
    return replace(assignment, why=why)


def _assignment(role: str, typed: str, in_use: str | None) -> RoleAssignment:
    setting = in_use or with_default_model(role, typed)
    is_overridden = setting != with_default_model(role, typed)
    name = "TTS_MODEL_NAME" if is_overridden else f"INKREEL_{role.upper()}"
    provider, model = split_setting(typed)
    is_default = not model and setting == with_default_model(role, provider)
    return RoleAssignment(role, setting, "" if is_default else "your choice", name)


def rankings(workspace: Workspace) -> list[Ranking]:
    """Rank the lists as they were last fetched."""
    catalogue, results = workspace.catalogue, []
    for provider in _language_providers(workspace):
        if model_list := cached_model_list(workspace, provider):
            ranks = {role: rank(model_list.models, role, catalogue) for role in LlmRole}
            models = []
            for model in ranks[LlmRole.WRITER]:
                places = {role: ranks[role].index(model) + 1 for role in LlmRole}
                models.append(RankedModel(model, places, catalogue.price(model)))
            results.append(Ranking(provider, model_list.fetched_at, models))
    return results


def refresh_model_lists(workspace: Workspace) -> list[str]:
    """Fetch the lists of models anew, and return why any could not be had."""
    warnings = []
    for provider in _language_providers(workspace):
        try:
            fetch_model_list(workspace, provider, provider_context_for(workspace, Purpose("check")))
        except ProviderError as error:
            warnings.append(join_message(f"The list of {provider}'s models cannot be had.", error))
    return warnings


def own_prices(workspace: Workspace) -> str:
    """Return the text of the workspace's `models.toml`, or a start for one."""
    file = workspace.catalogue_file
    return files.read_text(file) if file.is_file() else _OWN_PRICES


def save_own_prices(workspace: Workspace, text: str) -> None:
    merge_catalogue(text, "The table")
    files.write_text(workspace.catalogue_file, text)


def _language_providers(workspace: Workspace) -> list[str]:
    settings = (language_setting(workspace.settings, role, {}) for role in LlmRole)
    return list(dict.fromkeys(split_setting(setting)[0] for setting in settings if setting))
