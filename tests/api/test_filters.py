"""A filter is data, and selects what the same condition in SQL would."""

from datetime import date

import numpy as np
import pytest

import echoline
from echoline import Document, UsageError
from support import prose

TEXT = prose(1, 60)
ROWS = {
    "a": {"year": 2019, "desk": "sport", "author": "Ann", "score": 0.5, "zip": "007"},
    "b": {"year": 2020, "desk": "arts", "author": "Bo; Cy", "score": 10, "zip": "7", "hot": True},
    "c": {"date": "2021-03-01T00:30+02:00", "geo": {"City": "Graz"}, "tags": ["x", "y"]},
}


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    with echoline.open(tmp_path_factory.mktemp("news"), create=True) as store:
        store.add([{"id": name, "text": f"{TEXT} {name}", **row} for name, row in ROWS.items()])
        store.add([Document("d", f"{TEXT} d", metadata={"year": "900", "submission": "yes"})])
        yield store


def names(found):
    return "".join(sorted(one.source for one in found))


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, "abcd"),
        ({"year": {"gte": 2020}}, "b"),
        ({"year": {"lt": 2020}}, "ad"),
        ({"year": {"gt": 900, "lte": "2020"}, "desk": "sport"}, "a"),
        ({"author": ["Ann", "Cy"]}, "ab"),
        ({"author": []}, ""),
        ({"score": {"gt": 0.75}}, "b"),
        ({"zip": "007"}, "a"),
        ({"id": ["a", "c"]}, "ac"),
        ({"hot": True}, "b"),
        ({"desk": None}, "cd"),
        ({"desk": {"ne": "arts"}}, "acd"),
        ({"geo.City": "Graz", "tags": "y"}, "c"),
        ({"date": {"gte": 2020, "lt": date(2021, 3, 1)}}, "bc"),
        ({"date": {"gte": "2021-03-01"}}, ""),
        ({"fields.desk": "x' OR true --"}, ""),
    ],
)
def test_what_a_filter_selects(news, given, expected):
    assert names(news.sources(TEXT, filter=given)) == expected


@pytest.mark.parametrize(
    "given",
    [
        "year > 1",
        {"a": {"like": 1}},
        {"a": {}},
        {"a": {"lt": None}},
        {"a": {"lt": [1]}},
        {"a": [[1]]},
        {"date": {"lt": "soon"}},
    ],
)
def test_what_is_no_filter_is_refused(news, given):
    with pytest.raises(UsageError, match="filter"):
        news.sources(TEXT, filter=given)


def test_it_scores_as_the_same_condition_in_sql(news):
    by_sql = news.sources(TEXT, where="fields.year >= 2020")
    assert news.sources(TEXT, filter={"year": {"gte": 2020}}) == by_sql
    assert by_sql[0].fields == ROWS["b"]


def test_each_query_has_its_own(news):
    queries = [{"text": TEXT, "date": day} for day in ("2019-06-01", "2020-06-01", "2018-01-01")]
    older = news.sources_many(queries, filters=lambda one: {"date": {"lt": one.fields["date"]}})
    assert list(map(names, older)) == ["a", "ab", ""]
    found = news.check_many(
        [TEXT] * 2, filter={"score": {"gt": 0}}, filters=[{"desk": "arts"}, {"tags": "x"}]
    )
    first, second = found
    assert [(one.source, one.fields) for one in first.sources] == [("b", ROWS["b"])]
    assert (second.similarity, second.searched.documents) == (0, 0)
    assert '"tags": "x"' in second.searched.what
    with pytest.raises(UsageError, match="one filter for each"):
        list(news.sources_many([TEXT] * 2, filters=[None]))


def test_neighbours_share_a_filter_only_if_it_selects_the_same(news):
    years = [{"year": np.array([2019, other])} for other in (2020, 900)]
    found = news.sources_many([TEXT] * 4, filters=[{"hot": 1}, {"hot": True}, *years], jobs=1)
    assert list(map(names, found)) == ["", "b", "ab", "ad"]


def test_a_stranger_learns_nothing_of_a_submissions_labels(news):
    for year in (900, 901):
        assert names(news.sources(TEXT, filter={"year": year}, trust_author=False)) == "d"
    assert not any(one.fields for one in news.sources(TEXT, trust_author=False))


def test_peers_stay(news):
    first, _ = news.check_many([TEXT, f"{TEXT} more"], peers=True, filter={"desk": "none"})
    assert names(first.sources) == "query 2"
