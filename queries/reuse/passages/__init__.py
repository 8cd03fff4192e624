"""From a query to its finding: what to leave out, where to look, which source to name."""
