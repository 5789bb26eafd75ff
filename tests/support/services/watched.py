"""A provider context that notes calls, warnings and waits, and does not really wait."""

from contextlib import nullcontext

from inkreel.providers.context import ProviderContext
from inkreel.providers.registry import provider_for
from inkreel.settings import Settings


class Watched:
    def __init__(self, max_wait_seconds=300, **settings):
        self.calls, self.warnings, self.waits, self.wait_reports = [], [], [], []
        self.context = ProviderContext(
            Settings(**settings),
            lambda call: nullcontext(self.calls.append(call)),
            self.warnings.append,
            self.waits.append,
            report_wait=self.wait_reports.append,
            max_wait_seconds=max_wait_seconds,
        )

    def provider(self, role, setting):
        return provider_for(role, setting, self.context)
