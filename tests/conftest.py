import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_workspace(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("INKREEL_")]:
            patch.delenv(name)
        patch.delenv("LOCAL_STUDIO", raising=False)
        patch.setenv("INKREEL_HOME", str(tmp_path_factory.mktemp("unused home")))
        yield
