"""Channels and uploads."""
