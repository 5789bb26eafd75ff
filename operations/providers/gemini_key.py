"""Finding out whether the Gemini key is a free one, and saying what that means."""

from collections.abc import Iterator

from inkreel.checks import Check, Outcome
from inkreel.errors import ProviderError
from inkreel.providers.context import ProviderContext
from inkreel.providers.llm.model_ranking import LlmRole, rank
from inkreel.providers.registry import split_setting
from inkreel.remedies import Remedy, join_message
from models.workspace import Workspace
from operations.providers.language_models import known_choice, probe_quota
from operations.providers.quotas import known_quota
from operations.providers.roles import RoleAssignment

_NAME = "Gemini's quota"


def check_gemini_key(workspace: Workspace, context: ProviderContext) -> Check:
    """Ask a model that free keys lack. A refusal is free, and a key with billing is asked once."""
    limits, quota = workspace.catalogue.free_requests, known_quota(workspace)
    paid_only = [model for model, requests in limits.items() if requests == 0]
    text_models = rank(paid_only, LlmRole.ARTIST, workspace.catalogue)  # the cheapest first
    failure = ""
    try:
        if text_models and quota.is_free is not False:
            probe_quota(text_models[0], context)
    except ProviderError as error:
        failure = str(error)
    is_free = known_quota(workspace).is_free
    if is_free is None:
        detail = join_message("The key may or may not be a free one.", failure)
        return Check(_NAME, Outcome.UNCHECKED, detail)
    if not is_free:
        return Check(_NAME, Outcome.PASSED, "The key has billing: it may use what free keys lack.")
    allowed = [f"{count} requests a day for {model}" for model, count in limits.items() if count]
    detail = (
        f"The key is a free one. It has {', '.join(allowed) or 'small daily quotas'}, "
        f"no pictures, and no quota for {', '.join(sorted(text_models))}, "
        "which automatic choices pass over. Billing, in AI Studio, lifts these limits."
    )
    return Check(_NAME, Outcome.PASSED, detail)


def check_model_quota(workspace: Workspace, assignment: RoleAssignment) -> Iterator[Check]:
    """Say what the key's quota means for a role that Gemini holds, if it sets a known limit."""
    name = f"{assignment.role.capitalize()}'s quota"
    _, model = split_setting(assignment.setting or "")
    requests = known_quota(workspace).daily_requests(model, workspace.catalogue)
    if requests == 0:
        detail = f"This Gemini key has no quota for {model}, which {assignment.named_by} chooses."
        yield Check(name, Outcome.FAILED, join_message(detail, Remedy.TURN_ON_BILLING()))
    elif requests:
        detail = join_message(
            f"This free key has {requests} requests a day for {model}. A run that needs more is "
            "parked until the next day;",
            Remedy.ESTIMATE_DAYS(),
        )
        yield Check(name, Outcome.PASSED, detail)
    elif assignment.why == "best fit":
        choice = known_choice(workspace, LlmRole(assignment.role), "gemini")
        if choice.note:
            yield Check(name, Outcome.PASSED, choice.note)
