"""The faces: they parse, call one operation, and show."""
