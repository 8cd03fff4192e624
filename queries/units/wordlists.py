"""The synonyms and stop words that a user gives."""

import re
from functools import lru_cache
from pathlib import Path

import numpy as np

from ...core.errors import UsageError
from ...core.graph import components
from ...core.kernel import Flags, Hashes, Ints
from ...indexer.analysis import Analysis


class WordLists:
    """Two files, as one language reads them. In both, `#` starts a comment."""

    def __init__(self, language: str, synonyms: str | None, stop_words: str | None) -> None:
        self.language = language
        self._members, self._heads = _grouped(_read(synonyms, "synonyms"), language)
        self._stop_terms = Analysis(_read(stop_words, "stop words")).terms

    def merged(self, stems: Hashes) -> Hashes:
        """Each stem, or the one that stands for its group."""
        if not len(self._members):
            return stems
        at = np.searchsorted(self._members, stems) % len(self._members)
        return np.where(self._members[at] == stems, self._heads[at], stems)

    def content(self, terms: Hashes, is_content: Flags) -> Flags:
        """Which terms are stop words neither of their language nor of the user."""
        return is_content & ~np.isin(terms, self._stop_terms)

    def read(self, text: Analysis) -> tuple[Ints, Hashes]:
        """The positions of a text's content words, and their stems."""
        stems = text.stems(self.language)
        content = np.flatnonzero(self.content(text.terms, stems.is_content))
        return content, self.merged(stems.hashes[content])


def _read(path: str | None, what: str) -> str:
    try:
        listed = "" if path is None else Path(path).expanduser().read_text("utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read the {what} in {path}: {error.strerror}.") from error
    except ValueError as error:
        raise UsageError(f"Cannot read the {what} in {path}. Save them as UTF-8.") from error
    return re.sub("#.*", "", listed)


@lru_cache(maxsize=8)
def _grouped(listed: str, language: str) -> tuple[Hashes, Hashes]:
    """From lines of words between commas: their stems in order, and the head of each group."""
    entries = [
        (number, entry)
        for number, line in enumerate(listed.splitlines(), 1)
        for entry in line.split(",")
    ]
    words = Analysis(",".join(entry for _, entry in entries))
    stems = words.stems(language)
    ends = np.cumsum([len(entry) + 1 for _, entry in entries])
    owners = np.searchsorted(ends, words.starts[stems.is_content], "right")
    for owner in owners[1:][np.diff(owners) == 0][:1]:
        number, entry = entries[owner]
        raise UsageError(
            f"Line {number} of the synonyms has '{entry.strip()}', which is more than one word. "
            "Put commas between the words of a group."
        )
    members, which = np.unique(stems.hashes[stems.is_content], return_inverse=True)
    # Groups that share a stem are one group.
    heads, first_of_line = members.copy(), dict[int, int]()
    links = [
        (member, first_of_line.setdefault(entries[owner][0], member))
        for owner, member in zip(owners.tolist(), which.tolist(), strict=True)
    ]
    for group in components(links) if links else ():
        heads[list(group)] = members[min(group)]
    return members, heads
