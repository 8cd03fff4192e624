"""Findings, and the documents of queued jobs, as the database stores them."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from ...core.byline import Byline
from ...core.errors import InputError, ResultWarning
from ...core.outline import sections_of
from ...core.records import from_row, plain
from ...indexer.document import Document
from ...indexer.reading import ocr
from ...indexer.reading.documents import Read
from ...indexer.reading.options import Progress
from ...queries.reuse.passages.results import Finding
from ...warehouse.schema import digest, hand_in_of
from ..reading import read_uploads

Upload = tuple[str | None, bytes]  # with no name, it holds documents that were read already


class Source(NamedTuple):
    name: str
    byline: Byline
    peer: str | None


class Summary(NamedTuple):
    """What erasure must know of a finding, so that it need not read them all."""

    byline: Byline
    text: str  # its digest
    sources: list[Source]


def to_json(value: object) -> str:
    return json.dumps(plain(value, is_whole=True), ensure_ascii=False)


def encoded(finding: Finding) -> tuple[str | None, str, str]:
    """Its `author`, `traces` and `finding`."""
    sources = [Source(one.source, one.byline, one.peer) for one in finding.named_sources]
    summary = Summary(finding.byline, digest(finding.text), sources)
    return finding.author, to_json(summary), to_json(finding)


def decoded(fields: dict[str, Any]) -> Finding:
    return from_row(Finding, fields, searched_at=datetime.fromisoformat(fields["searched_at"]))


def as_upload(read: Iterable[Read]) -> Upload:
    return None, to_json([vars(one) for one in read]).encode()


def reading_of(options: Mapping[str, Any], progress: Progress | None = None) -> dict[str, Any]:
    """How a job with these options reads. If `ocr` is None, it is used where it is needed."""
    asked = options.get("ocr", False)
    is_sparing = asked is None and ocr.is_available()
    columns = {name: options.get(name) for name in ("text_column", "id_column")}
    is_on = bool(asked or is_sparing)
    return {"ocr": is_on and (progress or True), "ocr_sparingly": is_sparing, **columns}


def documents_in(uploads: list[Upload], **options: Any) -> Iterator[Read]:
    yield from read_uploads([(name, content) for name, content in uploads if name], **options)
    for fields in (one for name, some in uploads if not name for one in json.loads(some)):
        hand_in = hand_in_of(fields["hand_in"])
        if "cause" in fields:
            yield InputError(fields["name"], fields["cause"], hand_in)
        else:
            warnings = tuple(ResultWarning(**one) for one in fields["warnings"])
            fields |= {"hand_in": hand_in, "sections": sections_of(fields.get("sections"))}
            yield replace(Document(**fields), warnings=warnings, provenance=())


def byline_of(read: Read) -> Byline:
    return read.byline if isinstance(read, Document) else Byline.of(None, read.hand_in)
