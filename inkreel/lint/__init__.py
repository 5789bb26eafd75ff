"""Finding the habits of machine prose, with no model. `checker.lint` runs the rules."""
