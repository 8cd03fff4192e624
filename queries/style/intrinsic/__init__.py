"""Changes of style within one text."""
