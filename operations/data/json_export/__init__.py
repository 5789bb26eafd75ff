"""Records as JSON files: `export bookstore`, `export studio` and `import-data`."""
