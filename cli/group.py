"""What every command shares: failures as one line each, and the exit status."""

import gc
import io
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import click

from ..core.scratch import erase_abandoned, erase_on_signals
from ..core.wording import printable
from .lazy import api

FAILED, WRONG_USAGE, ABOVE_LIMIT = 1, 2, 3

Item = TypeVar("Item")


class _WithoutPandas:
    """Arrow would import it, where it is installed, only to learn that a list is no data frame."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


class Commands(click.Group):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Run as a process of its own, whose time goes mostly on imports."""
        # The libraries' objects are no garbage: look through them seldom, and not at the exit.
        gc.set_threshold(25_000)
        sys.meta_path.insert(0, _WithoutPandas())
        # Arrow's own allocator takes huge pages, and the system must clear each one whole.
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
        erase_on_signals()
        erase_abandoned()
        try:
            # On Windows click would expand every glob, also that of `--ignore "*.bak"`.
            return super().__call__(*args, windows_expand_args=False, **kwargs)
        finally:
            gc.freeze()

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # Windows would write a pipe in a code page that lacks most letters.
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        logging.basicConfig(format="%(message)s")
        logging.getLogger("echoline").setLevel(logging.INFO)
        try:
            super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except OSError as error:
            fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        except api.UsageError as error:
            say(str(error))
            ctx.exit(WRONG_USAGE)
        except api.EcholineError as error:
            fail(*str(error).splitlines() if isinstance(error, api.SqlError) else [str(error)])
        ctx.exit(min(ctx.meta.get("statuses", [0])))


def say(message: str) -> None:
    click.echo(printable(message), err=True)


def fail(*lines: str, status: int = FAILED) -> None:
    """Report a failure and carry on. Of several statuses, the lowest is the command's."""
    for line in lines:
        say(line)
    click.get_current_context().meta.setdefault("statuses", []).append(status)


def unread(error: "api.InputError") -> None:
    """Report an input that could not be read, and remember it for the report."""
    fail(str(error))
    failures().append(error)


def failures() -> list["api.InputError"]:
    found: list[api.InputError] = click.get_current_context().meta.setdefault("failures", [])
    return found


def readable(items: Iterable["Item | api.InputError"]) -> Iterator[Item]:
    """Pass on the inputs that could be read, and report the others."""
    for item in items:
        if isinstance(item, api.InputError):
            unread(item)
        else:
            yield item
