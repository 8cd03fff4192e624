"""Entropy, keywords and concepts."""

__all__: list[str] = []
