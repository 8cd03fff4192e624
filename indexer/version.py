"""What a segment's words and stems depend on, so that an upgrade cannot change them unnoticed."""

import unicodedata

import Stemmer

# Raise this with any change to word splitting, normalisation or the stop lists.
RULES = 1


def analysis_version() -> str:
    return f"rules {RULES}, Snowball {Stemmer.version()}, Unicode {unicodedata.unidata_version}"
