"""Which documents share something with a text, and where."""
