"""Runs Prefect, and starts and resumes runs on it."""
