"""What each of Gemini's refusals means, and whether trying again can help."""

import re
from datetime import datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from inkreel.errors import NoQuota, ProviderError, QuotaSpent
from inkreel.providers.catalogue import Catalogue
from inkreel.providers.clients.network import asked_wait, in_brief
from inkreel.providers.clients.retries import OVERLOAD_STATUSES, Overloaded, TransientError

_QUOTA_ZONE = ZoneInfo("America/Los_Angeles")
_NO_CREDIT = re.compile(r"prepay|credits? (are|is|have been|has been) |spend(ing)? cap", re.I)
# As in generate_content_free_tier_requests, or GenerateRequestsPerDayPerProjectPerModel-FreeTier.
_FREE_TIER = re.compile(r"_free_tier_|-FreeTier")


def explain_refusal(error: Any, model: str, catalogue: Catalogue) -> ProviderError:
    """Take the SDK's `APIError`."""
    code, said = error.code, in_brief(error.message)
    if code == 402 or (code == 429 and _NO_CREDIT.search(said)):
        return ProviderError(
            f"The Gemini account has no credit left: {said} Add some in AI Studio."
        )
    if code == 429:
        return _over_quota(error, model)
    if code in (401, 403) or (code == 400 and "API key" in said):
        return ProviderError(f"Gemini refused the key: {said} Check GEMINI_API_KEY.")
    if code == 404 and model:
        fate = catalogue.retirement(model) or f"Gemini has no model {model} for this work: {said}"
        return ProviderError(f"{fate} `inkreel doctor` names the setting to change.")
    if code in OVERLOAD_STATUSES:
        return Overloaded(f"Gemini is overloaded ({code}): {said}", _wait(error))
    if code == 408 or code >= 500:
        return TransientError(f"Gemini failed ({code}): {said}", _wait(error))
    return ProviderError(f"Gemini refused the request ({code}): {said}")


def names_free_tier(error: Any) -> bool:
    """Say whether the SDK's `APIError` is about a quota that only keys without billing have."""
    return error.code == 429 and bool(_FREE_TIER.search(str(error.details)))


def next_reset() -> datetime:
    """Daily quotas begin anew at midnight in California. A minute more allows for the clocks."""
    tomorrow = datetime.now(_QUOTA_ZONE).date() + timedelta(days=1)
    return datetime.combine(tomorrow, time(0, 1), _QUOTA_ZONE)


def _over_quota(error: Any, model: str) -> ProviderError:
    broken = [v for part in _details(error, "QuotaFailure") for v in part.get("violations", [])]
    if re.search(r"limit: 0\b", error.message or "") or any(
        violation.get("quotaValue") == "0" for violation in broken
    ):
        return NoQuota(
            f"This Gemini key has no quota at all for {model}. Turn on billing in AI Studio, "
            "or choose another model. An episode that has begun takes it with --new-providers."
        )
    # A daily quota suggests a wait of seconds too, which would be in vain.
    if any("PerDay" in violation.get("quotaId", "") for violation in broken):
        return QuotaSpent(f"Gemini's daily quota for {model} is spent.", next_reset())
    return Overloaded(f"Gemini is getting too many requests for {model}.", _wait(error))


def _wait(error: Any) -> float | None:
    for part in _details(error, "RetryInfo"):
        if delay := re.fullmatch(r"(\d+(?:\.\d+)?)s", str(part.get("retryDelay"))):
            return float(delay[1]) + 1  # it is rounded down
    return asked_wait(getattr(error.response, "headers", {}))


def _details(error: Any, kind: str) -> list[dict[str, Any]]:
    body = error.details.get("error") if isinstance(error.details, dict) else None
    parts = body.get("details") if isinstance(body, dict) else None
    return [p for p in parts or [] if isinstance(p, dict) and p.get("@type", "").endswith(kind)]
