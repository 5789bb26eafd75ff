"""A book's chapters, cast, details, import and locking."""
