"""Embedders: providers of vectors for search."""
