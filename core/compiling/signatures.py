"""A kernel with the types of its arguments, as a line of text that another process can compile."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any


@cache
def listed() -> list[str]:
    """Those that echoline uses, in the order of their first use. `make signatures` writes them."""
    return Path(__file__).with_suffix(".jsonl").read_text("utf-8").splitlines()


def signature(function: Any, arguments: Iterable[Any]) -> str:
    return json.dumps([_name(function), *map(_described, arguments)])


def module_of(line: str) -> str:
    return str(json.loads(line)[0].partition(":")[0])


def parsed(line: str) -> tuple[Any, tuple[Any, ...]]:
    """The kernel, and numba's types."""
    name, *arguments = json.loads(line)
    return resolve_name(name), tuple(map(_type, arguments))


def _name(thing: Any) -> str:
    return f"{thing.__module__}:{thing.__qualname__}"


def _described(kind: Any) -> object:
    from numba import types  # which `status` does without

    if isinstance(kind, types.Array):
        flags = {"readonly": not kind.mutable, "unaligned": not kind.aligned}
        return " ".join([f"{kind.dtype} {kind.ndim} {kind.layout}", *filter(flags.get, flags)])
    if isinstance(kind, types.BaseNamedTuple):
        return {_name(kind.instance_class): list(map(_described, kind))}
    return list(map(_described, kind)) if isinstance(kind, types.BaseTuple) else str(kind)


def _type(described: Any) -> Any:
    from numba import types

    if isinstance(described, list):
        return types.BaseTuple.from_types(list(map(_type, described)))
    if isinstance(described, dict):
        ((name, fields),) = described.items()
        return types.BaseTuple.from_types(list(map(_type, fields)), resolve_name(name))
    name, *array = described.split()
    if name == "packed":
        return resolve_name("echoline.core.packed:Packed")._numba_type_
    scalar = types.boolean if name == "bool" else getattr(types, name)
    if not array:
        return scalar
    dimensions, layout, *flags = array
    return types.Array(
        scalar, int(dimensions), layout, "readonly" in flags, aligned="unaligned" not in flags
    )
