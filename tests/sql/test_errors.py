"""An error that passes through DuckDB comes out as what it was, whatever a message quotes."""

import os
import signal
import sys
from pathlib import Path
from threading import Timer

import pytest

import echoline
from echoline import SqlError, UsageError, WarehouseError
from support import A, prose, run


def rows(store, query, params=None):
    try:
        with store.stream(query, params) as batches:
            return batches.read_all().to_pylist()
    except KeyboardInterrupt:  # which would end pytest
        return "interrupted"


@pytest.mark.parametrize("query", ["SELECT $1::INTEGER", "SELECT error($1)", "FROM query($1)"])
@pytest.mark.parametrize(
    "text",
    [
        "KeyboardInterrupt: ",
        "Query interrupted",
        'Traceback (most recent call last):\n  File "a.py"\nKeyboardInterrupt: ',
    ],
)
def test_a_quoted_interrupt_is_an_error_of_sql(store, query, text):
    with pytest.raises(SqlError):
        rows(store, query, [text])


def test_a_quoted_failure_is_not_that_failure(store):
    with pytest.raises(UsageError) as first:
        rows(store, "FROM sources('a', method := 'none')")
    with pytest.raises(SqlError, match="Conversion"):
        rows(store, "SELECT $1::INTEGER", [str(first.value)])


@pytest.mark.parametrize("method", ["KeyboardInterrupt: ", "a\0b", "two\nlines"])
def test_a_failure_may_quote_anything(store, method):
    with pytest.raises(UsageError, match="must be one of"):
        rows(store, "FROM sources('a', method := $1)", [method])


def test_a_failure_of_the_reader_of_a_stream_is_its_own(store):
    with pytest.raises(FileNotFoundError), store.stream("SELECT 1"):
        Path("missing").read_text()


def test_a_stray_index_error_is_no_damage(stocked):
    store = stocked({"a.txt": prose(1), "b.txt": prose(1)})
    with pytest.raises(SqlError, match="IndexError: list index out of range"):
        store.pairs(progress=lambda done, total: [][done])


def test_a_stored_position_out_of_bounds_is_damage(stocked):
    store = stocked({"a.txt": A + prose(1, 900)})
    store.close()
    (file,) = store.root.glob("segments/*/tokens.parquet")
    content = file.read_bytes()
    file.write_bytes(content[:100] + b"\xff" * 400 + content[500:])
    with echoline.open(store.root) as damaged, pytest.raises(WarehouseError, match="damaged file"):
        rows(damaged, "FROM vocabulary")
    assert "echoline verify" in run("sql", "FROM tokens", status=1).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="os.kill cannot send Ctrl-C there")
@pytest.mark.parametrize(
    ("work", "many"), [("hash(range)", 10**10), ("dice(range::VARCHAR, 'a b')", 10**6)]
)
def test_ctrl_c_is_still_ctrl_c(store, work, many):
    rows(store, "SET threads = 1")
    rows(store, f"SELECT sum({work}) FROM range(1)")
    for _ in range(20):  # since where it falls matters
        Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
        assert rows(store, f"SELECT sum({work}) FROM range({many})") == "interrupted"
