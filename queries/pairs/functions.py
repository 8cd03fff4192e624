"""These methods as SQL functions."""
