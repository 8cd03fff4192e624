import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from echoline import InputError, read_documents, read_one
from echoline.indexer.reading.options import LIMITS
from saving import zipped
from support import A, write

WESTERN = f"“{A}” – so the café’s owner said.\r\n"
RUSSIAN = "Паромщик покрасил одиннадцать вёсел за старым сараем, пока дочь чинила сети.\r\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((WESTERN, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *((RUSSIAN, encoding) for encoding in ("utf-8", "utf-16", "cp1251")),
        ("Il barcaiolo è già qui, perché è così.", "utf-8"),
        (A * 5000 + "café", "cp1252"),
        (f"\x1b[31m{A}\x1b[0m", "ascii"),
        ("", "ascii"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_the_text_is_what_was_saved(text, encoding):
    assert read_one(write(".", {"a.txt": text.encode(encoding)}) / "a.txt").text == text


@pytest.mark.parametrize("content", [b"GIF89a" + bytes(range(256)), bytes(500)])
def test_what_is_not_text_is_refused(content):
    with pytest.raises(InputError, match=r"a\.txt: is not text"):
        read_one(write(".", {"a.txt": content}) / "a.txt")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(LIMITS.text_bytes + 1)
    with pytest.raises(InputError, match="over the limit of 200 MB"):
        read_one("huge.txt")


@pytest.mark.parametrize("text", [WESTERN, RUSSIAN, "河口を渡る船は六十年"], ids=["en", "ru", "ja"])
@pytest.mark.parametrize("at", [0, 1])
def test_a_stray_byte_costs_one_character(text, at):
    content = text.encode() * at + b"\xff" + text.encode()
    assert read_one(write(".", {"a.txt": content}) / "a.txt").text == f"{text * at}\ufffd{text}"


def test_a_stray_byte_long_before_the_first_accent_costs_one_row():
    rows = [b'{"text": "\xe9"}', *[json.dumps({"text": A * 99}).encode()] * 400]
    rows.append(json.dumps({"text": RUSSIAN}, ensure_ascii=False).encode())
    *_, last = read_documents([write(".", {"a.jsonl": b"\n".join(rows)}) / "a.jsonl"])
    assert last.text == RUSSIAN


def test_a_quotation_mark_joins_no_rows_of_a_table_with_tabs():
    table = 'id\ttext\n1\t"Well\n2\tit was 5"\n3\t"two\nlines"\n'
    found = read_documents([write(".", {"a.tsv": table}) / "a.tsv"])
    assert [one.text for one in found] == ['"Well', 'it was 5"', "two\nlines"]


@pytest.mark.parametrize("zone", [None, "No/Where"])
def test_a_timestamp_that_python_has_no_type_for(zone):
    at = pa.array([1_000_000_001], pa.timestamp("ns", zone))
    pq.write_table(pa.table({"text": [A], "at": at}), "a.parquet")
    assert read_one("a.parquet").metadata["at"].startswith("1970-01-01 00:00:01")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp866", ["Иванова/эссе.txt", "Петров/эссе.txt"]),
        ("cp932", ["田中/発表.txt"]),
        ("gbk", ["学生乙/论文.txt", "学生甲/论文.txt"]),
        ("cp850", ["Müller/Übung.txt", "Zoë/café.txt"]),
        ("utf-8", ["Zoë/эссе.txt"]),
    ],
)
def test_names_in_an_archive_that_does_not_say_their_encoding(encoding, names):
    stand_ins = {chr(65 + n) * len(name.encode(encoding)): name for n, name in enumerate(names)}
    content = zipped(dict.fromkeys(stand_ins, A))
    for stand_in, name in stand_ins.items():
        content = content.replace(stand_in.encode(), name.encode(encoding))
    write(".", {"a.zip": content})
    for given in (None, encoding):
        found = read_documents(["a.zip"], zip_encoding=given)
        assert [one.name.partition("a.zip/")[2] for one in found] == names
