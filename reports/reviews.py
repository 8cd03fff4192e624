"""Readers' dismissals and remarks, for a page that opens with them. See assets/review.js."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..queries.reuse.passages.results import Finding

Review = Mapping[str, Any]


@dataclass(frozen=True)
class Reviews:
    by_query: Mapping[str, Review] = field(default_factory=dict)
    address: str | None = None  # to which the page sends its changes, in place of keeping them

    def for_page(self, shown: Sequence[Finding]) -> dict[str, object]:
        names = [one.query for one in shown]
        numbered = {n: self.by_query[name] for n, name in enumerate(names) if name in self.by_query}
        server = {"address": self.address, "queries": names} if self.address else None
        return {"reviews": numbered, "server": server}

    def for_writer(self, finding: Finding) -> tuple[Finding, "Reviews"]:
        """Sources that were switched off are gone, since their numbers will not hold."""
        if not (review := self.by_query.get(finding.query)):
            return finding, NO_REVIEWS
        names = sorted({match.whole.source for match in finding.matches})
        off = {name for number, name in enumerate(names) if number in review["off"]}
        matches = [m for m in finding.matches if m.whole.stock or m.whole.source not in off]
        left = {**review, "off": [], "switchedOff": len(off)}
        return replace(finding, matches=matches), Reviews({finding.query: left})


NO_REVIEWS = Reviews()
