"""Self-contained HTML pages."""

__all__: list[str] = []
