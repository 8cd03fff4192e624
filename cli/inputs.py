"""How every command reads the documents that it is given."""

from collections.abc import Iterator, Sequence

import echoline

from . import options
from .group import readable

reading = options.together()


def read(
    paths: Sequence[str], labels: "echoline.Labels | None" = None
) -> Iterator["echoline.Document"]:
    """The documents that can be read. Each of the others is reported, and fails the command."""
    return readable(echoline.read_documents(paths, labels))


def template(paths: Sequence[str]) -> str | None:
    """An unreadable template stops the command, since every figure would be too high."""
    texts = []
    for document in echoline.read_documents(paths):
        if isinstance(document, echoline.InputError):
            raise document
        texts.append(document.text)
    return "\n\n".join(texts) or None
