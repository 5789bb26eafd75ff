"""The author's GPU: detecting it, installing torch for it, and a remote worker's files."""
