"""Users' text, made harmless for a terminal and short enough for a table."""

import os
import re
from collections.abc import Iterable
from pathlib import PurePath

from echoline.wording import printable

_BLANKS = re.compile(r"\s+")


def one_line(text: str) -> str:
    return printable(_BLANKS.sub(" ", text))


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
