"""Speech for episodes and audiobooks: speaking, proof-listening and retakes."""
