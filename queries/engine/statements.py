"""What the words of a user's SQL tell before it runs."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path, PurePath

import duckdb

from ...core.errors import UsageError
from ...warehouse.schema import DOCUMENTS
from ...warehouse.storage import Root

# A condition of these words alone reads no table, no file and no clock.
_FIXED_WORDS = {*DOCUMENTS.schema.names, "authors"} | set(
    "and or not in is null true false between like ilike glob similar to escape cast try_cast as "
    "int integer bigint double date varchar lower upper contains starts_with ends_with "
    "list_contains regexp_matches coalesce".split()
)
_WRITING = {"copy", "export", "attach"}
_BEFORE_TARGET = {"to", "database", "attach", "exists"}


def is_fixed(where: str) -> bool:
    words = (duckdb.token_type.identifier, duckdb.token_type.keyword)
    return all(text.lower() in _FIXED_WORDS for text, kind in _tokens(where) if kind in words)


def _tokens(query: str) -> list[tuple[str, object]]:
    utf8 = query.encode()
    tokens = pairwise([*duckdb.tokenize(query), (len(utf8), None)])
    return [(utf8[start:stop].decode().strip(), kind) for (start, kind), (stop, _) in tokens]


def refuse_writes_into(root: Root, query: str, parameters: Iterable[object] = ()) -> None:
    """DuckDB would let COPY, EXPORT and ATTACH write there. This guards against slips alone."""
    tokens = [text for text, _ in _tokens(query)]
    if _WRITING.isdisjoint(token.lower() for token in tokens):
        return
    for before, token in pairwise(tokens):
        if before.lower() in _BEFORE_TARGET:
            # A target that is not spelled out is a parameter.
            targets = [_unquoted(token)] if token[0] not in "$?(" else map(str, parameters)
            for target in targets:
                if _is_inside(target, root):
                    raise UsageError(f"{target} is inside the warehouse. Write somewhere else.")
                if "overwrite" in map(str.lower, tokens) and _is_inside(root, target):
                    raise UsageError(f"OVERWRITE would empty {target}, which holds the warehouse.")


def _is_inside(inner: Root, outer: Root) -> bool:
    def resolved(place: Root) -> PurePath:
        return PurePath(place) if "://" in str(place) else Path(place).expanduser().resolve()

    return resolved(inner).is_relative_to(resolved(outer))


def _unquoted(token: str) -> str:
    quote = token[0]
    return token[1 : token.rindex(quote)].replace(quote * 2, quote) if quote in "'\"" else token
