"""Choosing providers and models, and seeing that they work."""
