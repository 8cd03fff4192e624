"""Whether a change of labels would overwrite one that its sender has not seen."""

from collections.abc import Mapping
from typing import Any

from ...warehouse.schema import digest

AUTHOR = ""  # its key among the labels, which no label can have
Values = Mapping[str, str]  # a missing one counts as empty


def values_of(author: str | None, labels: Values) -> dict[str, str]:
    return {**labels, AUTHOR: author or ""}


def changes_of(job: Mapping[str, Any]) -> dict[str, str]:
    """What the options of a labelling job set."""
    return values_of(job["author"], job["labels"]) if "author" in job else dict(job["labels"])


def digests_of(seen: Values, changes: Values) -> dict[str, str]:
    """A job keeps no old value, which may be a student's name and would outlast their erasure."""
    return {key: digest(seen.get(key, "")) for key in changes}


def conflicts(digests: Values, now: Values, changes: Values) -> dict[str, str]:
    """The present values that are neither as they were seen nor as they are to be."""
    present = {key: now.get(key, "") for key in digests}
    return {k: one for k, one in present.items() if one != changes[k] and digest(one) != digests[k]}
