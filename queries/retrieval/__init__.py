"""Probes of the stored indexes: which documents share something with a text, and where."""
