"""The places of one passage, across all documents."""
