"""Short runs count where several stand together."""

import pytest

import echoline
from echoline import Document
from support import prose

RUNS = [
    "a salt market that drew traders from three valleys",
    "basalt cliffs shelter enormous colonies of nesting terns",
    "abandoned their flooded copper galleries after earthquakes",
    "coarse blankets dyed with lichen paste",
]


@pytest.fixture(params=[0, 300], ids=["compared whole", "seeded"])
def library(store, request):
    store.add(
        Document(f"d{n}", f"{prose(n)} x {run} x {prose(n + 9)}") for n, run in enumerate(RUNS)
    )
    store.add(Document(f"e{n}", prose(100 + n)) for n in range(request.param))
    return store


def essay(runs, between="so then"):
    return f"{prose(50, 40)} " + f" {between} ".join(runs) + f". {prose(51, 40)}"


def test_each_run_is_laid_to_its_source(library):
    found = library.check(essay(RUNS)).passages
    assert [(one.query_text, one.source) for one in found] == [
        (run, f"d{n}") for n, run in enumerate(RUNS)
    ]


def test_a_given_length_rules(library):
    assert library.check(essay(RUNS), min_words=10).passages == []
    assert len(library.check(essay(RUNS), min_words=8).passages) == 2


def test_runs_that_stand_alone_or_in_twos_are_not_reported(library):
    assert library.check(essay(RUNS, prose(52, 40))).passages == []
    assert library.check(essay(RUNS[:2])).passages == []


def test_everyday_runs_make_no_mosaic():
    runs = ["at the end of the day", "as a matter of fact it", "it is one of the most"]
    source = f" {prose(1, 60)} ".join(runs)
    assert echoline.compare(essay(runs), source).passages == []
