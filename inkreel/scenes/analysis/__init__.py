"""Reading prose for its setting, mood and telling phrases, with word lists and no model."""
