"""Segments of formats 1 and 2. One function makes their lists anew, for readers and writers.

Those formats guessed a student from a file's name each time, and stored the guess as the author.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.byline import Byline, HandIn
from ..core.errors import DamageError
from ..core.imprint import NO_IMPRINT, Imprint
from ..warehouse import format_1
from ..warehouse.contents import Contents
from ..warehouse.draft import revise, rewrite
from ..warehouse.manifest import SegmentEntry
from ..warehouse.provenance import Provenance
from ..warehouse.schema import CODES, DOCUMENTS, FORMAT, HAND_IN, TEXTS
from ..warehouse.segment import Lists, Segment
from ..warehouse.writer import Writer
from .reading import exports

# The forms from which an author was guessed. It stands in the place of the braces.
_GUESSED = (
    r"(?:^|[/-]){}_\d+_assignsubmission_",
    r"(?:^|/){}_(?:LATE_|late_)?[1-9]\d\d+_(?:[1-9]\d\d\d+_|(?:text|link)\.html)",
    r"_{}_(?:attempt|poging|intento|Versuch)_\d\d\d\d-",
)


def upgrade(contents: Contents, skips_damage: bool = False) -> list[Segment]:
    """Give each older segment today's lists, in memory. Nothing is written."""
    old = contents.where(lambda totals: totals.is_old)
    lists = {}
    for segment in (segment for segment in old if not segment.upgraded):
        with suppress(*[DamageError] if skips_damage else []):
            stored = segment.read(DOCUMENTS)
            is_first = segment.entry.format == 1
            lists[segment] = format_1.lists(stored) if is_first else (stored, segment.provenance())
    sizes: dict[str, int] = {}
    for documents, provenance in lists.values():
        sizes |= dict.fromkeys(_unread(provenance), 0)
        sizes |= zip(documents["name"].to_pylist(), documents["chars"].to_pylist(), strict=True)
    hand_ins = hand_ins_of(sizes)
    for segment, (documents, provenance) in lists.items():
        segment.upgraded = Lists(_with_people(documents, hand_ins), _told(provenance, hand_ins))
    return old


def migrate(writer: Writer) -> None:
    """In one commit, so that a kill leaves one format or the other."""
    while old := upgrade(writer.contents):
        writer.commit([_migrated(segment) for segment in old])


def hand_ins_of(sizes: Mapping[str, int]) -> dict[str, HandIn]:
    """For names that were stored without theirs."""
    names = {name.replace("\\", "/"): name for name in sizes}
    found = exports.recognised({slashed: sizes[name] for slashed, name in names.items()})
    return {names[name]: one.hand_in for name, one in found.items() if one.hand_in}


def byline_of(name: str, author: str | None, hand_in: HandIn | None) -> Byline:
    """A label stays. What was guessed from the name gives way to what the export says."""
    if author and (hand_in or name.count("_") > 1) and _is_guess(name.replace("\\", "/"), author):
        author = None
    if hand_in and author == PurePosixPath(name.replace("\\", "/")).parent.name:
        author = None  # from a folder that is the platform's
    return Byline.of(author, hand_in)


def _is_guess(name: str, author: str) -> bool:
    word, _, number = author.rpartition(" ")  # under anonymous marking
    if word and (f"{word}_{number}_assignsubmission_" in name or f"anon_{number}_" in name):
        return True
    return author in name and any(re.search(f.format(re.escape(author)), name) for f in _GUESSED)


def _with_people(documents: pa.Table, hand_ins: Mapping[str, HandIn]) -> pa.Table:
    names, authors = (documents[column].to_pylist() for column in ("name", "author"))
    bylines = list(map(byline_of, names, authors, map(hand_ins.get, names)))
    columns = dict(zip(documents.column_names, documents.columns, strict=True))
    columns["author"] = [one.author for one in bylines]
    columns["authors"] = [one.authors for one in bylines]
    columns["hand_in"] = pa.array([one.hand_in for one in bylines], HAND_IN)
    labels = documents["metadata"].to_pylist(maps_as_pydicts="lossy")
    imprints = list(map(NO_IMPRINT.labelled, labels))
    columns |= {field: [getattr(one, field) for one in imprints] for field in Imprint._fields}
    columns["fields"] = [None] * len(documents)
    columns |= {"first_indexed_at": columns["indexed_at"], "version": pa.nulls(len(documents))}
    columns["sections"] = [()] * len(documents)
    return pa.table(columns, schema=DOCUMENTS.schema)


def _unread(provenance: Mapping[int, Provenance]) -> Iterator[str]:
    for origins in provenance.values():
        yield from (failure.name for origin in origins for failure in origin.failures)


def _told(
    provenance: dict[int, Provenance], hand_ins: Mapping[str, HandIn]
) -> dict[int, Provenance]:
    """With whose each unread member is."""
    return provenance | {
        slot: tuple(
            one._replace(
                failures=tuple(f._replace(hand_in=hand_ins.get(f.name)) for f in one.failures)
            )
            for one in origins
        )
        for slot, origins in provenance.items()
        if any(one.failures for one in origins)
    }


def _migrated(segment: Segment) -> SegmentEntry:
    assert segment.upgraded
    entry = replace(segment.entry, format=FORMAT)
    with suppress(DamageError):  # which must not keep a document from being removed
        entry = _with_t9(segment, entry)
    return revise(segment.root, entry, segment.upgraded.documents, segment.origins())


def _with_t9(segment: Segment, entry: SegmentEntry) -> SegmentEntry:
    from ..core.packed import binary_column  # numba is imported only if there is work
    from .analysis import Utf8, codes

    texts = segment.read(TEXTS, ["text"])["text"]
    utf8, chars = Utf8.of(texts.to_pylist()), np.array(pc.utf8_length(texts), np.int64)
    t9 = binary_column(pa.large_binary(), *codes.packed_t9(utf8, chars))
    rows = segment.read(CODES, ["segment", "doc_id", "wordlen"]).append_column("t9", t9)
    entry = rewrite(segment.root, entry, CODES, rows.cast(CODES.schema))
    return replace(entry, widths=entry.widths | {"t9": codes.DIGIT_BITS})
