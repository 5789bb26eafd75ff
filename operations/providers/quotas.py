"""What the Gemini key may use, as learnt from the service's answers.

No reply says whether a key has billing. Only a refusal names the free tier, and only an answer
from a model that free keys lack shows that billing is on.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from inkreel import files
from inkreel.assets import key_of
from inkreel.errors import InkreelError, NoQuota
from inkreel.providers.catalogue import Catalogue
from inkreel.providers.context import Call
from inkreel.providers.protocols import Usage
from models.tables.columns import now
from models.workspace import Workspace


@dataclass(frozen=True)
class KeyQuota:
    is_free: bool | None = None
    """None until an answer of the service has shown it."""
    refused_models: frozenset[str] = frozenset()
    """The models for which the service said that the key has no quota at all."""
    learnt_at: datetime = field(default=datetime.min.replace(tzinfo=UTC), compare=False)

    def daily_requests(self, model: str, catalogue: Catalogue) -> int | None:
        """Return how many requests a day the key has for a model, or None for no known limit."""
        if model in self.refused_models:
            return 0
        return catalogue.free_requests.get(model) if self.is_free else None


def known_quota(workspace: Workspace) -> KeyQuota:
    with suppress(OSError, ValueError, TypeError):
        is_free, refused, learnt_at = json.loads(_quota_file(workspace).read_text("utf-8"))
        return KeyQuota(is_free, frozenset(refused), datetime.fromisoformat(learnt_at))
    return KeyQuota()


@contextmanager
def recording_quota(workspace: Workspace, call: Call) -> Iterator[None]:
    """Surround a call, and remember what its outcome shows of the key."""
    has_no_quota = False
    try:
        yield
    except NoQuota:
        has_no_quota = True
        raise
    finally:
        if call.provider == "gemini":
            before = known_quota(workspace)
            after = _updated(before, call, workspace.catalogue, has_no_quota=has_no_quota)
            if has_no_quota or after != before:
                _save(workspace, after)


def _updated(quota: KeyQuota, call: Call, catalogue: Catalogue, *, has_no_quota: bool) -> KeyQuota:
    if call.is_free_tier:
        quota = replace(quota, is_free=True)
    if has_no_quota:
        return replace(quota, refused_models=quota.refused_models | {call.model})
    if call.usage in (None, Usage()):
        return quota
    if catalogue.free_requests.get(call.model) == 0:
        if quota.is_free:
            return KeyQuota(is_free=False)  # what was refused without billing is open with it
        quota = replace(quota, is_free=False)
    return replace(quota, refused_models=quota.refused_models - {call.model})


def _save(workspace: Workspace, quota: KeyQuota) -> None:
    stored = json.dumps([quota.is_free, sorted(quota.refused_models), now().isoformat()])
    with suppress(OSError, InkreelError):  # a paid answer must not be lost over this
        files.write_text(_quota_file(workspace), stored)


def _quota_file(workspace: Workspace) -> Path:
    """Each key has its own file, named by a few digits of its hash."""
    settings = workspace.settings
    key = settings.gemini_api_key.get_secret_value() if settings.gemini_api_key else ""
    return workspace.home / "cache" / f"gemini-quota-{key_of(settings.gemini_url, key)[:8]}.json"
