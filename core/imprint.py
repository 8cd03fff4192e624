"""A document's title, address and date."""

import re
from collections.abc import Mapping
from typing import NamedTuple

# The usual names of each in rows and labels, the best first.
_KEYS = {
    "title": ("title", "headline", "article_title"),
    "url": ("url", "link", "uri", "permalink", "source_url", "doi"),
    "date": (
        *("date", "published", "published_at", "publication_date", "date_published"),
        *("datepublished", "publish_date", "pub_date", "pubdate", "year"),
    ),
}
_ANY_KEY = frozenset(key for keys in _KEYS.values() for key in keys)
_DOI = re.compile(r"(?i)(?:doi:\s*|https?://(?:dx\.)?doi\.org/)?(10\.\d{4,9}/\S+)")
_IN_ADDRESS = str.maketrans({mark: f"%{ord(mark):02X}" for mark in '#?"<>'})


class Imprint(NamedTuple):
    title: str | None = None
    url: str | None = None
    date: str | None = None  # as it was written

    def labelled(self, metadata: Mapping[str, str]) -> "Imprint":
        """A label of the very name outranks a file's own. One of another name only fills a gap."""
        if _ANY_KEY.isdisjoint(metadata):
            return self
        found = (
            metadata.get(field) or own or _usual(field, metadata)
            for field, own in zip(self._fields, self, strict=True)
        )
        return Imprint(*found)

    def unlabelled(self, metadata: Mapping[str, str]) -> "Imprint":
        """Without what those labels gave, so that it goes when they go."""
        if not any(self):
            return NO_IMPRINT
        given = NO_IMPRINT.labelled(metadata)
        own = Imprint(*(None if a == b else a for a, b in zip(self, given, strict=True)))
        return own if any(own) else NO_IMPRINT


NO_IMPRINT = Imprint()


def is_title(column: str) -> bool:
    return column.strip().lower() in _KEYS["title"]


def doi_url(text: str | None) -> str | None:
    """The address of a DOI, however that is written. None for anything else."""
    found = _DOI.fullmatch((text or "").strip())
    return f"https://doi.org/{found[1].translate(_IN_ADDRESS)}" if found else None


def _usual(field: str, metadata: Mapping[str, str]) -> str | None:
    key = next((key for key in _KEYS[field] if metadata.get(key)), None)
    return doi_url(metadata[key]) if key == "doi" else key and metadata[key]
