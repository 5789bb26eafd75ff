"""The interfaces: each parses a request, calls one operation, and shows the result."""
