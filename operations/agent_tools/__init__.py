"""What each agent is given: its tools, what it sees on a round, and the work it may start."""
