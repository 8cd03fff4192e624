"""What an index run must add, change and drop."""
