"""Words in their context: patterns, concordances and collocates."""
