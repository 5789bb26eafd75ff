"""Talking with the agents."""
