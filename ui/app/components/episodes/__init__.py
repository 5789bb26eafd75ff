"""A project's settings, its episodes, and the views of an episode's page."""
