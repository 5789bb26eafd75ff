"""The pieces of Arthur's workspace."""
