"""The public bookstore: releasing chapters, what visitors read, and their questions to Vega."""
