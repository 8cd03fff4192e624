"""A process that runs strangers' SQL gives up, for good, the functions that reach outside."""

from threading import Event

from .errors import UsageError

CONFINED = Event()


def refuse_if_confined(what: str) -> None:
    if CONFINED.is_set():
        raise UsageError(f"SQL from the web cannot {what}. Use `echoline sql` for that.")
