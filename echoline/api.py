"""The public names."""

from . import attribution, information, reports, style_changes
from .attribution import *  # noqa: F403
from .comparing import compare, compare_many, read_pairs
from .indexer.document import Document
from .indexer.files import InputError
from .indexer.labels import Labels
from .indexer.plan import IndexReport
from .indexer.reading import read_documents, read_one
from .information import *  # noqa: F403
from .opening import exists, open, temporary
from .pairing import Pair, Pairing
from .reports import *  # noqa: F403
from .results import Candidate, Finding, Passage
from .store import Compaction, Status, Warehouse
from .style_changes import *  # noqa: F403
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
__all__ += [*attribution.__all__, *information.__all__, *reports.__all__, *style_changes.__all__]
