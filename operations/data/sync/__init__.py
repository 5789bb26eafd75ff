"""Keeping a server's published books equal to the author's, through a shared folder."""
