"""Near-duplicates, and a corpus without them."""
