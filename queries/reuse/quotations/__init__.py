"""Check each quotation of a text against the library: where it stands, and what was altered."""
