"""The passages that one query shares with one source."""

from .detector import align
from .match import Box, Match

__all__ = ["Box", "Match", "align"]
