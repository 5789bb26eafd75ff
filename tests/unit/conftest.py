import socket

import huggingface_hub
import pytest


@pytest.fixture(autouse=True)
def _no_server_or_model(monkeypatch):
    """Keep this tier fast: a test that needs a server or a model belongs in `integration`."""

    def refuse(*_, **__):
        pytest.fail("A unit test may use no server and no model. Move it to tests/integration.")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", refuse)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
