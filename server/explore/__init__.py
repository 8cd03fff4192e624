"""What the Explore page asks of the library."""
