"""Results as self-contained HTML pages, as flat rows, and as the XML of PAN."""

from ..api import Finding
from .authorship import Authors
from .findings import report
from .handing_back import OVERVIEW as OVERVIEW
from .handing_back import hand_back
from .handing_back import is_folder as is_folder
from .information import concepts_report, entropy_report, keywords_report
from .intrinsic import style_report
from .page import Page
from .page import destination as destination
from .pan import write_pan
from .parallels import parallels_report
from .passage_clusters import clusters_report
from .reviews import Reviews
from .rows import CONCEPT_COLUMNS as CONCEPT_COLUMNS
from .rows import FINDING_COLUMNS as FINDING_COLUMNS
from .rows import STYLE_COLUMNS as STYLE_COLUMNS
from .rows import concept_rows, finding_rows, style_rows

__all__ = [
    "Authors",
    "Page",
    "Reviews",
    "clusters_report",
    "concept_rows",
    "concepts_report",
    "entropy_report",
    "finding_rows",
    "hand_back",
    "keywords_report",
    "parallels_report",
    "report",
    "style_report",
    "style_rows",
    "write_pan",
]

# Results know nothing of pages, so it is here that a finding learns to show itself in a notebook.
Finding._repr_html_ = lambda finding: report(finding)._repr_html_()  # type: ignore[attr-defined]
