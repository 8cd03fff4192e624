"""The public names. docs/python.md is their manual."""

from ..core.byline import HandIn
from ..core.compiling.ahead import compile_kernels
from ..core.errors import (
    ClusterError,
    DamageError,
    EcholineError,
    ErasureError,
    InputError,
    ModelError,
    ResultWarning,
    SqlError,
    UsageError,
    WarehouseError,
)
from ..indexer.document import Document
from ..indexer.labels import Labels
from ..indexer.meaning.store import prepared as prepare_model
from ..indexer.planning.report import Failure, IndexReport
from ..indexer.status import Compaction, Status
from ..queries.corpus.clusters.results import ClusterPlace
from ..queries.corpus.duplicates.results import Duplicate
from ..queries.corpus.pairs.results import Pair, Pairing
from ..queries.reuse.passages.results import Finding, Passage
from ..queries.reuse.places.results import Candidate, Parallel
from ..queries.reuse.quotations.results import Quotation
from ..queries.style.authorship.results import Attribution, Evaluation
from ..queries.style.information.results import Concept, ConceptSpace, EntropyEstimate, Keyword
from ..queries.style.intrinsic.results import StyleFinding, StylePassage
from ..warehouse.integrity import Damage
from .authorship import Authors, attribute, read_known
from .comparing import compare, compare_many
from .datasets.dataset import Dataset
from .erasure import ErasureRecord, ErasureReport
from .frames import drop_duplicates, to_table
from .information import concepts, entropy, keywords, stored_document
from .limiting import limit_failures
from .listing import DocumentList, has_document, list_documents
from .opening import attach, exists, open
from .reading import read_documents, read_one, read_pairs, read_uploads
from .style_changes import intrinsic, intrinsic_many
from .warehouse import Warehouse, temporary

__all__ = [
    "Attribution",
    "Authors",
    "Candidate",
    "ClusterError",
    "ClusterPlace",
    "Compaction",
    "Concept",
    "ConceptSpace",
    "Damage",
    "DamageError",
    "Dataset",
    "Document",
    "DocumentList",
    "Duplicate",
    "EcholineError",
    "EntropyEstimate",
    "ErasureError",
    "ErasureRecord",
    "ErasureReport",
    "Evaluation",
    "Failure",
    "Finding",
    "HandIn",
    "IndexReport",
    "InputError",
    "Keyword",
    "Labels",
    "ModelError",
    "Pair",
    "Pairing",
    "Parallel",
    "Passage",
    "Quotation",
    "ResultWarning",
    "SqlError",
    "Status",
    "StyleFinding",
    "StylePassage",
    "UsageError",
    "Warehouse",
    "WarehouseError",
    "attach",
    "attribute",
    "compare",
    "compare_many",
    "compile_kernels",
    "concepts",
    "drop_duplicates",
    "entropy",
    "exists",
    "has_document",
    "intrinsic",
    "intrinsic_many",
    "keywords",
    "limit_failures",
    "list_documents",
    "open",
    "prepare_model",
    "read_documents",
    "read_known",
    "read_one",
    "read_pairs",
    "read_uploads",
    "stored_document",
    "temporary",
    "to_table",
]
