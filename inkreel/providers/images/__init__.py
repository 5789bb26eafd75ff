"""Painters: providers of pictures."""
