"""Queries that several features share."""
