"""What each of Gemini's refusals means, and whether trying again can help."""

import re
from typing import Any

from inkreel.errors import NoQuota, ProviderError, QuotaSpent
from inkreel.providers.catalogue import Catalogue
from inkreel.providers.clients.network import next_quota_day, retry_after, shorten_message
from inkreel.providers.clients.retries import OVERLOAD_STATUSES, Overloaded, TransientError
from inkreel.remedies import Remedy

_NO_CREDIT = re.compile(r"prepay|credits? (are|is|have been|has been) |spend(ing)? cap", re.I)
# As in generate_content_free_tier_requests, or GenerateRequestsPerDayPerProjectPerModel-FreeTier.
_FREE_TIER = re.compile(r"_free_tier_|-FreeTier")


def translate_error(error: Any, model: str, catalogue: Catalogue) -> ProviderError:
    """Return the error to raise for the SDK's `APIError`."""
    code, detail = error.code, shorten_message(error.message)
    if code == 402 or (code == 429 and _NO_CREDIT.search(detail)):
        return ProviderError(
            f"The Gemini account has no credit left: {detail} Add some in AI Studio."
        )
    if code == 429:
        return _quota_error(error, model)
    if code in (401, 403) or (code == 400 and "API key" in detail):
        return ProviderError(f"Gemini refused the key: {detail} Check GEMINI_API_KEY.")
    if code == 404 and model:
        reason = (
            catalogue.retirement(model) or f"Gemini has no model {model} for this work: {detail}"
        )
        return ProviderError(reason, Remedy.FIND_MODEL_SETTING())
    if code in OVERLOAD_STATUSES:
        return Overloaded(f"Gemini is overloaded ({code}): {detail}", _requested_wait(error))
    if code == 408 or code >= 500:
        return TransientError(f"Gemini failed ({code}): {detail}", _requested_wait(error))
    return ProviderError(f"Gemini refused the request ({code}): {detail}")


def names_free_tier(error: Any) -> bool:
    """Say whether the SDK's `APIError` is about a quota that only keys without billing have."""
    return error.code == 429 and bool(_FREE_TIER.search(str(error.details)))


def _quota_error(error: Any, model: str) -> ProviderError:
    violations = [v for part in _details(error, "QuotaFailure") for v in part.get("violations", [])]
    has_zero_quota = any(violation.get("quotaValue") == "0" for violation in violations)
    if has_zero_quota or re.search(r"limit: 0\b", error.message or ""):
        return NoQuota(
            f"This Gemini key has no quota at all for {model}. Turn on billing in AI Studio, "
            "or choose another model.",
            Remedy.USE_NEW_MODEL(),
        )
    # A daily quota suggests a wait of seconds too, which would be in vain.
    if any("PerDay" in violation.get("quotaId", "") for violation in violations):
        return QuotaSpent(f"Gemini's daily quota for {model} is spent.", next_quota_day(1))
    return Overloaded(f"Gemini is getting too many requests for {model}.", _requested_wait(error))


def _requested_wait(error: Any) -> float | None:
    for part in _details(error, "RetryInfo"):
        if delay := re.fullmatch(r"(\d+(?:\.\d+)?)s", str(part.get("retryDelay"))):
            return float(delay[1]) + 1  # it is rounded down
    return retry_after(getattr(error.response, "headers", {}))


def _details(error: Any, kind: str) -> list[dict[str, Any]]:
    body = error.details.get("error") if isinstance(error.details, dict) else None
    parts = body.get("details") if isinstance(body, dict) else None
    return [p for p in parts or [] if isinstance(p, dict) and p.get("@type", "").endswith(kind)]
