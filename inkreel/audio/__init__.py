"""Sound in blocks, so that memory does not grow with the length of an episode."""
