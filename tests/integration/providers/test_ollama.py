"""Ollama's context, thinking, cloud models and hold on the GPU."""

import socket
from dataclasses import replace

import pytest

from inkreel.errors import ProviderError
from inkreel.providers.clients import network
from inkreel.providers.media_requests import MediaGenerator, MediaRequest
from inkreel.providers.protocols import MusicBrief, Prompt, Reply
from tests.support.services.ace_step_server import AceStepServer
from tests.support.services.loopback import Response
from tests.support.services.ollama_server import Model, count_tokens
from tests.support.services.watched import Watched

SHORT = Prompt("Answer briefly.", "What colour is snow?", 40)
ENGLISH = "The ferry left at dawn, and nobody on the quay waved. "
CZECH = "Příliš žluťoučký kůň úpěl ďábelské ódy, když přišla zima. "


@pytest.fixture
def watched(ollama):
    return Watched(**ollama.settings)


def prompt_of(tokens, sentence=ENGLISH, answer_tokens=40):
    repeats = 100 * tokens // count_tokens(sentence * 100)
    return Prompt("Read it all.", sentence * repeats, answer_tokens)


def reply(watched, model, prompt=SHORT):
    return watched.provider("llm", f"openai:{model}").reply(prompt)


@pytest.mark.parametrize("knows_truncate", [True, False])
@pytest.mark.parametrize("sentence", [ENGLISH, CZECH])
@pytest.mark.parametrize("tokens", [4500, 20_000])
def test_a_long_prompt_is_read_whole(ollama, watched, tokens, sentence, knows_truncate):
    ollama.knows_truncate = knows_truncate
    ollama.answers.usual = lambda question: f"Told: {question.instructions}"
    assert reply(watched, "qwen3:8b", prompt_of(tokens, sentence)) == Reply("Told: Read it all.")
    assert watched.calls[-1].usage.input_tokens > 0.98 * tokens
    assert ollama.loaded["qwen3:8b"] <= tokens + 8192


def test_the_model_is_loaded_again_only_to_enlarge_its_context(ollama, watched):
    for tokens in (50, 3000, 5000, 16_000, 200, 14_000, 9000):
        reply(watched, "qwen3:8b", prompt_of(tokens))
    assert ollama.loads == [8192, 24_576]


def test_an_answer_that_fills_the_context_is_asked_for_in_a_larger_one(ollama, watched):
    ollama.answers.usual = lambda _: ENGLISH * 50
    ollama.tokens_per_accent = 8  # far more than is estimated
    answer = reply(watched, "qwen3:8b", Prompt("Read it all.", CZECH * 52, 800))
    assert answer == Reply((ENGLISH * 50).strip())
    assert ollama.loads == [8192, 16_384]


@pytest.mark.parametrize("knows_truncate", [True, False])
def test_a_prompt_beyond_the_models_own_limit_is_refused(ollama, watched, knows_truncate):
    ollama.knows_truncate = knows_truncate
    assert reply(watched, "gemma3", prompt_of(7500)).text
    with pytest.raises(ProviderError, match=r"8,192 tokens that gemma3 .*INKREEL_PROMPT_TOKENS"):
        reply(watched, "gemma3", prompt_of(9000))
    assert [chat["options"]["num_ctx"] for chat in ollama.chats] == [8192, 8192]
    assert watched.calls[-1].usage is None


@pytest.mark.parametrize(("sentence", "tokens"), [(ENGLISH, 4200), (CZECH, 9000)])
def test_behind_a_proxy_that_passes_only_v1_a_cut_prompt_is_refused(
    ollama, watched, sentence, tokens
):
    ollama.greeting = lambda: Response(b"Forbidden", 403)
    assert reply(watched, "gemma3", prompt_of(4000, sentence)).text
    with pytest.raises(ProviderError, match=r"read only 2,050 tokens.*OLLAMA_CONTEXT_LENGTH"):
        reply(watched, "gemma3", prompt_of(tokens, sentence))


@pytest.mark.parametrize(
    ("model", "think"),
    [
        ("qwen3:8b", False),
        ("gemma3", False),
        ("gpt-oss:20b", "medium"),
        ("qwen3:4b", True),
        ("levels", "high"),
    ],
)
def test_thinking_is_off_or_has_its_own_room_from_the_first_request(ollama, watched, model, think):
    levels = {"thinking": {"values": ["high", "max"], "default": "max"}}
    ollama.installed["levels:latest"] = Model(can_think=True, shown=levels)
    assert reply(watched, model, replace(SHORT, effort="medium")) == Reply("Snow is white.")
    (chat,) = ollama.chats
    assert chat["think"] == think
    assert (chat["options"]["num_predict"] == SHORT.max_tokens) == (think is False)


