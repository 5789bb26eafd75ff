"""Manuscripts in, books out."""
