"""A record's other columns, with their names and types as they came."""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from . import variant

# A leading zero or a plus marks a code or a telephone number.
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,37})(\.[0-9]{1,38})?([eE][+-]?[0-9]{1,2})?")
_FLAGS = {"true": True, "false": False}


class Fields(Mapping[str, Any]):
    """They are held as they are stored, and decoded when they are read."""

    __slots__ = ("stored",)

    def __init__(self, stored: bytes | None = None) -> None:
        self.stored = stored

    @staticmethod
    def of(values: Mapping[str, Any]) -> "Fields":
        if isinstance(values, Fields):
            return values
        return Fields(variant.encode(values)) if values else NO_FIELDS

    def as_dict(self) -> dict[str, Any]:
        return variant.decode(self.stored) if self.stored else {}

    def __getitem__(self, name: str) -> Any:
        value = variant.decode(self.stored, [name]) if self.stored else None
        return self.as_dict()[name] if value is None else value

    def __iter__(self) -> Iterator[str]:
        return iter(self.as_dict())

    def __len__(self) -> int:
        return len(self.as_dict())

    def __bool__(self) -> bool:
        return bool(self.stored)

    def __eq__(self, other: object) -> bool:
        return self.stored == other.stored if isinstance(other, Fields) else self.as_dict() == other

    def __hash__(self) -> int:
        return hash(self.stored)

    def __repr__(self) -> str:
        return repr(self.as_dict())


NO_FIELDS = Fields()


def spelled(cell: str) -> int | float | Decimal | bool | str:
    """The number or the truth value that a text plainly spells, or else the text."""
    if not (number := _NUMBER.fullmatch(cell)):
        return _FLAGS.get(cell.lower(), cell)
    if not number.lastindex:
        return int(cell)
    return float(cell) if Decimal(repr(float(cell))) == Decimal(cell) else Decimal(cell)


def with_labels(
    fields: Mapping[str, Any], old: Mapping[str, str], new: Mapping[str, str]
) -> Fields:
    """After a change of the metadata. A label that stays leaves its field the type that it has."""
    if not (changed := {key for key in (*old, *new) if old.get(key) != new.get(key)}):
        return Fields.of(fields)
    values = Fields.of(fields).as_dict()
    names = {name.strip().lower(): name for name in values}
    for key in changed:
        name = key if key in values else names.get(key, key)
        if key in new:
            values[name] = spelled(new[key])
        else:
            values.pop(name, None)
    return Fields.of(values)


class CellTypes:
    """A table of texts has no types. A column has one if all its cells spell that one."""

    def __init__(
        self, rows: Iterable[Mapping[str, str | None]] = (), version_column: str | None = None
    ) -> None:
        self._version_column = version_column and version_column.strip().lower()
        self._kinds: dict[str, type] = {}
        for row in rows:
            self.see(row)

    def see(self, row: Mapping[str, str | None]) -> None:
        for name, cell in row.items():
            if self._kinds.get(name) is not str and cell and (cell := cell.strip()):
                kind = float if _NUMBER.fullmatch(cell) else bool if cell.lower() in _FLAGS else str
                if "." in cell and name.strip().lower() == self._version_column:
                    kind = str  # 1.10 is not 1.1
                self._kinds[name] = kind if self._kinds.get(name, kind) is kind else str

    def typed(self, row: Mapping[str, str | None]) -> dict[str, Any]:
        return {name: self._value(name, cell or "") for name, cell in row.items()}

    def _value(self, name: str, cell: str) -> Any:
        if not cell.strip():
            return None
        return cell if self._kinds.get(name) is str else spelled(cell.strip())
