"""Runs, the long jobs that flows carry out: their queue, lifecycle and schedules."""
