"""A module per format, whose `read` takes bytes. They run only in a parser's process."""
