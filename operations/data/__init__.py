"""Moving a workspace's data: backups, JSON exports and sync."""
