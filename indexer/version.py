"""What a segment's words and stems depend on, so that an upgrade cannot change them unnoticed."""

import platform
import unicodedata

import opencc
import Stemmer

from ..core.errors import ClusterError

# Raise this with any change to word splitting, normalisation or the stop lists.
RULES = 2


def analysis_version() -> str:
    libraries = f"Snowball {Stemmer.version()}, OpenCC {opencc.__version__}"
    return f"rules {RULES}, {libraries}, Unicode {unicodedata.unidata_version}"


def require_analysis(coordinators: str) -> None:
    """A worker with other rules would write segments, and read queries, that match no others."""
    if analysis_version() != coordinators:
        raise ClusterError(
            f"The worker on {platform.node()} has {analysis_version()}, where {coordinators} is "
            "needed. Give every machine the same echoline, PyStemmer, OpenCC and Python."
        )
