"""The public names. docs/python.md is their manual."""

from ..core.errors import (
    ClusterError,
    DamageError,
    EcholineError,
    InputError,
    SqlError,
    UsageError,
    WarehouseError,
)
from ..indexer.document import Document
from ..indexer.labels import Labels
from ..indexer.planning.listing import IndexReport
from ..queries.authorship.results import Attribution, Evaluation
from ..warehouse.integrity import Damage
from .authorship import Authors, attribute, read_known
from .comparing import compare, compare_many
from .information import (
    Concept,
    ConceptSpace,
    EntropyEstimate,
    Keyword,
    concepts,
    entropy,
    keywords,
    stored_document,
)
from .opening import exists, open, temporary
from .reading import read_documents, read_one, read_pairs
from .results import Candidate, Finding, Pair, Pairing, Passage
from .status import Compaction, Status
from .style_changes import StyleFinding, StylePassage, intrinsic, intrinsic_many
from .warehouse import Warehouse

__all__ = [
    "Attribution",
    "Authors",
    "Candidate",
    "ClusterError",
    "Compaction",
    "Concept",
    "ConceptSpace",
    "Damage",
    "DamageError",
    "Document",
    "EcholineError",
    "EntropyEstimate",
    "Evaluation",
    "Finding",
    "IndexReport",
    "InputError",
    "Keyword",
    "Labels",
    "Pair",
    "Pairing",
    "Passage",
    "SqlError",
    "Status",
    "StyleFinding",
    "StylePassage",
    "UsageError",
    "Warehouse",
    "WarehouseError",
    "attribute",
    "compare",
    "compare_many",
    "concepts",
    "entropy",
    "exists",
    "intrinsic",
    "intrinsic_many",
    "keywords",
    "open",
    "read_documents",
    "read_known",
    "read_one",
    "read_pairs",
    "stored_document",
    "temporary",
]
