"""The passages that one query shares with one source."""

from .bitext import Alignment, Box
from .detector import align

__all__ = ["Alignment", "Box", "align"]
