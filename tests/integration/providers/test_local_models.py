"""A workspace whose language model is Ollama's: what is chosen, shown, metered and kept."""

import json
from dataclasses import astuple

import pytest
from sqlmodel import select

from inkreel.assets import AssetKind, key_of
from inkreel.checks import Outcome
from inkreel.errors import ProviderError
from inkreel.files import write_text
from inkreel.providers.gpu import device
from inkreel.providers.llm.model_ranking import LlmRole
from inkreel.providers.protocols import Prompt, Usage
from inkreel.providers.registry import RunsOn
from inkreel.settings import Settings
from models.tables import CallState, Charge
from models.tables.columns import now
from models.workspace import Workspace
from operations.providers.context import embedder_of, provider_context_for
from operations.providers.estimates import estimate_of
from operations.providers.language_models import model_for, with_reply_cache
from operations.providers.metering import Purpose
from operations.providers.roles import rankings, refresh_model_lists, role_assignments
from operations.workflows import doctor
from tests.support.services.loopback import Response
from tests.support.services.ollama_server import Model

SHORT = Prompt("Answer briefly.", "What colour is snow?", 40)
LONG = Prompt("Read it all.", "The ferry left at dawn. " * 2000, 40)
CLOUD = Model(remote_host="https://ollama.com:443")


def workspace_of(ollama, home, **settings):
    return Workspace(home, Settings(**{"llm": "openai", **ollama.settings, **settings}))


def model_of(workspace, role=LlmRole.WRITER):
    return model_for(
        workspace, role, workspace.settings.llm, provider_context_for(workspace, Purpose(""))
    )


def charges(workspace):
    with workspace.db.read() as session:
        return [(charge.state, charge.cost) for charge in session.exec(select(Charge))]


def test_no_role_is_given_a_cloud_model(ollama, tmp_path):
    ollama.installed["quick:8b-cloud"] = CLOUD
    del ollama.installed["qwen3:8b"], ollama.installed["gemma3:latest"]
    workspace = workspace_of(ollama, tmp_path)
    chosen = [model_of(workspace, role).name for role in LlmRole]
    assert chosen == ["openai:qwen3:4b", "openai:gpt-oss:20b", "openai:qwen3:4b"]
    (ranking,) = rankings(workspace)
    assert {entry.model for entry in ranking.models} == {"qwen3:4b", "gpt-oss:20b"}


def test_a_list_that_does_not_tell_cloud_models_apart_is_not_chosen_from(ollama, tmp_path):
    workspace = workspace_of(ollama, tmp_path)
    refresh_model_lists(workspace)
    (stored,) = (tmp_path / "cache").glob("models-*.json")
    stored.write_text(json.dumps([list(ollama.installed), now().isoformat()]), "utf-8")
    assert "my-writer" not in role_assignments(workspace)[1].setting
    assert model_of(workspace).name == "openai:gpt-oss:20b"


def test_a_best_fit_that_has_since_become_a_cloud_model_is_sent_nothing(ollama, tmp_path):
    workspace = workspace_of(ollama, tmp_path)
    refresh_model_lists(workspace)
    ollama.installed["gpt-oss:20b"] = CLOUD
    with pytest.raises(ProviderError, match="only if you name it, as openai:gpt-oss:20b"):
        model_of(workspace).reply(SHORT)
    assert not ollama.chats


def test_with_only_cloud_models_the_author_is_told_to_fetch_or_name_one(ollama, tmp_path):
    ollama.installed = {"glm-5:cloud": CLOUD}
    with pytest.raises(ProviderError, match=r"ollama pull.*only if you name them"):
        model_of(workspace_of(ollama, tmp_path)).reply(SHORT)
    assert not ollama.chats
    details = " ".join(
        check.detail for check in doctor.run_checks(workspace_of(ollama, tmp_path)).checks
    )
    assert "`ollama pull`" in details and "is not listed" not in details


