"""One reader a format. Each turns a file into a `Draft`."""
