"""Where one text came from: seeds in the index, their alignment, and the choice of passages."""
