"""What a warehouse remembers besides its documents: their changes, and those that were removed."""
