"""A learning platform's export: which of its files each student handed in.

An export is recognised as a whole, since one name alone cannot tell a group from a person, a
namesake from a second file, or Canvas from someone's own way of naming files.
"""

from .contents import read_as, within
from .recognition import in_archive, on_disk, recognised

__all__ = ["in_archive", "on_disk", "read_as", "recognised", "within"]
