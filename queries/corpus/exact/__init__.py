"""Exact search, through the suffix arrays."""
