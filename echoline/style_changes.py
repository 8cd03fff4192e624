"""Changes of style within one text."""

__all__: list[str] = []
