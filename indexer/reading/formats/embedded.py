"""A file within a document, such as a mail's attachment, whose text is part of that document."""

from importlib import import_module

from ....core.errors import ResultWarning
from .. import kinds
from ..options import Unreadable
from ..plain import Text, decode
from ..zips import package
from .prose import Prose


def embed(prose: Prose, name: str, content: bytes) -> None:
    try:
        found = _read(prose, name, content)
    except Exception as error:  # on bad input a parser may raise anything
        cause = str(error) if isinstance(error, Unreadable) else "is damaged."
        prose.warnings.append(ResultWarning("unread", f"{name}, within it, {cause}"))
        return
    prose.warnings += found.warnings
    prose.verbatim(found.text)


def _read(prose: Prose, name: str, content: bytes) -> Text:
    kind = kinds.kind_of(name, content[: kinds.HEAD_BYTES])
    kind = kinds.kind_of_zip(package(content).namelist()) if kind == "zip" else kind
    if kind == "picture" and not prose.ocr:
        from .html import picture  # which is slow to import

        if not (shown := picture(content)).area:
            raise Unreadable("is a picture. Give --ocr to read it.")
        prose.picture(shown)
        return Text("")
    if kind in kinds.PARSED:
        found: Text = import_module(f".{kind}", __package__).read(content, prose.ocr)
        return found
    if kind in ("zip", "tar", "compressed", "parquet", "arrow", *kinds.DUMPS):
        raise Unreadable("holds other files. Save it apart.")
    return Text(decode(content))
