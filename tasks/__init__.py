"""The slow or fallible steps of flows, each with its retry policy and progress."""
