"""Keep a mistyped statement from writing over the warehouse, which DuckDB would allow."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path, PurePath

import duckdb

from ...core.errors import UsageError
from ...warehouse.storage import Root

_WRITING = {"copy", "export", "attach"}
_BEFORE_TARGET = {"to", "database", "attach", "exists"}


def refuse_writes_into(root: Root, query: str, parameters: Iterable[object] = ()) -> None:
    """Check the paths that COPY, EXPORT and ATTACH name. It guards against slips, not attacks."""
    utf8 = query.encode()
    starts = [start for start, _ in duckdb.tokenize(query)]
    tokens = [utf8[a:b].decode().strip() for a, b in pairwise([*starts, len(utf8)])]
    if _WRITING.isdisjoint(token.lower() for token in tokens):
        return
    for before, token in pairwise(tokens):
        if before.lower() in _BEFORE_TARGET:
            # A target that is not spelled out is a parameter.
            targets = [_unquoted(token)] if token[0] not in "$?(" else map(str, parameters)
            for target in targets:
                if is_inside(target, root):
                    raise UsageError(f"{target} is inside the warehouse. Write somewhere else.")
                if "overwrite" in map(str.lower, tokens) and is_inside(root, target):
                    raise UsageError(f"OVERWRITE would empty {target}, which holds the warehouse.")


def is_inside(inner: Root, outer: Root) -> bool:
    def resolved(place: Root) -> PurePath:
        return PurePath(place) if "://" in str(place) else Path(place).expanduser().resolve()

    return resolved(inner).is_relative_to(resolved(outer))


def _unquoted(token: str) -> str:
    quote = token[0]
    return token[1 : token.rindex(quote)].replace(quote * 2, quote) if quote in "'\"" else token
