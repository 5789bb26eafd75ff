"""Tables, migrations, the search index and the workspace's files."""
