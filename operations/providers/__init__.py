"""Which provider has each role, and what its calls cost."""
