"""The published side: what visitors may ask, and how the owner decides what that is."""
