"""Speech for episodes and audiobooks: scripts, speaking, proof-listening and pronunciations."""
