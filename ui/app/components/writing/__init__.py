"""Commissioning, planning and reviewing Arthur's work."""
