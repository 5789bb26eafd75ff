"""The agents and their prompts. They take values and tools, and return values."""
