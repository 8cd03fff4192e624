"""The measures of information, as SQL functions."""

from . import entropy_functions, subject_functions

__all__ = ["entropy_functions", "subject_functions"]
