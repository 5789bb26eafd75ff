"""Deciding what a draft's paragraphs are: story, headings, or no part of the book."""
