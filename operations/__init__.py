"""All that can be asked of a workspace, as plain functions."""
