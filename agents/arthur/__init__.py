"""Arthur, the novelist: his questions to a language model, and what he makes of the answers."""
