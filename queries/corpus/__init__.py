"""Questions about the stored documents themselves: their words, and what they share."""
