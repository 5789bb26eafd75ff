"""Text as text: markup, sentences, words."""
