import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import numpy as np
import pytest

from inkreel.errors import ProviderError
from inkreel.providers import embeddings
from inkreel.providers.embeddings.multilingual import REPOSITORY, MultilingualEmbedder
from inkreel.providers.registry import embedder_for
from tests.support.needs import needs

PASSAGES = {
    "Kdo ukradl peníze?": "The clerk emptied the till one night and fled with every coin in it.",
    "loď se potopila v bouři": "A gale drove the schooner on the reef, and she sank by morning.",
    "Babička peče chleba": "The old woman kneaded the dough and slid two loaves into the oven.",
    "nemocné dítě má horečku": "The boy lay burning and coughing until the doctor came at last.",
    "vlci v zimním lese": "Grey shapes howled among the firs, and left their tracks in the snow.",
    "Kdy byla svatba?": "They married in June, and the bride wore her mother's veil.",
}
GARDEN = "She weeded the beans, watered the roses and tied the young pear tree to its stake. "
BATTLE = "The cannon fired all day, and the soldiers fell in rows before the walls of the fort. "


@pytest.fixture(scope="module")
def embedder():
    return embedder_for("multilingual")


def test_czech_queries_find_english_passages(embedder):
    queries = embedder.embed(list(PASSAGES), as_queries=True)
    passages = embedder.embed(list(PASSAGES.values()))
    assert (queries @ passages.T).argmax(axis=1).tolist() == list(range(len(PASSAGES)))


def test_a_vector_does_not_depend_on_its_batch(embedder):
    assert np.array_equal(embedder.embed([GARDEN])[0], embedder.embed([BATTLE * 3, GARDEN])[1])


def test_any_text_gives_a_row_of_unit_length(embedder):
    vectors = embedder.embed(["", " \n", "🙂", "žq" * 100])
    assert vectors.shape == (4, embedder.dimensions) and vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert embedder.embed([]).shape == (0, embedder.dimensions)


def test_the_end_of_a_long_text_counts_as_much_as_its_start(embedder):
    garden, battle = GARDEN * 7, BATTLE * 7
    one, mixed, swapped, query = embedder.embed(
        [garden, garden + battle, battle + garden, "vojáci v bitvě"]
    )
    assert mixed @ query > one @ query + 0.2
    assert mixed @ swapped > 0.9


def test_it_works_where_torch_is_not_installed():
    script = (
        "import sys; sys.modules.update(torch=None, transformers=None)\n"
        "from inkreel.providers.registry import embedder_for\n"
        "assert embedder_for('multilingual').embed(['Ahoj']).any()"
    )
    subprocess.run([sys.executable, "-c", script], check=True, timeout=600)


def test_a_damaged_file_is_named_with_the_remedy(tmp_path, monkeypatch):
    damaged, real = tmp_path / "model.safetensors", embeddings.model_file
    damaged.write_bytes(b"half a download")
    monkeypatch.setattr(
        embeddings,
        "model_file",
        lambda repository, name: damaged if name == damaged.name else real(repository, name),
    )
    with pytest.raises(ProviderError, match=r"model\.safetensors cannot be read\. Delete it"):
        MultilingualEmbedder().embed(["Ahoj"])


@needs("torch", "transformers")
def test_vectors_equal_those_of_transformers(embedder):
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(REPOSITORY)
    model = AutoModel.from_pretrained(REPOSITORY)
    texts = ["Příliš mnoho sněhu, řekl Řehoř.", "A", (GARDEN + BATTLE) * 2]
    for text, vector in zip(texts, embedder.embed(texts), strict=True):
        states = model(**tokenizer(text, return_tensors="pt")).last_hidden_state
        mean = states[0].mean(dim=0).detach().numpy()
        assert vector == pytest.approx(mean / np.linalg.norm(mean), abs=1e-5)


def test_a_download_that_is_down_is_an_error_that_names_the_model(tmp_path):
    class Down(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(503)

    # A process of its own, as the hub's client reads its address and cache once, on import.
    script = (
        "import time; time.sleep = lambda seconds: None\n"
        "from inkreel.providers.registry import embedder_for\n"
        "embedder_for('multilingual').embed(['Ahoj'])"
    )
    with HTTPServer(("127.0.0.1", 0), Down) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{hub.server_port}"
        settings = {"HF_ENDPOINT": address, "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "0"}
        command = [sys.executable, "-c", script]
        done = subprocess.run(
            command, env=os.environ | settings, capture_output=True, check=False, timeout=120
        )
        hub.shutdown()
    last_line = done.stderr.decode("utf-8").splitlines()[-1]
    assert "ProviderError: Could not download tokenizer.json" in last_line
    assert REPOSITORY in last_line
