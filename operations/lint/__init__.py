"""House style: the workspace's banned phrases, and linting files against them."""
