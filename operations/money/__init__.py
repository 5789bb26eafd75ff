"""What providers cost: before, during and after their calls."""
