"""What all dumps have in common: records, the batches in which they are parsed, and pages."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import IO, Any, NamedTuple
from urllib.parse import quote

from ....core.imprint import Imprint
from ....core.outline import Heading, sections_under
from ..options import MB, Unreadable, damaged
from ..plain import Text, well_formed

_BATCH_BYTES, _BATCH_RECORDS = 2 * MB, 2000

Block = tuple[int, str]  # a heading with its level, or at level 0 a paragraph


class NeedsExtra(Unreadable):
    """It can be read once a library is installed."""


class Record(NamedTuple):
    content: bytes
    about: Any = None  # what the rest of the dump says of it


class Page(NamedTuple):
    site: str  # these two name it, in whichever dump it comes
    key: str
    read: Text
    changed_at: str | None = None


def batches(kind: str, stream: IO[bytes]) -> Iterator[list[Record]]:
    """Those before a fault still come."""
    batch, size = list[Record](), 0
    try:
        for record in import_module(f".{kind}", __package__).records(stream):
            batch.append(record)
            size += len(record.content)
            if size >= _BATCH_BYTES or len(batch) == _BATCH_RECORDS:
                yield batch
                batch, size = [], 0
    except Unreadable:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def parsed(kind: str, record: Record) -> list[Page | Unreadable]:
    """A page with no prose is left out."""
    reader, found = import_module(f".{kind}", __package__), list[Page | Unreadable]()
    try:
        found += (_storable(page) for page in reader.pages(record) if page.read.text)
    except Unreadable as error:
        found.append(error)
    except Exception as error:  # on bad input a parser may raise anything
        found.append(Unreadable(f"has a page that {damaged('a page', error)}"))
    return found


def _storable(page: Page) -> Page:
    imprint = Imprint(*(well_formed(one) if one else None for one in page.read.imprint))
    read = page.read._replace(text=well_formed(page.read.text), imprint=imprint)
    return page._replace(site=well_formed(page.site), key=well_formed(page.key), read=read)


def outlined(blocks: Iterable[Block], imprint: Imprint) -> Text:
    """A heading with nothing under it is left out."""
    parts, headings, waiting, size = [], [], list[Block](), 0
    for level, text in blocks:
        if not text:
            continue
        if level:
            waiting = [*(one for one in waiting if one[0] < level), (level, text)]
            continue
        for its_level, title in waiting:
            headings.append(Heading(title, its_level, size))
            parts.append(title)
            size += len(title) + 2
        waiting.clear()
        parts.append(text)
        size += len(text) + 2
    text = "\n\n".join(parts)
    return Text(text, sections=sections_under(headings, len(text)), imprint=imprint)


def wiki_link(start: str, title: str) -> str:
    return start + quote(title.replace(" ", "_"), safe=";@$!*(),/~:")


def day(timestamp: str | None) -> str | None:
    return timestamp[:10] if timestamp else None
