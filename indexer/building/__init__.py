"""Documents to the tables of a segment. `segment` writes them all, and the rest make them."""
