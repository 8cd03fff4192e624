"""Failures that a user can act on. Each message names the thing, the cause and the way out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from .byline import HandIn


class EcholineError(Exception):
    """Base of every failure that echoline reports on purpose."""


class WarehouseError(EcholineError):
    """The warehouse cannot be opened or written."""


class DamageError(WarehouseError):
    """A stored file is not what was written."""

    def __init__(self, file: str, cause: str) -> None:
        super().__init__(f"{file} is damaged ({cause}). Run `echoline verify` to see what it held.")
        self.file, self.cause = file, cause

    def __reduce__(self) -> tuple[object, ...]:
        return DamageError, (self.file, self.cause)


class ManifestError(WarehouseError):
    """The list of the warehouse's segments is damaged, or is not the latest."""

    def __init__(self, fault: str) -> None:
        super().__init__(fault)
        self.fault = fault

    def __str__(self) -> str:
        return f"{self.fault}. `echoline verify --repair` makes it anew from the segments."


class UsageError(EcholineError, ValueError):
    """An argument makes no sense."""


class ErasureError(UsageError):
    """A name is nobody's, or several people's. Each of the `choices` stands for one person."""

    def __init__(self, message: str, choices: Sequence["Choice"] = ()) -> None:
        super().__init__(message)
        self.choices = list(choices)


class Choice(NamedTuple):
    author: str  # what to ask for
    description: str


class SqlError(EcholineError):
    """DuckDB refused a statement."""


class ClusterError(EcholineError):
    """The Dask cluster cannot do the work."""


class ModelError(EcholineError):
    """The model of meaning is missing, cannot be fetched, or is not the warehouse's."""


class InputError(EcholineError):
    """One input cannot be used. The others still can."""

    def __init__(self, name: str, cause: str, hand_in: HandIn | None = None) -> None:
        super().__init__(name, cause, hand_in)
        self.name, self.cause, self.hand_in = name, cause, hand_in

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}"

    @classmethod
    def from_system(cls, name: str, error: OSError) -> "InputError":
        return cls(name, (error.strerror or str(error)).lower())


@dataclass(frozen=True)
class ResultWarning:
    """Why a figure may not be the whole truth. It goes with the result, and is not raised."""

    kind: str
    message: str


def within(name: str, value: float | None, least: int, most: int | None = None) -> None:
    """Refuse an argument that is out of its range. None is no value."""
    if value is not None and not least <= value <= (inf if most is None else most):
        bounds = f"at least {least}" if most is None else f"from {least} to {most:,}"
        raise UsageError(f"{name} must be {bounds}, not {value}.")


def one_of(name: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        raise UsageError(f"{name} must be one of {', '.join(choices)}, not '{value}'.")
