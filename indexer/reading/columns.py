"""Find a row's columns by name. A name with dots may lead into nested ones."""

from collections.abc import Iterator, Mapping
from typing import Any

Path = tuple[str, ...]


def find(row: Mapping[str, Any], name: str) -> Path | None:
    """A column of the very name outranks one in another case, and that a nested one."""
    if name in row:
        return (name,)
    folded = name.casefold()
    for column in row:
        if str(column).strip().casefold() == folded:
            return (column,)
    outer, _, inner = name.partition(".")
    if inner and (start := find(row, outer)):
        for part in leaves(row[start[0]]):
            if isinstance(part, Mapping) and (rest := find(part, inner)):
                return start + rest
    return None


def value_at(value: Any, path: Path) -> Any:
    """A path through a list gives a list."""
    if not path:
        return value
    if len(path) == 1 and type(value) is dict:  # the usual case, and the tests below are slow
        return value.get(path[0])
    if isinstance(value, list | tuple):
        return [value_at(one, path) for one in leaves(value)]
    return value_at(value.get(path[0]), path[1:]) if isinstance(value, Mapping) else None


def without(value: Any, path: Path) -> Any:
    if len(path) == 1 and type(value) is dict:
        (rest := value.copy()).pop(path[0], None)
        return rest
    if isinstance(value, list | tuple):
        return [without(one, path) if isinstance(one, Mapping) else one for one in value]
    if not isinstance(value, Mapping) or path[0] not in value:
        return value
    rest = dict(value)
    if path[1:]:
        rest[path[0]] = without(rest[path[0]], path[1:])
    else:
        del rest[path[0]]
    return rest


def leaves(value: Any) -> Iterator[Any]:
    """What lists within lists hold, in order."""
    left = [value]
    while left:
        if isinstance(one := left.pop(), list | tuple):
            left += reversed(one)
        elif one is not None:
            yield one
