"""Readers' dismissals and remarks, for a page that opens with them. See assets/review.js."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..api.state.reviews import source_names
from ..core.byline import lasting_name
from ..queries.reuse.passages.results import Finding, Share

Review = Mapping[str, Any]
UNTOUCHED: Review = {"off": [], "minWords": 0, "quotations": True, "dismissed": [], "remarks": ""}


@dataclass(frozen=True)
class Server:
    """Where a served page keeps its reviews, and where it opens its sources."""

    address: str  # of the check
    user: str
    reader: str
    unnamed: tuple[str, ...]  # how the labels begin of sources that this user may not open


@dataclass(frozen=True)
class Reviews:
    by_query: Mapping[str, Review] = field(default_factory=dict)
    server: Server | None = None  # without one, the browser keeps the changes

    def of(self, finding: Finding) -> Review:
        return {**UNTOUCHED, **self.by_query.get(finding.query, {})}

    def source_key(self, source: Share) -> str:
        """It stays when a new search gives the source another number."""
        if self.server:
            return source.source
        return _digest(lasting_name(source.source, source.hand_in))

    def keys(self, findings: Sequence[Finding], by_pair: bool) -> list[str]:
        """A browser keeps a review under its essay, so it finds it in any later report."""
        if self.server:
            return [one.query for one in findings]
        names = [lasting_name(one.query, one.hand_in) for one in findings]
        uses = Counter(names)
        return [
            _digest(
                name if uses[name] == 1 else one.query,
                one.author,
                one.text,
                by_pair and one.searched.what,
                self.by_query.get(one.query),
            )
            for name, one in zip(names, findings, strict=True)
        ]

    def for_page(self, findings: Sequence[Finding]) -> dict[str, object]:
        def keyed(finding: Finding) -> Review:
            review, sources = self.of(finding), {one.source: one for one in finding.named_sources}
            off = (
                sources[name] for name in source_names(finding, review["off"]) if name in sources
            )
            return {**review, "sources": list(map(self.source_key, off))}

        reviews = {n: keyed(one) for n, one in enumerate(findings) if one.query in self.by_query}
        if not (server := self.server):
            return {"reviews": reviews, "server": None}
        told = {"address": server.address, "user": server.user, "reader": server.reader}
        return {"reviews": reviews, "server": told}


NO_REVIEWS = Reviews()


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]
