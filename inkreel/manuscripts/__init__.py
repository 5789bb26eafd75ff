"""Importing a manuscript: readers gather the evidence, and `structure` decides."""
