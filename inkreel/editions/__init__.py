"""A book's editions: EPUB, M4B, Kindle's form and the public pages' labels."""
