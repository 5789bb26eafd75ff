"""Books out: EPUB, and what shops ask for."""
