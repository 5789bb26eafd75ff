"""Proof-listening: hearing a recording back, and finding where it departs from its text."""
