"""The views over a warehouse."""
