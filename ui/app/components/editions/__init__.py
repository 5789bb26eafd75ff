"""A book's audiobook, EPUB and KDP files, and an episode's shorts."""
