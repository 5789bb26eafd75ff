"""The watchlist on the Dashboard page."""
