"""The manifest: one numbered JSON file that says which segments make up the warehouse."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from ..core.errors import ManifestError, WarehouseError
from . import format_1
from .erasure import Erased
from .schema import FORMAT


@dataclass(frozen=True)
class FileEntry:
    name: str
    bytes: int
    sha256: str


@dataclass(frozen=True)
class Extras:
    """The optional indexes that a segment has, or that a warehouse wants of all its segments."""

    model: str | None = None  # of meaning: its name and fingerprint
    noisy: bool = False

    def covers(self, wanted: "Extras") -> bool:
        return wanted.model in (None, self.model) and self.noisy >= wanted.noisy


NO_EXTRAS = Extras()


@dataclass(frozen=True)
class SegmentEntry:
    id: str
    format: int
    analysis: str  # the rules and library versions that made its words and stems
    languages: list[str]
    documents: int  # live ones, as are `words` and `chars`
    words: int
    chars: int
    tokens: int  # all that it was built with: a token per word, and a separator per document
    buckets: dict[str, list[int]]  # by language, where its phrases lie and how they are packed
    widths: dict[str, int]  # by table, the bits of a token or a position
    files: dict[str, FileEntry]  # by table
    # The number of the manifest that first listed it as it is now; 0 in format 1.
    commit: int = field(default=0, compare=False)
    extras: Extras = NO_EXTRAS
    # Of its live documents, so that a query need not read their list. Older formats do not say.
    submissions: int | None = None
    parts: int | None = None  # rows of collections, and members of archives

    @property
    def removed(self) -> int:
        """Tokens of documents that no query sees, and that are still in its files."""
        return self.tokens - self.words - self.documents

    @cached_property
    def fields(self) -> dict[str, Any]:
        return asdict(self)

    def to_json(self) -> str:
        return json.dumps(self.fields)

    @staticmethod
    def from_json(content: str) -> "SegmentEntry":
        return _segment(json.loads(content))


@dataclass(frozen=True)
class Totals:
    """Of some segments."""

    segments: int
    documents: int
    words: int
    chars: int
    bytes: int
    languages: list[str]
    analyses: list[str]
    extras: list[Extras]
    formats: list[int]

    @property
    def is_old(self) -> bool:
        return min(self.formats, default=FORMAT) < FORMAT

    @classmethod
    def of(cls, entry: SegmentEntry) -> "Totals":
        counts = entry.documents, entry.words, entry.chars
        size = sum(file.bytes for file in entry.files.values())
        return cls(
            1, *counts, size, entry.languages, [entry.analysis], [entry.extras], [entry.format]
        )

    @classmethod
    def sum(cls, parts: Iterable["Totals"]) -> "Totals":
        every = list(map(vars, parts))
        fields: dict[str, Any] = {
            name: sum(part[name] for part in every)
            for name in ("segments", "documents", "words", "chars", "bytes")
        }
        for name in ("languages", "analyses", "extras", "formats"):
            fields[name] = sorted({one for part in every for one in part[name]}, key=str)
        return cls(**fields)


@dataclass(frozen=True)
class PageEntry:
    file: FileEntry
    totals: Totals = field(compare=False)


@dataclass(frozen=True)
class LogPart:
    file: FileEntry
    rows: int


@dataclass(frozen=True)
class History:
    committed_at: str | None = None  # in UTC. Formats 1 and 2 have none
    changes: tuple[LogPart, ...] = ()  # oldest first
    horizon: int = 0  # the log has every change of the commits after this one
    is_in_step: bool = False  # a replay of the log gives the documents. The next commit sees to it
    tombstones: FileEntry | None = None

    @property
    def files(self) -> list[FileEntry]:
        return [*(part.file for part in self.changes), *filter(None, [self.tombstones])]


# By a hash of its name, a hash of each file that index runs may pass over, and its counts.
Ledger = Mapping[str, tuple[str, int, int]]


@dataclass(frozen=True)
class Manifest:
    number: int
    loose: tuple[SegmentEntry, ...] = ()  # the segments that are in no page
    extras: Extras = NO_EXTRAS
    erased: Erased = field(default_factory=Erased)
    pages: tuple[PageEntry, ...] = ()
    history: History = History()
    ledger: Ledger = field(default_factory=dict)

    @cached_property
    def totals(self) -> Totals:
        return Totals.sum([*map(Totals.of, self.loose), *(page.totals for page in self.pages)])

    @property
    def is_format_1(self) -> bool:
        return bool(self.loose) and not self.loose[0].commit

    def to_json(self) -> bytes:
        segments = [segment.fields for segment in self.loose]
        heading = {"format": FORMAT, "number": self.number, "extras": asdict(self.extras)}
        heading |= {"erased": self.erased.to_json()} if self.erased else {}
        heading |= {"pages": list(map(asdict, self.pages))} if self.pages else {}
        heading |= {"history": asdict(self.history)} if self.history != History() else {}
        heading |= {"ledger": self.ledger} if self.ledger else {}
        heading["sha256"] = _checksum(segments, heading)
        return json.dumps({**heading, "segments": segments}).encode()

    @classmethod
    def from_json(cls, number: int, content: bytes, address: str) -> "Manifest":
        try:
            fields = json.loads(content)
            # A newer manifest has segments of a newer format, unless its number is the damage.
            formats = [one.get("format", 1) for one in fields.get("segments") or [fields]]
            if max(formats) > FORMAT and fields["format"] > FORMAT:
                raise WarehouseError(
                    f"{address} is of warehouse format {fields['format']}, and this echoline reads "
                    f"format {FORMAT}. Upgrade echoline to open it."
                )
            checksum = _checksum(fields["segments"], fields)
            if fields["format"] > FORMAT or fields["sha256"] != checksum:
                raise ValueError("wrong checksum")
            if fields.get("number", number) != number:
                raise ValueError("an older manifest under this one's name")
            segments = tuple(map(_segment, fields["segments"]))
            pages = tuple(map(_page, fields.get("pages", ())))
            erased = Erased.from_json(fields.get("erased", ()))
            ledger = {key: tuple(one) for key, one in fields.get("ledger", {}).items()}
            return cls(number, segments, _extras(fields), erased, pages, _history(fields), ledger)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ManifestError(f"{address} is damaged") from error


@dataclass(frozen=True)
class Mark:
    """It says that a commit is finished, and has what its manifest has besides the segments."""

    number: int
    segments: int
    extras: Extras
    erased: Erased
    history: History

    @classmethod
    def of(cls, manifest: Manifest) -> "Mark":
        kept = manifest.extras, manifest.erased, manifest.history
        return cls(manifest.number, manifest.totals.segments, *kept)

    def to_json(self) -> bytes:
        fields = {**vars(self), "extras": asdict(self.extras), "erased": self.erased.to_json()}
        fields["history"] = asdict(self.history)
        return json.dumps({**fields, "sha256": _checksum([fields], {})}).encode()

    @classmethod
    def from_json(cls, content: bytes) -> "Mark":
        try:
            fields = json.loads(content)
            if fields.pop("sha256") != _checksum([fields], {}):
                raise ValueError("wrong checksum")
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ManifestError("The mark of the latest commit is damaged") from error
        erased = Erased.from_json(fields["erased"])
        return cls(fields["number"], fields["segments"], _extras(fields), erased, _history(fields))


def _segment(fields: dict[str, Any]) -> SegmentEntry:
    fields = fields if "format" in fields else format_1.entry(fields)
    files = {table: FileEntry(**file) for table, file in fields["files"].items()}
    return SegmentEntry(**{**fields, "files": files, "extras": _extras(fields)})


def _page(fields: dict[str, Any]) -> PageEntry:
    extras = [Extras(**one) for one in fields["totals"]["extras"]]
    totals = {"formats": [2], **fields["totals"], "extras": extras}  # format 2 named none
    return PageEntry(FileEntry(**fields["file"]), Totals(**totals))


def _history(fields: dict[str, Any]) -> History:
    if not (stored := fields.get("history")):
        return History()
    parts = tuple(LogPart(FileEntry(**one["file"]), one["rows"]) for one in stored["changes"])
    tombstones = stored["tombstones"] and FileEntry(**stored["tombstones"])
    return History(**{**stored, "changes": parts, "tombstones": tombstones})


def _extras(fields: dict[str, Any]) -> Extras:
    return Extras(**fields.get("extras", {}))


def _checksum(segments: list[dict[str, Any]], heading: dict[str, Any]) -> str:
    """Format 1 has nothing beside the segments."""
    keys = "extras", "erased", "pages", "history", "ledger"
    beside = [heading[key] for key in keys if key in heading]
    content = [segments, *beside] if beside else segments
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
