"""Results as self-contained HTML pages."""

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
from .passage_clusters import clusters_report
from .reviews import Reviews

__all__ = [
    "Authors",
    "Page",
    "Reviews",
    "clusters_report",
    "concepts_report",
    "entropy_report",
    "hand_back",
    "keywords_report",
    "report",
    "style_report",
]

# Results know nothing of pages, so it is here that a finding learns to show itself in a notebook.
Finding._repr_html_ = lambda finding: report(finding)._repr_html_()  # type: ignore[attr-defined]
