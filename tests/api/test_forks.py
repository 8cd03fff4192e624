"""A forked child gets a SQL session of its own, and leaves its parent's alone."""

import os

import pytest
from forking import printed

from support import A, B

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows does not fork")


@pytest.fixture
def root(stocked):
    return stocked({"a.txt": A, "b.txt": B}).root


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("pass", []),
        ("count(); in_child('count()')", ["2", "2"]),
        (f"print(len(store.sources({A!r}, where='words > 1')))", ["1"]),
        ("print(len(store.statements('FROM a; FROM b')), store.export_views()[:2])", ["2 --"]),
        ("store.refresh(); store.close(); gc.collect(); count()", ["2"]),
    ],
)
def test_a_child_answers_and_ends(root, lines, expected):
    program = f"store.sql('CREATE TABLE mine AS SELECT 7'); in_child({lines!r})\n"
    program += "print(store.sql('FROM mine').fetchall())"
    assert printed(root, program) == [*expected, "[(7,)]"]


def test_a_child_does_not_wait_for_a_query_of_its_parent(root):
    program = """
threading.Thread(target=store.sql, args=["CREATE TABLE slow AS SELECT sleep_ms(1500)"]).start()
time.sleep(0.3)
in_child("count()")
"""
    assert printed(root, program) == ["2"]


def test_a_result_of_the_parent_is_refused_in_the_child(root):
    program = """
relation = store.sql("FROM texts")
in_child("relation.fetchall()")
in_child("relation.limit(1).to_arrow_table()")
print(len(relation.fetchall()))
with store.stream("FROM range(1000000)") as batches:
    in_child("batches.read_all()")
    print(len(batches.read_all()))
"""
    first, second, rows, third, streamed = printed(root, program)
    assert "forked" in first and first == second == third
    assert (rows, streamed) == ("2", "1000000")
