"""What is true in a story, and what contradicts it."""
