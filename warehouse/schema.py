"""The tables of a segment. docs/format.md explains each column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b, sha256
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ..core.byline import HandIn
from ..core.outline import Section

FORMAT = 3

# Among `doc_id`s, which are never negative, this stands for all. NULL must not, since SQL gives
# that for an empty choice.
ALL_DOCUMENTS = (-1,)
# A phrase is known by the bits of its hash above these, which any position fits in.
POSITION_BITS = 28
# Documents count their distinct n-grams up to this n.
LONGEST_NGRAM = 32
# Every so many tokens, a checkpoint says where that word starts in its text.
CHECKPOINT_STEP = 1024


@dataclass(frozen=True)
class Table:
    name: str
    schema: pa.Schema
    mapped: tuple[str, ...] = ()  # columns stored raw, which kernels read in place


# Those that this version writes. A segment lists its own, and need not have them all.
TABLES: dict[str, Table] = {}


def _table(name: str, /, mapped: tuple[str, ...] = (), **types: pa.DataType) -> Table:
    # A mapped column must hold no flags for NULL, and the columns beside it need none.
    fields = [pa.field(column, kind, nullable=not mapped) for column, kind in types.items()]
    TABLES[name] = Table(name, pa.schema(fields), mapped)
    return TABLES[name]


HAND_IN = pa.struct(
    {field: pa.bool_() if field == "has_namesake" else pa.string() for field in HandIn._fields}
)
SECTION = pa.struct(
    {field: pa.string() if field in ("title", "kind") else pa.int64() for field in Section._fields}
)

# Later commits replace these two tables, which list only the documents that are still live.
DOCUMENTS = _table(
    "documents",
    segment=pa.string(),
    slot=pa.uint32(),
    doc_id=pa.int64(),
    name=pa.string(),
    path=pa.string(),
    author=pa.string(),
    authors=pa.list_(pa.string()),
    hand_in=HAND_IN,
    metadata=pa.map_(pa.string(), pa.string()),
    language=pa.string(),
    chars=pa.int64(),
    words=pa.int64(),
    pages=pa.list_(pa.int64()),
    indexed_at=pa.timestamp("us"),
    first_indexed_at=pa.timestamp("us"),
    version=pa.string(),
    digest=pa.string(),
    stamp=pa.string(),
    title=pa.string(),
    url=pa.string(),
    date=pa.string(),
    sections=pa.list_(SECTION),
    fields=pa.large_binary(),
)
PROVENANCE = _table(
    "provenance",
    slot=pa.uint32(),
    file=pa.string(),
    path=pa.string(),
    stamp=pa.string(),
    digest=pa.string(),
    documents=pa.int64(),
    failures=pa.list_(pa.struct({"name": pa.string(), "cause": pa.string(), "hand_in": HAND_IN})),
)
TEXTS = _table(
    "texts", segment=pa.string(), doc_id=pa.int64(), name=pa.string(), text=pa.large_string()
)
CODES = _table(
    "codes", segment=pa.string(), doc_id=pa.int64(), wordlen=pa.large_binary(), t9=pa.large_binary()
)
EXTENTS = _table(
    "extents",
    start=pa.uint32(),
    doc_id=pa.int64(),
    word_repeats=pa.list_(pa.uint32()),
    wordlen_repeats=pa.list_(pa.uint32()),
)
VOCABULARY = _table(
    "vocabulary",
    mapped=("term_hash", "term_rank", "stem_hash"),
    term_hash=pa.uint64(),
    term_rank=pa.uint32(),
    stem_hash=pa.uint64(),
    word=pa.string(),
    term=pa.string(),
    stem=pa.string(),
    language=pa.string(),
    length=pa.uint32(),
    is_content=pa.bool_(),
)
FORMS = _table("forms", mapped=("by_stem", "suffixes"), by_stem=pa.uint64(), suffixes=pa.uint64())
# These four hold packed numbers, whose widths are in the segment's entry.
TOKENS = _table("tokens", mapped=("token",), token=pa.uint32())
SUFFIXES = _table("suffixes", mapped=("position",), position=pa.uint32())
WORDLEN = _table("wordlen", mapped=("positions",), positions=pa.uint32())
PHRASES = _table("phrases", mapped=("entry",), entry=pa.uint64())
BUCKETS = _table("buckets", mapped=("bucket",), bucket=pa.uint64())
LCP = _table("lcp", lcp=pa.uint32())
BLOOM = _table("bloom", mapped=("bits",), bits=pa.uint64())
CHECKPOINTS = _table("checkpoints", mapped=("char",), char=pa.uint32())
WINDOWS = _table("windows", mapped=("signs",), signs=pa.uint64())
WINDOW_LISTS = _table("window_lists", mapped=("list",), list=pa.uint32())
SHINGLES = _table("shingles", mapped=("entry",), entry=pa.uint64())

# Those that DuckDB reads for itself.
VIEWED = {table.name: table for table in (DOCUMENTS, TEXTS, CODES)}


def doc_id(name: str) -> int:
    """A document's id follows from its name, so that no order of indexing can change it."""
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest()) >> 1


def hand_in_of(stored: Mapping[str, Any] | Sequence[Any] | None) -> HandIn | None:
    """From a row's struct, or from the list that JSON makes of one."""
    if not stored:
        return None
    return HandIn(**stored) if isinstance(stored, Mapping) else HandIn(*stored)


def are_submissions(metadata: pa.Array, hand_ins: pa.Array) -> pa.Array:
    """Whether students handed some documents in, by two of their columns."""
    return pc.or_(pc.map_lookup(metadata, "submission", "first").is_valid(), hand_ins.is_valid())


def digest(text: str | memoryview) -> str:
    """What tells a changed text from one that was only saved again. Bytes are its UTF-8."""
    return sha256(text.encode() if isinstance(text, str) else text).hexdigest()[:32]
