"""The public names for keeping and searching a warehouse."""

from .comparing import compare, compare_many, read_pairs
from .indexer.document import Document
from .indexer.files import InputError
from .indexer.labels import Labels
from .indexer.planning.report import IndexReport
from .indexer.reading import read_documents, read_one
from .opening import exists, open, temporary
from .pairing import Pair, Pairing
from .results import Candidate, Finding, Passage
from .status import Compaction, Status
from .store import Warehouse
from .warehouse.errors import (
    ClusterError,
    DamageError,
    EcholineError,
    SqlError,
    UsageError,
    WarehouseError,
)
from .warehouse.integrity import Damage

__all__ = [
    "Candidate",
    "ClusterError",
    "Compaction",
    "Damage",
    "DamageError",
    "Document",
    "EcholineError",
    "Finding",
    "IndexReport",
    "InputError",
    "Labels",
    "Pair",
    "Pairing",
    "Passage",
    "SqlError",
    "Status",
    "UsageError",
    "Warehouse",
    "WarehouseError",
    "compare",
    "compare_many",
    "exists",
    "open",
    "read_documents",
    "read_one",
    "read_pairs",
    "temporary",
]
