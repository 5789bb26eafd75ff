"""Composers: providers of music."""
