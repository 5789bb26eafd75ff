"""Piper, the embedded narrator."""
