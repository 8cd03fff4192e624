"""Failures that a user can act on. Each message names the thing, the cause and the way out."""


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


class UsageError(EcholineError, ValueError):
    """An argument makes no sense."""


class SqlError(EcholineError):
    """DuckDB refused a statement."""


class ClusterError(EcholineError):
    """The Dask cluster cannot do the work."""
