"""Which passages most deserve reading: the long and close ones that have no credit."""

from dataclasses import dataclass

from ..queries.reuse.passages.results import Excerpt, Finding, Passage


@dataclass(frozen=True)
class PrioritySettings:
    """What a word weighs, where one that is copied exactly and has no credit weighs 1."""

    loosest: float = 0.1  # with no closeness at all. The rest comes with its square
    translated: float = 0.5  # where closeness says nothing
    cited: float = 0.3
    excused: float = 0.05
    common: float = 0.1
    same_author: float = 0.5


SETTINGS = PrioritySettings()


def word_weight(passage: Excerpt) -> float:
    weight = SETTINGS.loosest + (1 - SETTINGS.loosest) * passage.closeness**2
    if passage.kind == "translated":
        weight = SETTINGS.translated
    if passage.excused:
        weight *= SETTINGS.excused
    elif passage.cited and not passage.miscited_as:
        weight *= SETTINGS.cited
    if passage.common:
        weight *= SETTINGS.common
    if passage.same_author:
        weight *= SETTINGS.same_author
    return weight


def by_priority(finding: Finding) -> list[tuple[int, Passage]]:
    """Each passage but stock wording, with its number in the text's order."""
    numbered = enumerate((one for one in finding.passages if not one.stock), 1)
    return sorted(numbered, key=lambda one: -one[1].counted_words * word_weight(one[1]))
