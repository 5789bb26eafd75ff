"""Arthur, the novelist: his prompts, and the checks of what the model answers."""
