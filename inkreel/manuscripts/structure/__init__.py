"""Deciding what a parsed file's paragraphs are: story, headings, or no part of the book."""
