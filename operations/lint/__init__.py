"""House style: the banned phrases, and the lint that holds prose to them."""
