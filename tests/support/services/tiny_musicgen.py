"""A real MusicGen with random weights, at two frames a second, so that a minute takes a moment."""

from pathlib import Path

RATE = 8000
_CODES = 32
_WORDS = "calm warm tense piano strings pads bpm in major minor A C D F 60 72 120 ,"


def tiny_musicgen(folder, channels=1) -> Path:
    import torch
    import transformers as hf

    pieces = ["<pad>", "</s>", "<unk>", "▁", ",", *(f"▁{word}" for word in _WORDS.split())]
    tokenizer = hf.T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=0)
    config = hf.MusicgenConfig(
        text_encoder=hf.T5Config(
            vocab_size=len(pieces), d_model=16, d_kv=8, d_ff=16, num_layers=1, num_heads=2
        ),
        audio_encoder=hf.EncodecConfig(
            sampling_rate=RATE,
            upsampling_ratios=[10, 10, 8, 5],
            target_bandwidths=[0.04],
            codebook_size=_CODES,
            hidden_size=8,
            num_filters=2,
            num_lstm_layers=1,
            kernel_size=3,
            use_causal_conv=False,
        ),
        decoder=hf.MusicgenDecoderConfig(
            vocab_size=_CODES,
            pad_token_id=_CODES,
            bos_token_id=_CODES,
            hidden_size=16,
            ffn_dim=16,
            num_hidden_layers=1,
            num_attention_heads=2,
            num_codebooks=4 * channels,
            audio_channels=channels,
            initializer_factor=0.3,
        ),
    )
    with torch.random.fork_rng(), torch.no_grad():
        torch.manual_seed(0)
        model = hf.MusicgenForConditionalGeneration(config)
        # Untrained codebooks are all zeros, which would make every take the same.
        for layer in model.audio_encoder.quantizer.layers:
            layer.codebook.embed.normal_()
        for name, weights in model.audio_encoder.decoder.named_parameters():
            if "bias" in name:
                weights.zero_()
        # As loud as music, by way of the last layer's gain.
        codes = torch.randint(_CODES, (1, 1, 4, 20))
        peak = model.audio_encoder.decode(codes, [None]).audio_values.abs().max()
        model.audio_encoder.decoder.layers[-1].conv.parametrizations.weight.original0 *= 0.5 / peak
    model.generation_config = hf.GenerationConfig(
        **dict.fromkeys(["bos_token_id", "pad_token_id", "decoder_start_token_id"], _CODES),
        do_sample=True,
        guidance_scale=3.0,
        max_length=1500,
    )
    model.save_pretrained(folder)
    extractor = hf.EncodecFeatureExtractor(feature_size=channels, sampling_rate=RATE)
    hf.MusicgenProcessor(extractor, tokenizer).save_pretrained(folder)
    return Path(folder)
