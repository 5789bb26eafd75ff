"""From text to timed speech: pronunciation, synthesis, timing and proof-listening."""
