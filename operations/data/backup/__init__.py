"""Backups of the whole workspace, daily copies of its database, and restoring either."""

from operations.data.backup.database_copies import back_up_database

__all__ = ["back_up_database"]
