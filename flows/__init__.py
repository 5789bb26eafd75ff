"""Prefect flows and their gates."""
