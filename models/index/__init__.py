"""The vectors and keywords of story memory: the only raw SQL outside migrations."""
