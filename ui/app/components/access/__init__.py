"""Signing in, and the audit log."""
