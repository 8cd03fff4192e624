"""The version of a row, and whether it is a tombstone, as they are read."""

from datetime import UTC, date, datetime
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from echoline import Document, InputError
from echoline.indexer.files import find_files
from echoline.indexer.reading import ReadOptions, read_files
from echoline.indexer.reading.rows import given_documents
from echoline.indexer.reading.versions import sortable, version_of

FEED = ReadOptions(version_column="v", deleted_column="gone")
numbers = st.integers() | st.decimals(allow_nan=False, allow_infinity=False)


def read(path: Path, content: str) -> list:
    path.write_text(content)
    return [one for _, one in read_files(find_files([path]), FEED) if one]


@given(numbers, numbers)
def test_versions_sort_as_their_numbers(a, b):
    assert (sortable(a) < sortable(b), sortable(a) == sortable(str(b))) == (a < b, a == b)


@given(numbers, numbers)
def test_numbers_keep_their_order_as_versions(a, b):
    assert (version_of(a) < version_of(b)) == (a < b)


def test_dotted_versions_sort_part_by_part():
    ordered = [
        "0.9",
        1,
        "1.2",
        "1.9",
        "1.9.1",
        "1.10-rc2",
        "1.10-rc10",
        "v1.10",
        "1.10.1",
        "2",
        "r10",
    ]
    ordered += ["1700000000.25", "1700000000.5", "0a9f", "0aa0", "31.12.2025", "1.1.2026"]
    assert sorted({*map(version_of, ordered)}) == [*map(version_of, ordered)]
    assert version_of("2.0") == version_of(2) == version_of("v2.0.0+build5")


def test_versions_sort_as_their_times():
    assert sortable("2026-01-01T12:00+02:00") < sortable("2026-01-01 11:00Z")
    assert sortable("Thu, 01 Jan 2026 01:00:00 +0100") == sortable(date(2026, 1, 1))
    assert sortable(datetime(2026, 1, 1, tzinfo=UTC)) == sortable("2026-01-01")


def test_the_greatest_version_in_a_file_counts(tmp_path):
    content = "id,v,gone,text\n1,10,,new\n1,9,false,old\n2,1,0,here\n2,2,TRUE,\n"
    found = [(one.text, one.version, one.is_deleted) for one in read(tmp_path / "a.csv", content)]
    assert found == [("new", version_of(10), False), ("", version_of(2), True)]


def test_a_dotted_version_stays_as_it_is_written(tmp_path):
    (found,) = read(tmp_path / "a.csv", "id,v,gone,text\n1,1.10,,new\n1,1.9,,old\n")
    assert (found.text, found.fields["v"]) == ("new", "1.10")


def test_a_deletion_without_its_option_is_told_of_it():
    (bad,) = given_documents([{"id": 1, "deleted": True}], ReadOptions())
    assert "--deleted-column deleted" in bad.cause


def test_a_tombstone_needs_an_id_and_no_text(tmp_path):
    content = '{"id": 1, "v": 1, "gone": true}\n{"v": 1, "gone": 1}\n{"id": 3, "text": "a"}\n'
    no_id, no_version, tombstone = read(tmp_path / "a.jsonl", content)
    assert "`id`" in no_id.cause
    assert "`v`" in no_version.cause
    assert tombstone.is_deleted


def test_rows_from_memory_are_read_alike():
    rows = [{"id": 1, "v": 2.0, "gone": "true"}, {"id": 2, "v": 1, "gone": "maybe", "text": "a"}]
    tombstone, bad = given_documents(rows, FEED)
    assert isinstance(tombstone, Document)
    assert (tombstone.name, tombstone.version, tombstone.is_deleted) == ("1", version_of(2), True)
    assert isinstance(bad, InputError)
