"""The views of the pages of a book and its chapters."""
