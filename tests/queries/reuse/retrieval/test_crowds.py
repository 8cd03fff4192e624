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


def test_the_work_leads_those_that_quote_it(store):
    words = STORY.split()
    texts = {f"d{n}": f"{prose(n)} {edited(STORY, n, 0.01)}" for n in range(MANY)}
    texts |= {f"e{n}": " ".join(words[n : n + 80]) for n in range(220)}
    add(store, {**texts, "work": f"{prose(100, 900)} {STORY}"})
    (passage,) = store.check(f"{prose(101)} {STORY}", min_words=100).passages
    assert (passage.source, passage.kind) == ("work", "verbatim")


def test_a_crowd_of_peers_hides_no_reading(store):
    copy = edited(STORY, 1, 0.15)
    essays = [
        echoline.Document(f"e{n}", f"{prose(n, 400)} {copy if n < 40 else ''}") for n in range(100)
    ]
    findings = list(add(store, {"work": STORY}).check_many(essays, peers=True))
    assert all(one.sources[0].source == "work" for one in findings[:40])


def test_a_large_ring_is_named(store):
    texts = {f"d{n}": f"{prose(n)} {STORY if n < 40 else ''}" for n in range(100)}
    found = add(store, texts).pairs().pairs
    assert len({name for one in found if one.cluster for name in (one.a, one.b)}) == 40


def test_a_sentence_beside_a_reprint_has_its_own_source(store):
    finding = add(store, {**near_copies(), "a": A}).check(f"{A} {STORY}")
    assert (finding.passages[0].source, finding.similarity) == ("a", 1)


def test_a_new_holder_of_a_licence_shares_it_with_a_stored_one(store):
    add(store, {**licensed(), "new": f"{prose(100, 400)} {LICENCE}"})
    asked = "SELECT crowd FROM shared_passages(among := ids)"
    ids = "(SELECT list(doc_id) FROM documents WHERE name = 'new')"
    assert store.sql(asked.replace("ids", ids)).fetchall() == [(MANY + 1,)]


def test_a_short_licence_in_a_long_copy_gives_it_no_crowd(store):
    texts = {f"d{n}": f"{prose(n)} {A}" for n in range(MANY)}
    add(store, texts)
    assert {store.check(text).passages[0].crowd for text in texts.values()} == {None}


def test_a_strangers_guess_at_an_author_changes_nothing(store):
    store.add(
        {"id": name, "text": text, "author": f"Ann {name}", "submission": "yes"}
        for name, text in licensed().items()
    )
    asked = [echoline.Document("q", LICENCE, author=f"Ann {name}") for name in licensed()]
    findings = store.check_many(asked, trust_author=False)
    assert len({one.passages[0].source for one in findings}) == 1


@pytest.mark.parametrize("texts", [licensed(), near_copies()], ids=["licence", "near-copies"])
def test_segments_change_nothing(store, texts):
    def answers(one):
        passages = one.check(f"{prose(100)} {LICENCE} {STORY}").passages
        return one.pairs().pairs, passages

    with echoline.temporary() as other:
        assert answers(add(store, texts)) == answers(add(other, texts, segments=3))
