"""The views of Dash's office."""
