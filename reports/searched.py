"""What a report says of the search behind it, without the machine's paths."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..core.wording import counted, printable
from ..queries.reuse.passages.results import Finding, Searched
from .advice import without_flags

_FOLDERS = re.compile(
    r"""
    (?<![^\s'"(=]) (?:[A-Za-z]:|~|\.\.)? [/\\] (?=\S) # from a root, from home, or from above
    (?:
        (?: (?! ,\ (?:[/\\~.]|\w:|where|excluding) | '\  ) . )*   # spaces too, within one clause
        [/\\] (?=[^,'])                               # to the last separator that a name follows
    )?
    """,
    re.VERBOSE,
)


def searched_line(searched: Searched, short: Mapping[str, str]) -> str:
    return without_flags(str(replace(searched, what=what_was_searched(searched, short))))


def what_was_searched(searched: Searched, short: Mapping[str, str]) -> str:
    return short.get(searched.what) or without_folders(searched.what)


def without_folders(text: str) -> str:
    return printable(_FOLDERS.sub("…/", text))


def shortest_passages(finding: Finding) -> tuple[int, int]:
    """The words of the shortest that was reported by itself, and in a mosaic."""
    from ..queries.reuse.passages.search import DEFAULT_MIN_WORDS, MOSAIC_WORDS  # it loads numba

    if (given := finding.settings.get("min_words")) is None:
        return DEFAULT_MIN_WORDS, MOSAIC_WORDS
    return int(str(given)), int(str(given))


def settings(findings: Sequence[Finding]) -> dict[str, str]:
    """Each setting, with every value that it had. Of a template, only the size is told."""
    each = list(map(_settings, findings))
    names = each[0] if each else ()
    return {name: "; ".join(dict.fromkeys(one[name] for one in each)) for name in names}


def _settings(finding: Finding) -> dict[str, str]:
    from ..queries.reuse.passages.methods import detector  # it loads numba

    given = finding.settings
    template = str(given.get("template") or "").split()
    alone, together = shortest_passages(finding)
    mosaics = f", or {together} where several stand together" if together < alone else ""
    return {
        "Date": f"{finding.searched_at:%Y-%m-%d}",
        "Method": detector(str(given.get("method", "align"))).description,
        "Shortest passage": counted(alone, "word") + mosaics,
        "Template": f"{counted(len(template), 'word')}, left out" if template else "none given",
        "Reference lists": "searched and counted" if given.get("keep_references") else "left out",
        "Other versions": "set aside" if given.get("exclude_versions") else "counted",
    }
