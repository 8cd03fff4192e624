"""How every command reads the documents that it is given."""

from collections.abc import Iterator, Sequence
from typing import Any

import click

from . import options
from .group import readable
from .lazy import api


def _remember(context: click.Context, option: click.Parameter, value: str | None) -> None:
    context.meta.setdefault("reading", {})[option.name] = value


def _option(flag: str, metavar: str, help: str) -> Any:
    """Its value reaches `read` through the context, so a command need not pass it on."""
    return click.option(flag, metavar=metavar, help=help, expose_value=False, callback=_remember)


reading = options.together(
    _option("--language", "CODE", "The documents' language, such as it.  [default: detected]"),
    _option("--text-column", "NAME", "Where a collection's rows have their text.  [default: text]"),
    _option("--id-column", "NAME", "What names a collection's rows.  [default: id]"),
)


def given() -> dict[str, Any]:
    """The options of `reading`, as the API takes them."""
    return dict(click.get_current_context().meta.get("reading", {}))


def read(paths: Sequence[str], labels: "api.Labels | None" = None) -> Iterator["api.Document"]:
    """The documents that can be read. Each of the others is reported, and fails the command."""
    jobs = click.get_current_context().params.get("jobs")
    return readable(api.read_documents(paths, labels, jobs=jobs, **given()))


def template(paths: Sequence[str]) -> str | None:
    """An unreadable template stops the command, since every figure would be too high."""
    texts = []
    for document in api.read_documents(paths, **given()):
        if isinstance(document, api.InputError):
            raise document
        texts.append(document.text)
    return "\n\n".join(texts) or None
