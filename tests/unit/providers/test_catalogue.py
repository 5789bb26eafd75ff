"""Prices, and the fit of models to roles."""

from datetime import date

import pytest

from inkreel.errors import InvalidInput
from inkreel.providers.catalogue import load_catalogue, merge_catalogue
from inkreel.providers.llm.model_ranking import LlmRole, rank
from inkreel.providers.protocols import Usage
from inkreel.providers.registry import provider_names, split_setting, with_default_model


def test_a_price_follows_its_date_and_a_rerouted_model_its_successor():
    catalogue, million = load_catalogue(), Usage(10**6, 10**6)
    days = date(2026, 12, 31), date(2027, 1, 1)
    assert [catalogue.price("gemini-3.8-flash", day).of(million) for day in days] == [4.5, 9]
    assert catalogue.price("gemini-2.5-flash") == catalogue.price("gemini-3.5-flash-lite")
    assert catalogue.price("unheard-of") is None


@pytest.mark.parametrize("role", ["llm", "narrator", "painter", "embedder"])
def test_every_services_default_has_a_price_and_is_not_being_retired(role):
    catalogue = load_catalogue()
    for provider in {"gemini", "openai"} & set(provider_names(role)):
        model = split_setting(with_default_model(role, provider))[1]
        assert catalogue.price(model) and not catalogue.retirement(model), model


def test_a_retirement_is_announced_before_its_day():
    own = """[retired]
    a = { successor = "c", from = 2999-01-14 }
    b = { successor = "c", from = 2001-01-14 }"""
    catalogue = merge_catalogue(own, "own")
    assert catalogue.retirement("a") == "a will be retired on 2999-01-14. Its successor is c."
    assert catalogue.retirement("b") == "b is retired. Its successor is c."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_authors_entries_win_however_the_file_was_saved(tmp_path, encoding):
    own = '[prices]\r\n"gemini-4-neon" = { input = 1 }\r\n[reuse_distance]\r\n"gemini:x" = 0.1\r\n'
    (file := tmp_path / "models.toml").write_bytes(own.encode(encoding))
    catalogue = load_catalogue(file)
    assert catalogue.price("gemini-4-neon").input == 1 and catalogue.price("gemini-4-carbon")
    assert [catalogue.reuse_distance_of(f"gemini:{model}") for model in "xy"] == [0.1, 0.18]


@pytest.mark.parametrize(
    ("own", "explanation"),
    [
        ("[prices]\nm = { input = 0,5 }", "not valid TOML"),
        ("[prices]\nm = { input = -1 }", "m › input"),
        ("[prices]\ngemini-3.8 = { input = 1 }", "needs quotes"),
    ],
)
def test_a_bad_table_is_named(tmp_path, own, explanation):
    (file := tmp_path / "models.toml").write_text(own, "utf-8")
    with pytest.raises(InvalidInput, match=f"models.toml.*{explanation}"):
        load_catalogue(file)


@pytest.mark.parametrize(
    ("offered", "best"),
    [
        (
            "gemini-2.5-pro gemini-3.5-flash-lite gemini-3.8-flash gemini-3.8-flash-tts "
            "gemini-4-argon gemini-4-carbon gemini-4-hydrogen gemini-5-pro-preview "
            "gemini-embedding-2 gemini-flash-latest gemini-nano-banana-2.1",
            ["gemini-3.8-flash", "gemini-4-carbon", "gemini-4-hydrogen"],
        ),
        ("gemini-3.5-flash gemini-3.7-flash gemini-3.8-flash", ["gemini-3.8-flash"] * 3),
        (
            "llama3.3:70b nomic-embed-text:latest qwen3:8b smollm2:360m",
            ["qwen3:8b", "llama3.3:70b", "qwen3:8b"],
        ),
        (
            "dall-e-3 gpt-4o gpt-5 gpt-5-mini gpt-5-nano whisper-1",
            ["gpt-5-mini", "gpt-5", "gpt-5-mini"],
        ),
    ],
)
def test_logic_is_fast_and_the_writer_is_the_strongest(offered, best):
    assert [rank(offered.split(), role, load_catalogue())[0] for role in LlmRole] == best
