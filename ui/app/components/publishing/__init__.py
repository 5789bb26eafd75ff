"""The parts of the public pages."""
