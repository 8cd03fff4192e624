"""What holding every document against every other gives."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ....core.byline import Byline
from ....core.errors import ResultWarning
from ...reuse.passages.results import Finding, Searched

ONE_SIDED = ResultWarning(
    "one-sided",
    "These passages show only from the other text's side, as a summary does. They are marked "
    "here by an estimate, and not counted.",
)


@dataclass(frozen=True)
class Pair:
    a: str  # the first by name: nothing tells who took from whom
    b: str
    a_share: float  # of a's words, those that lie in passages shared with b
    b_share: float
    # From 1. Documents that a chain of pairs links are in one cluster. None if the two share
    # only what is common, or are one student's submissions.
    cluster: int | None
    same_author: bool
    quoted: bool  # all that they share is in quotation marks
    common: bool  # all that they share is
    evidence: float  # the larger of its findings'
    a_author: str | None
    b_author: str | None
    crowd: int | None  # how many hold what they share, if so many that not all pairs are listed
    # a against b, and b against a. They are described when first read.
    findings: Sequence[Finding] = field(repr=False, compare=False)

    @property
    def notes(self) -> list[str]:
        flags = {"quoted": self.quoted, "common": self.common, "same author": self.same_author}
        notes = [note for note, is_so in flags.items() if is_so]
        return [*notes, f"{self.crowd:,} documents hold it"] if self.crowd else notes


@dataclass(frozen=True)
class Template:
    """Text that most of the documents hold, and that therefore links none of them."""

    text: str
    words: int
    documents: int
    fills: list[str]  # the documents that hold little else, and so may be copies of each other


@dataclass(frozen=True)
class Pairing:
    pairs: list[Pair]  # strongest evidence first
    templates: list[Template]
    searched: Searched
    warnings: list[ResultWarning]
    bylines: Mapping[str, Byline] = field(default_factory=dict, repr=False)  # of those in a pair


def one_template(given: str | None, found: Iterable[str]) -> str | None:
    """A user's template with those that were found, as the option takes it."""
    return "\n\n".join(filter(None, [given, *found])) or None
