"""The views of the Canon page."""
