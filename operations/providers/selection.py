"""Which provider has each role, by the settings and a book's overrides."""

from collections.abc import Mapping

from inkreel.errors import InvalidInput
from inkreel.providers.llm.model_ranking import LlmRole
from inkreel.providers.registry import check_provider, split, with_model
from inkreel.settings import Settings
from models.workspace import Workspace
from operations.providers.voice_files import resolve_narrator

STUDIO_ROLES = ("narrator", "painter", "composer")
BOOK_ROLES = (*STUDIO_ROLES, "llm", *LlmRole)
"""What a book may choose for itself."""
NO_MODEL = "none"


def chosen_providers(workspace: Workspace, overrides: Mapping[str, str]) -> dict[str, str]:
    """Return what a new episode would use. Language models are left out where there are none."""
    settings = workspace.settings
    chosen = {role: overrides.get(role) or getattr(settings, role) for role in STUDIO_ROLES}
    narrator = resolve_narrator(workspace, chosen["narrator"], relative_to=workspace.home)
    chosen["narrator"] = _or_old_name(narrator, settings.tts_model_name)
    chosen = {role: with_model(role, setting) for role, setting in chosen.items()}
    if logic := language_setting(settings, LlmRole.LOGIC, overrides):
        chosen[LlmRole.LOGIC.value] = check_provider(
            "llm", _or_old_name(logic, settings.studio_model_name)
        )
    if artist := language_setting(settings, LlmRole.ARTIST, overrides):
        chosen[LlmRole.ARTIST.value] = artist
    return chosen


def language_setting(settings: Settings, role: LlmRole, overrides: Mapping[str, str]) -> str | None:
    """Return `provider`, or `provider:model` if the author has chosen one, or None for neither."""
    named = (
        overrides.get(role),
        overrides.get("llm"),
        getattr(settings, f"llm_{role}"),
        settings.llm,
    )
    setting = checked_choice("llm", next(filter(None, named), NO_MODEL))
    return None if setting == NO_MODEL else setting


def checked_choice(role: str, setting: str) -> str:
    if role not in BOOK_ROLES:
        raise InvalidInput(f"A book chooses only its {', '.join(BOOK_ROLES)}; not {role!r}.")
    if role in STUDIO_ROLES:
        return check_provider(role, setting)
    return NO_MODEL if setting.strip().lower() == NO_MODEL else check_provider("llm", setting)


def _or_old_name(setting: str, model: str | None) -> str:
    """`STUDIO_MODEL_NAME` and `TTS_MODEL_NAME` name Gemini's model, where Gemini is chosen."""
    return f"gemini:{model}" if model and split(setting) == ("gemini", "") else setting
