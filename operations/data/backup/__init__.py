"""Backups of the whole workspace, daily copies of its database, and restoring either."""
