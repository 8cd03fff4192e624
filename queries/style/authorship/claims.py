"""Whether the one who is said to have written a text did, or why that cannot be told."""

from difflib import get_close_matches

from ....core.errors import UsageError
from ....core.records import Record
from ....core.wording import counted
from .known import LIMITS, Held, Known, Opinion
from .verification import BARS

_NO_CLAIM = dict.fromkeys(
    ["claimed", "claim", "claim_probability", "claim_reason", "claim_evidence"]
)


def claim(known: Known, claimed: str | None, opinion: Opinion, words: int, held: Held) -> Record:
    """The fields of an `Attribution` that answer it."""
    if claimed is None:
        return _NO_CLAIM
    if not claimed.strip():
        raise UsageError("The claimed author's name is empty.")
    unjudged = _NO_CLAIM | {"claimed": claimed, "claim": "undecided"}
    if (author := known.number_of(claimed)) is None:
        near = "".join(
            f" Is it {name}?" for name in get_close_matches(claimed, known.authors, 1, 0.5)
        )
        return unjudged | {"claim_reason": f"No text by {claimed} is known.{near}"}
    name, evidence = known.authors[author], opinion.evidence
    obstacle = too_short(words) or too_little(known, author, held) or _too_few(known, held)
    if obstacle or not evidence:
        return unjudged | {"claimed": name, "claim_reason": obstacle or opinion.doubt}
    place = evidence.authors.index(name)
    probability = evidence.chance_of(place)
    return {
        "claimed": name,
        "claim": evidence.ruling(place, probability),
        "claim_probability": probability,
        "claim_reason": evidence.in_words(place, probability),
        "claim_evidence": evidence.shown(place),
    }


def with_second_reading(first: Record, second: Record) -> Record:
    """Of a contradicted claim, and the same with the claimed author's quotation marks."""
    if second["claim"] == "contradicted" or second["claim_probability"] is None:
        return first
    return first | {
        "claim": "undecided",
        "claim_probability": (first["claim_probability"] + second["claim_probability"]) / 2,
        "claim_reason": f"{first['claim_reason']} But much of that rests on its apostrophes and "
        "quotation marks, which a new word processor changes too.",
    }


def too_short(words: int) -> str | None:
    if words >= LIMITS.query_words:
        return None
    return (
        f"It is too short: attribution needs at least {LIMITS.query_words} words, "
        f"and it has {words}."
    )


def too_little(known: Known, author: int, held: Held) -> str | None:
    if (words := known.words(held)[author]) >= LIMITS.author_words:
        return None
    return (
        f"Too little by {known.authors[author]} is known: {words} words, where at least "
        f"{LIMITS.author_words} are needed."
    )


def _too_few(known: Known, held: Held) -> str | None:
    if (others := sum(map(bool, known.by_author(held))) - 1) >= BARS.impostors:
        return None
    return (
        f"There are too few others to compare with: {counted(others, 'other known author')}, "
        f"where at least {BARS.impostors} are needed. Add texts of the same kind by others."
    )
