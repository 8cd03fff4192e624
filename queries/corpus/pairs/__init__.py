"""Every document against every other."""
