"""Users' text, made harmless for a terminal and short enough for a table."""

import os
import re
from collections.abc import Iterable
from pathlib import PurePath

# Control codes, and the marks that reverse or break the line that they stand in.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_BLANKS = re.compile(r"\s+")


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(_BLANKS.sub(" ", text))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def percent(share: float) -> str:
    """Only nothing is 0%, and only everything is 100%."""
    rounded = f"{share:.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(rounded, rounded) if 0 < share < 1 else rounded


class Names:
    """Shortens paths by what they all have in common, so that no two come out alike."""

    def __init__(self, folders: Iterable[str | None]) -> None:
        paths = [PurePath(os.path.abspath(folder)).parts for folder in folders if folder]  # noqa: PTH100
        shared = os.path.commonprefix(paths)
        self._base = PurePath(*shared) if len(shared) > 1 else None

    def __call__(self, name: str) -> str:
        path, here = PurePath(name), PurePath(os.getcwd())  # noqa: PTH109
        if len(here.parts) > 1 and path.is_relative_to(here):
            name = str(path.relative_to(here))
        elif self._base and path.is_relative_to(self._base):
            name = str("…" / path.relative_to(self._base))
        return printable(name)
