"""Proof-listening and pronunciations."""
