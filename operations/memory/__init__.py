"""Story memory: filling it from locked chapters, keeping facts in it, and searching it."""
