"""Importing a manuscript: `readers` parse a file into blocks, `structure` finds its chapters."""