def test_the_schema_and_temperature_are_sent_and_top_p_stays_the_models_own(ollama, watched):
    schema = {"type": "string"}
    reply(watched, "qwen3:8b", replace(SHORT, schema=schema, temperature=0))
    (chat,) = ollama.chats
    assert chat["format"] == schema
    assert chat["options"] == {"num_ctx": 8192, "num_predict": 40, "temperature": 0}


@pytest.mark.parametrize(
    ("status", "said", "remedy"),
    [
        (500, "model requires more system memory (9 GiB) than is available", "a smaller model"),
        (404, "model 'qwen3:8b' not found", "ollama pull"),
        (401, "unauthorized", "ollama signin"),
    ],
)
def test_its_refusals_have_their_remedies(ollama, watched, status, said, remedy):
    ollama.faults = [None, None, Response({"error": said}, status)]
    with pytest.raises(ProviderError, match=remedy):
        reply(watched, "qwen3:8b")
    assert len(ollama.chats) == 1


@pytest.mark.parametrize("model", ["gpt-oss:120b-cloud", "glm-5:cloud", "my-writer:480b"])
def test_a_cloud_model_is_not_offered_and_if_named_is_neither_free_nor_local(watched, model):
    provider = watched.provider("llm", f"openai:{model}")
    assert model not in provider.offered_models()
    provider.reply(SHORT)
    provider.reply(SHORT)
    assert watched.warnings == [f"{model} runs at ollama.com, so your text leaves this machine."]
    assert [call.is_free for call in watched.calls] == [False, False]


def test_a_local_model_is_free_and_brings_no_warning(watched):
    reply(watched, "qwen3:8b")
    assert watched.calls[0].is_free
    assert not watched.warnings


def compose(watched, tmp_path, ollama):
    """Return what Ollama held when the composer was first spoken to, and the warnings."""
    held = []
    with AceStepServer() as composer:
        composer.faults = [lambda _: held.extend(ollama.loaded)]
        watched.context.settings.ace_step_url = composer.url
        with MediaGenerator(watched.context) as generator:
            request = MediaRequest("ace-step", MusicBrief("calm", 60, "F major", 10, 0.8))
            return held, generator.generate(request, tmp_path / "take.flac").warnings


def test_the_gpu_is_free_before_its_next_job_begins(ollama, watched, tmp_path):
    reply(watched, "qwen3:8b")
    watched.provider("embedder", "openai:nomic-embed-text").embed(["Snow"])
    ollama.polls_until_unloaded = 3
    assert len(ollama.loaded) == 2
    assert compose(watched, tmp_path, ollama) == ([], [])


def test_an_embedder_on_a_server_of_its_own_is_unloaded_too(ollama, tmp_path):
    watched = Watched(embedder_url=f"{ollama.url}/v1")
    watched.provider("embedder", "openai:nomic-embed-text").embed(["Snow"])
    assert compose(watched, tmp_path, ollama) == ([], [])


def test_a_model_that_stays_busy_is_reported_and_the_job_goes_on(
    ollama, watched, tmp_path, monkeypatch
):
    monkeypatch.setattr("inkreel.providers.clients.compatible._UNLOAD_SECONDS", 1)
    reply(watched, "qwen3:8b")
    ollama.polls_until_unloaded = 1000
    _, (warning,) = compose(watched, tmp_path, ollama)
    assert "still using qwen3:8b" in warning


def test_a_stopped_ollama_does_not_hold_up_the_job(ollama, watched, tmp_path):
    ollama.stop()
    assert compose(watched, tmp_path, ollama) == ([], [])


def test_ollama_on_another_machine_is_left_alone(ollama, watched, tmp_path, monkeypatch):
    monkeypatch.setattr("inkreel.providers.clients.compatible.is_this_machine", lambda _: False)
    reply(watched, "qwen3:8b")
    assert compose(watched, tmp_path, ollama) == (["qwen3:8b"], [])


def test_this_machine_is_known_by_any_of_its_addresses(monkeypatch):
    import psutil

    card = type("Entry", (), {"address": "192.168.1.5"})
    names = {"desk": "192.168.1.5", "192.168.1.5": "192.168.1.5", "nas.local": "192.168.1.9"}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {"Ethernet": [card]})
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, _: [(2, 1, 6, "", (names[host], 0))])
    hosts = ["localhost", "[::1]", "desk", "192.168.1.5", "nas.local", "api.openai.com"]
    here = [host for host in hosts if network.is_this_machine(f"http://{host}:11434/v1")]
    assert here == ["localhost", "[::1]", "desk", "192.168.1.5"]
