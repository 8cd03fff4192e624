"""Warnings that a query may be counted against an earlier copy of itself."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from ..core.errors import ResultWarning
from ..queries.reuse.passages.results import Finding, Share

_WHOLE = 0.9  # of a query, that a stored submission holds
_MOST, _FEWEST = 0.8, 3  # of a class: the share that match themselves, and how many
_SAME_FILE = ResultWarning(
    "same-file",
    "The library has an earlier submission of this very name and text. If it is the same file, "
    "remove it from the library and check again.",
)
_SAME_SUBMISSIONS = ResultWarning(
    "same-submissions",
    "Nearly all of these texts are stored already, each as another submission, so they seem to be "
    "the same submissions. They count, since nothing proves it. If they are, remove the stored "
    "ones or give both the same authors, and check again.",
)


def with_doubts(findings: Iterable[Finding], are_peers: bool) -> Iterator[Finding]:
    """A class is all the peers, or the files of one export. Its findings come when it is done."""

    def class_of(finding: Finding) -> object:
        return are_peers or (finding.hand_in and finding.hand_in.export)

    for is_class, some in groupby(findings, class_of):
        judged = _of_class if is_class else iter
        yield from judged(some)


def with_same_file(finding: Finding, may_name: Callable[[str], bool]) -> Finding:
    """With no author, nothing tells a file that is checked again from another student's copy."""
    if any(
        one.source.endswith(f"/{finding.query}") and one.holds > 0.99 and may_name(one.source)
        for one in _twins(finding)
    ):
        return replace(finding, warnings=[*finding.warnings, _SAME_FILE])
    return finding


def _of_class(some: Iterable[Finding]) -> list[Finding]:
    findings = list(some)
    twins = [{one.source for one in _twins(finding)} for finding in findings]
    # A class that has copied one old essay has but one twin.
    matched = min(sum(map(bool, twins)), len(set[str]().union(*twins)))
    if matched < max(_FEWEST, _MOST * len(findings)):
        return findings
    return [
        replace(one, warnings=[*one.warnings, _SAME_SUBMISSIONS]) if twin else one
        for one, twin in zip(findings, twins, strict=True)
    ]


def _twins(finding: Finding) -> Iterator[Share]:
    for one in finding.sources:
        if one.submission and not (one.own_submission or one.peer) and one.holds >= _WHOLE:
            yield one
