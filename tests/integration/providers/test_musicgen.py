import subprocess
import sys
import weakref
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from inkreel.checks import Outcome
from inkreel.errors import NotFound, ProviderError
from inkreel.providers.context import ProviderContext
from inkreel.providers.music.musicgen_checkpoints import checkpoint_of
from inkreel.providers.protocols import MusicBrief
from inkreel.providers.registry import composer_for
from tests.support.needs import needs
from tests.support.services.tiny_musicgen import RATE, tiny_musicgen

BRIEF = MusicBrief("calm piano", 60, "D minor", 10, 0.8, seed=3)
real_model = needs("torch", "transformers")


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield {n: tiny_musicgen(tmp_path_factory.mktemp("tiny model"), n) for n in (1, 2)}
    torch.set_num_threads(threads)


@pytest.fixture
def model_class():
    from transformers import MusicgenForConditionalGeneration

    return MusicgenForConditionalGeneration


def composer_of(model, **hooks):
    return composer_for(f"musicgen:{model}", ProviderContext(**hooks))


@real_model
@pytest.mark.parametrize("seconds", [10, 30, 31, 71])
@pytest.mark.parametrize("channels", [1, 2])
def test_a_take_is_stereo_of_the_exact_length(folders, channels, seconds):
    audio = composer_of(folders[channels]).compose(replace(BRIEF, seconds=seconds))

    assert (audio.rate, audio.samples.shape) == (RATE, (seconds * RATE, 2))
    assert audio.samples.dtype == np.float32
    assert 0.01 < np.abs(audio.samples[-RATE:]).max() <= 1
    assert np.array_equal(*audio.samples.T) == (channels == 1)


@real_model
def test_the_same_brief_repeats_and_every_part_of_it_matters(folders):
    composer = composer_of(folders[1])
    first = composer.compose(BRIEF).samples

    assert np.array_equal(composer.compose(BRIEF).samples, first)
    changes = {"seed": 4, "prompt": "tense", "bpm": 120, "key": "F", "temperature": 0, "top_p": 0.3}
    for name, value in changes.items():
        other = composer.compose(replace(BRIEF, **{name: value})).samples
        assert not np.array_equal(other, first), name


@real_model
@pytest.mark.parametrize("channels", [1, 2])
def test_a_long_take_sounds_as_if_decoded_in_one_piece(folders, channels, monkeypatch):
    import torch
    from transformers import EncodecModel

    decode, windows, codecs = EncodecModel.decode, [], set()

    def recording(codec, codes, **options):
        windows.append(codes)
        codecs.add(codec)
        return decode(codec, codes, **options)

    monkeypatch.setattr(EncodecModel, "decode", recording)
    left = composer_of(folders[channels]).compose(replace(BRIEF, seconds=75)).samples[:, 0]

    first, *later = windows[::channels]
    assert [codes.shape[-1] / 2 for codes in (first, *later)] == [30, 30, 30, 15]
    for before, after in zip([first, *later], later, strict=False):
        assert torch.equal(before[..., -20:], after[..., :20])
    codes = torch.cat([first, *(codes[..., 20:] for codes in later)], dim=-1)
    with torch.no_grad():
        whole = decode(codecs.pop(), codes, [None]).audio_values[0, 0].cpu().numpy()
    whole *= np.abs(left).max() / np.abs(whole).max()
    assert np.abs(left - whole).max() < 0.01 * np.abs(whole).max()


@real_model
@pytest.mark.parametrize(("top_p", "limits"), [(0.95, set()), (1, {250})])
def test_sampling_is_limited_as_in_audiocraft(folders, monkeypatch, top_p, limits):
    from transformers import TopKLogitsWarper

    limit_scores, applied = TopKLogitsWarper.__call__, set()

    def recording(warper, input_ids, scores):
        applied.add(warper.top_k)
        return limit_scores(warper, input_ids, scores)

    monkeypatch.setattr(TopKLogitsWarper, "__call__", recording)
    composer_of(folders[1]).compose(replace(BRIEF, top_p=top_p))
    assert applied == limits


@real_model
def test_the_model_loads_once_for_a_batch_and_is_let_go(folders, model_class, monkeypatch):
    generate, models = model_class.generate, []

    def recording(model, **options):
        models.append(weakref.ref(model))
        return generate(model, **options)

    monkeypatch.setattr(model_class, "generate", recording)
    composer = composer_of(folders[1])
    composer.compose(BRIEF)
    composer.compose(BRIEF)
    assert models[0]() is models[1]() is not None

    composer.release()
    assert models[0]() is None


@real_model
def test_cancelling_stops_a_take_as_itself(folders):
    class Cancelled(Exception):
        pass

    def cancel(_):
        raise Cancelled

    with pytest.raises(Cancelled):
        composer_of(folders[1], pause=cancel).compose(replace(BRIEF, seconds=600))


@real_model
def test_a_full_card_suggests_a_smaller_model(folders, model_class, monkeypatch):
    import torch

    def full(*_, **__):
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")

    monkeypatch.setattr(model_class, "generate", full)
    with pytest.raises(ProviderError, match=r"ran out of memory.*smaller MusicGen"):
        composer_of(folders[1]).compose(BRIEF)


@real_model
def test_a_hub_that_cannot_be_reached_is_named(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(ProviderError, match=r"Could not reach huggingface.co to download a/b"):
        composer_of("a/b").compose(BRIEF)


@real_model
def test_a_folder_without_a_musicgen_is_explained(folders, tmp_path):
    composer = composer_of(tmp_path)
    with pytest.raises(NotFound, match=r"no config\.json"):
        composer.compose(BRIEF)
    assert composer.checks()[0].outcome is Outcome.FAILED
    assert composer_of(folders[1]).checks()[0].outcome is Outcome.PASSED

    (tmp_path / "config.json").write_text('{"model_type": "t5"}', "utf-8")
    with pytest.raises(ProviderError, match="is a t5 model"):
        composer.compose(BRIEF)


def test_models_are_named_by_size_hub_id_or_folder(tmp_path):
    assert checkpoint_of("stereo-small") == "facebook/musicgen-stereo-small"
    assert checkpoint_of("someone/tuned-1.2") == "someone/tuned-1.2"
    assert checkpoint_of(str(tmp_path)) == str(tmp_path)
    for unknown in ("huge", str(tmp_path / "gone")):
        with pytest.raises(NotFound, match="small, medium or large"):
            checkpoint_of(unknown)


@pytest.mark.parametrize("provider", ["musicgen", "audiocraft"])
def test_credits_name_the_model_but_not_its_path_and_the_licence_is_flagged(provider):
    composer = composer_for(provider)
    assert (composer.name, composer.credit()) == (f"{provider}:medium", "MusicGen medium (Meta)")
    assert "CC-BY-NC" in composer.restriction()
    assert composer_for(rf"{provider}:C:\Users\Jan\harps").credit() == "MusicGen (harps)"


def test_naming_a_composer_imports_nothing_heavy():
    source = (
        "import sys; from inkreel.providers.registry import composer_for\n"
        "for name in 'ace-step', 'musicgen', 'audiocraft':\n"
        "    composer_for(name).credit(), composer_for(name).restriction()\n"
        "sys.exit(str({'torch', 'transformers', 'numpy'} & set(sys.modules) or '') or 0)"
    )
    subprocess.run([sys.executable, "-c", source], cwd=Path(__file__).parents[3], check=True)
