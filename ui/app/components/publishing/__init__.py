"""Publishing chapters, and the parts of the public pages."""
