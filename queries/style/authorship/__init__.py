"""Who wrote a text."""
