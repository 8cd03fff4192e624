"""Measures of one text or between two, which need no warehouse."""
