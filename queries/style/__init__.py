"""How a text is written: its author, its changes of style, and its information."""
