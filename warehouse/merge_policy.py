"""Which segments to merge: a pure function of their sizes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from .manifest import SegmentEntry


@dataclass(frozen=True)
class MergePolicy:
    segment_chars: int = 50_000_000  # text in a full segment, which sets the indexer's memory
    word_chars: int = 5  # what a word weighs, however short
    document_chars: int = 600  # what a document's own rows weigh, so that tiny ones fill it too
    smallest_chars: int = 250_000  # segments under this are all of the lowest tier
    fan_in: int = 4  # segments of one tier that merge into one of the next
    removed_share: float = 0.5  # a segment is rewritten when this much of it is dead

    def weight(self, chars: int, words: int, documents: int = 1) -> int:
        """The characters of English prose that would take as much memory to build."""
        return max(chars, words * self.word_chars) + documents * self.document_chars

    def tiered(self, segments: Sequence[SegmentEntry]) -> list[list[SegmentEntry]]:
        """The groups to rewrite after a run. Text is rewritten about once per tier."""
        tiers: dict[int, list[list[SegmentEntry]]] = defaultdict(list)
        for segment in segments:
            tiers[self._tier([segment])].append([segment])
        # A merge that would fill the next tier is carried into it, and done once.
        for tier in range(self._tier_of(self.segment_chars // 2) + 1):
            small = [group for group in tiers[tier] if self._size(group) < self.segment_chars // 2]
            if len(small) >= self.fan_in:
                tiers[tier] = [group for group in tiers[tier] if group not in small]
                for merged in self._packed([segment for group in small for segment in group]):
                    tiers[self._tier(merged)].append(merged)
        return [
            group
            for groups in tiers.values()
            for group in groups
            if len(group) > 1 or self._is_mostly_dead(group[0])
        ]

    def thorough(self, segments: Sequence[SegmentEntry]) -> list[list[SegmentEntry]]:
        """The groups that leave few segments, with no removed document."""
        return [group for group in self._packed(segments) if len(group) > 1 or group[0].removed]

    def _packed(self, segments: Sequence[SegmentEntry]) -> list[list[SegmentEntry]]:
        groups: list[list[SegmentEntry]] = []
        for segment in sorted(segments, key=lambda entry: self._size([entry])):
            if groups and self._size([*groups[-1], segment]) <= self.segment_chars:
                groups[-1].append(segment)
            else:
                groups.append([segment])
        return groups

    def _is_mostly_dead(self, segment: SegmentEntry) -> bool:
        return segment.removed >= self.removed_share * segment.tokens

    def _size(self, group: list[SegmentEntry]) -> int:
        return sum(self.weight(one.chars, one.words, one.documents) for one in group)

    def _tier(self, group: list[SegmentEntry]) -> int:
        return self._tier_of(self._size(group))

    def _tier_of(self, size: int) -> int:
        return (
            0
            if size < self.smallest_chars
            else 1 + int(log(size / self.smallest_chars, self.fan_in))
        )
