"""The manifest: one numbered JSON file that says which segments make up the warehouse."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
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
    buckets: dict[str, list[int]]  # by language, its first and end row in the table `buckets`
    files: dict[str, FileEntry]  # by table
    # The number of the manifest that first listed it as it is now; 0 in format 1.
    commit: int = field(default=0, compare=False)
    extras: Extras = NO_EXTRAS

    @property
    def removed(self) -> int:
        """Tokens of documents that no query sees, and that are still in its files."""
        return self.tokens - self.words - self.documents


@dataclass(frozen=True)
class Manifest:
    number: int
    segments: tuple[SegmentEntry, ...] = ()
    extras: Extras = NO_EXTRAS
    erased: Erased = field(default_factory=Erased)

    def to_json(self) -> bytes:
        segments = [asdict(segment) for segment in self.segments]
        heading = {"format": FORMAT, "number": self.number, "extras": asdict(self.extras)}
        heading |= {"erased": self.erased.documents} if self.erased.documents else {}
        heading["sha256"] = _checksum(segments, heading)
        return json.dumps({**heading, "segments": segments}, indent=1).encode()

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
            return cls(number, segments, _extras(fields), Erased(fields.get("erased", {})))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ManifestError(f"{address} is damaged") from error


def _segment(fields: dict[str, Any]) -> SegmentEntry:
    fields = fields if "format" in fields else format_1.entry(fields)
    files = {table: FileEntry(**file) for table, file in fields["files"].items()}
    return SegmentEntry(**{**fields, "files": files, "extras": _extras(fields)})


def _extras(fields: dict[str, Any]) -> Extras:
    return Extras(**fields.get("extras", {}))


def _checksum(segments: list[dict[str, Any]], heading: dict[str, Any]) -> str:
    """Format 1 has nothing beside the segments."""
    beside = [heading[key] for key in ("extras", "erased") if key in heading]
    content = [segments, *beside] if beside else segments
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
