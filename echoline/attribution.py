"""Who wrote a text."""

__all__: list[str] = []
