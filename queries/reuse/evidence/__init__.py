"""What a match is worth, by what the other documents of a warehouse hold."""
