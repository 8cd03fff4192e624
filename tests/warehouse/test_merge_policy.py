from hypothesis import given
from hypothesis import strategies as st

from echoline.warehouse.manifest import SegmentEntry
from echoline.warehouse.merge_policy import MergePolicy
from echoline.warehouse.schema import FORMAT

POLICY = MergePolicy()


def entry(name, chars, removed=0):
    words = chars // 6
    return SegmentEntry(
        str(name),
        FORMAT,
        "",
        [],
        1,
        words,
        chars,
        words + 1 + removed,
        {},
        {},
        {},
    )


@given(st.integers(100, 40_000_000))
def test_a_year_of_nights_leaves_few_segments_and_rewrites_little(nightly):
    segments, rewritten = [], 0
    for night in range(365):
        segments.append(entry(night, nightly))
        for group in POLICY.tiered(segments):
            size = sum(segment.chars for segment in group)
            assert size <= POLICY.segment_chars
            segments = [*(s for s in segments if s not in group), entry(f"{group[0].id}+", size)]
            rewritten += size
        assert sum(s.chars < POLICY.segment_chars / 2 - 200 for s in segments) <= 15
    assert rewritten <= 365 * (4 * nightly + POLICY.smallest_chars)


def test_dead_weight_is_rewritten_at_half_or_on_request():
    little, most = entry("little", 45_000_000, removed=10), entry("most", 9_000_000, removed=10**7)
    assert POLICY.tiered([little, most]) == [[most]]
    assert POLICY.thorough([little, most, entry("clean", 45_000_000)]) == [[most], [little]]
