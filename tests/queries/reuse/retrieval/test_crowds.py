"""Text that many documents hold is judged once, and hides nothing."""

import pytest

import echoline
from support import A, edited, prose

MANY = 60
LICENCE, STORY = prose("licence", 150), prose("story", 300)


def licensed(count=MANY):
    return {f"d{n:02}": f"{prose(n, 200)} x{n} {LICENCE}" for n in range(count)}


def near_copies():
    return {f"d{n:02}": edited(STORY, n, 0.02) for n in range(MANY)}


def add(store, texts, segments=1):
    rows = [{"id": name, "text": text} for name, text in texts.items()]
    for first in range(segments):
        store.add(rows[first::segments])
    return store


def test_a_licence_has_one_source_and_says_how_many_hold_it(store):
    finding = add(store, licensed()).check(f"{prose(100)} {LICENCE}")
    (passage,) = finding.passages
    assert (passage.words, passage.crowd, len(finding.sources)) == (150, MANY, 1)


def test_a_copy_of_one_holder_is_laid_to_that_one_whole(store):
    texts = licensed()
    (passage,) = add(store, texts).check(texts["d41"]).passages
    assert (passage.source, passage.kind, passage.words) == ("d41", "verbatim", 351)


def test_a_licence_makes_one_pair_and_hides_no_other(store):
    texts = licensed()
    texts |= {name: f"{A} {texts[name]}" for name in ("d07", "d33")}
    real, licence = add(store, texts).pairs().pairs
    assert (real.a, real.b, real.common, real.crowd) == ("d07", "d33", False, None)
    assert (licence.common, licence.crowd) == (True, MANY)


def test_every_near_copy_is_named_in_one_cluster_of_few_pairs(store):
    found = add(store, near_copies()).pairs().pairs
    assert len({name for one in found for name in (one.a, one.b)}) == MANY
    assert {one.cluster for one in found} == {1} and len(found) < 5 * MANY


def test_every_near_copy_among_peers_is_found():
    queries = [echoline.Document(*both) for both in near_copies().items()]
    with echoline.temporary() as store:
        findings = list(store.check_many(queries, peers=True))
    assert all(one.similarity > 0.9 and len(one.sources) < 10 for one in findings)


def test_of_many_reprints_the_one_with_the_same_slips_is_named(store):
    texts = near_copies()
    (passage,) = add(store, texts).check(texts["d41"]).passages
    assert (passage.source, passage.kind) == ("d41", "verbatim")


@pytest.mark.parametrize("texts", [licensed(), near_copies()], ids=["licence", "near-copies"])
def test_segments_change_nothing(store, texts):
    def answers(one):
        passages = one.check(f"{prose(100)} {LICENCE} {STORY}").passages
        return one.pairs().pairs, passages

    with echoline.temporary() as other:
        assert answers(add(store, texts)) == answers(add(other, texts, segments=3))
