"""Exact search, through the suffix arrays. Importing it offers its functions to SQL."""

from . import functions

__all__ = ["functions"]
