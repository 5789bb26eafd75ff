"""Cutting a chapter into scenes, and writing each scene's briefs."""
