"""Whether a finding passes a limit on reuse."""

from ..core.errors import ResultWarning, within
from ..core.wording import percent
from ..queries.reuse.passages.results import DOUBTS, Finding


def limit_failures(finding: Finding, limit: float) -> list[ResultWarning]:
    """Why it fails a limit on the share that is reused and not quoted. Empty if it passes.

    A figure with a warning may be too low, so no limit lets it pass.
    """
    within("limit", limit, 0, 1)
    failures = [one for one in finding.warnings if one.kind not in DOUBTS]
    if finding.similarity_unquoted > limit:
        share = percent(finding.similarity_unquoted)
        failures.append(ResultWarning("above-limit", f"{share} is reused and not quoted."))
    return failures
