"""The detector behind a warehouse: which sources it is given, and which of them is named."""

import pytest

import echoline
from support import A, B, prose, write


@pytest.fixture
def check(tmp_path):
    def check(query, sources):
        with echoline.open(tmp_path / "warehouse", create=True) as warehouse:
            files = {f"{name}.txt": text for name, text in sources.items()}
            warehouse.index(write(tmp_path / "library", files), prefix="x", jobs=1)
            return warehouse.check(query).passages

    return check


def test_fifty_sources_are_all_reported(check):
    taken = [prose(seed, 20) for seed in range(50)]
    sources = {f"{n:02}": f"{prose(100 + n)} {text}" for n, text in enumerate(taken)}
    passages = check(" ".join(taken), sources)
    assert [passage.source for passage in passages] == [f"x/{name}.txt" for name in sources]


def test_a_passage_of_five_hundred_sources_is_found_once(check):
    (passage,) = check(A, {f"{n:03}": f"{prose(n, 100)} {A}" for n in range(500)})
    assert (passage.source, len(passage.also_in)) == ("x/000.txt", 499)


def test_the_closest_source_is_named(check):
    (passage,) = check(f"{A} {B}", {"a": f"{A} {B}".replace("wooden", "long"), "b": f"{A} {B}"})
    assert (passage.source, passage.kind, len(passage.also_in)) == ("x/b.txt", "verbatim", 1)


def test_a_second_source_that_holds_more_is_reported_too(check):
    middle = prose(1, 400)
    passages = check(f"{A} {middle} {B}", {"a": f"{A} {middle}", "b": f"{middle} {B}"})
    assert sorted(passage.source for passage in passages) == ["x/a.txt", "x/b.txt"]


def test_a_toy_warehouse_gives_what_compare_gives(check):
    # With every other telling word replaced, no phrase is left for an index to find.
    words = prose(1, 100).split()
    query = " ".join(f"new{at}" if at % 4 == 3 else word for at, word in enumerate(words))
    (stored,) = check(query, {"a": prose(1, 300)})
    (given,) = echoline.compare(query, prose(1, 300)).passages
    for field in ("query_start", "query_end", "source_start", "source_end", "kind", "score"):
        assert getattr(stored, field) == getattr(given, field)
