"""Language models, and typed answers from them."""