@pytest.mark.parametrize(
    ("name", "is_cloud"), [("glm-5:cloud", True), ("my-writer:480b", True), ("qwen3:8b", False)]
)
def test_a_named_cloud_model_is_shown_as_such_and_its_cost_as_unknown(
    ollama, tmp_path, name, is_cloud
):
    workspace = workspace_of(ollama, tmp_path, llm=f"openai:{name}")
    refresh_model_lists(workspace)
    assert ("leaves this machine" in role_assignments(workspace)[0].why) == is_cloud
    estimate = estimate_of(workspace, "a draft", LlmRole.WRITER, f"openai:{name}", Usage(900, 900))
    assert [item.dollars for item in estimate.items] == ([None] if is_cloud else [])
    model_of(workspace).reply(SHORT)
    assert charges(workspace) == [(CallState.ANSWERED, None if is_cloud else 0)]


def test_a_default_embedder_that_is_a_cloud_model_must_be_named(ollama, tmp_path):
    ollama.installed["text-embedding-3-small:latest"] = CLOUD
    with pytest.raises(ProviderError, match="only if you name it"):
        embedder_of(workspace_of(ollama, tmp_path, embedder="openai")).embed(["Snow"])
    assert not ollama.embedded
    named = workspace_of(ollama, tmp_path, embedder="openai:text-embedding-3-small")
    embedder_of(named).embed(["Snow"])
    assert ollama.embedded == ["Snow"]


def test_the_answer_to_a_cut_prompt_is_neither_kept_nor_recorded_as_one(ollama, tmp_path):
    ollama.greeting = lambda: Response(b"Not Found", 404)
    workspace = workspace_of(ollama, tmp_path, llm="openai:gemma3")
    with pytest.raises(ProviderError, match="read only"):
        with_reply_cache(workspace, model_of(workspace), None).reply(LONG)
    assert not list(workspace.assets.folder(AssetKind.REPLY).rglob("*.json"))
    assert charges(workspace) == [(CallState.UNANSWERED, 0)]


@pytest.mark.parametrize(
    ("name", "prompt", "is_asked_again"),
    [
        ("qwen3:8b", LONG, True),
        ("qwen3:8b", SHORT, False),
        ("glm-5:cloud", LONG, False),
        ("gpt-4o-mini", LONG, False),
    ],
)
def test_a_kept_reply_is_asked_for_again_only_if_its_prompt_may_have_been_cut(
    ollama, tmp_path, name, prompt, is_asked_again
):
    workspace = workspace_of(ollama, tmp_path, llm=f"openai:{name}")
    unmarked = key_of(f"openai:{name}", astuple(prompt), None)
    write_text(workspace.assets.path(AssetKind.REPLY, unmarked), json.dumps(["Kept.", False]))
    model = with_reply_cache(workspace, model_of(workspace), None)
    first, second = model.reply(prompt), model.reply(prompt)
    assert first == second
    assert (first.text != "Kept.") == is_asked_again
    assert len(ollama.chats) == int(is_asked_again)


def test_the_doctor_names_a_cloud_model_and_allows_for_ollama_on_the_card(
    ollama, tmp_path, monkeypatch
):
    full = device.memory_check(device.Gpu("RTX 5070", 2, 12))
    monkeypatch.setattr(doctor, "_gpu_checks", lambda _: [full])
    workspace = workspace_of(
        ollama, tmp_path, llm="openai:qwen3:8b", llm_writer="openai:my-writer:480b"
    )

    def checks():
        return {check.name: check for check in doctor.run_checks(workspace).checks}

    assert checks()[full.name].outcome is Outcome.FAILED
    ollama.loaded["qwen3:8b"] = 8192
    found = checks()
    assert found[full.name].outcome is Outcome.UNCHECKED
    assert ollama.loaded
    assert "leaves this machine" in found["Writer"].detail
    assert found["Logic"].outcome is Outcome.PASSED


def test_the_doctor_tries_the_best_fit_in_a_new_workspace(ollama, tmp_path, monkeypatch):
    monkeypatch.setattr(doctor, "_gpu_checks", lambda _: [])
    report = doctor.run_checks(workspace_of(ollama, tmp_path), tried=frozenset({RunsOn.SERVICE}))
    (tried,) = [check for check in report.checks if check.name == "Writer, tried"]
    assert tried.detail.startswith("openai:gpt-oss:20b answered")
