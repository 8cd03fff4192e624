"""What every floor uses, with no knowledge of documents or warehouses."""
