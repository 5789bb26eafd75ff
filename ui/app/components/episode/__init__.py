"""The views of an episode's page."""
