"""The wiki's pages, and the owner's controls for them."""
