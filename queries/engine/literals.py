"""Values as SQL, for the one kind of statement that takes no parameters."""

from base64 import b64encode
from collections.abc import Iterable
from numbers import Integral, Real
from operator import index


def encoded(text: str) -> str:
    """A text goes as base64, so that none of its characters is ever read as SQL."""
    return f"'{b64encode(text.encode('utf-8', 'replace')).decode()}'"


def decoded(expression: str) -> str:
    return f"decode(from_base64({expression}))"


def literal(value: object) -> str:
    match value:
        case None:
            return "NULL"
        case bool():
            return str(value)
        case Integral():
            return f"{int(value)}"
        case Real():
            return f"'{float(value)}'::DOUBLE"
        case str():
            return decoded(encoded(value))
        case Iterable():  # in quotes, or the parser would make a node of each number
            return f"'{list(map(index, value))}'::BIGINT[]"
    raise TypeError(f"Expected a text, a number or a list of numbers, not {value!r}.")
