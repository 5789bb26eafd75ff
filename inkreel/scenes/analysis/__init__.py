"""Finding the setting, mood and titles of scenes, with word lists and no model."""
