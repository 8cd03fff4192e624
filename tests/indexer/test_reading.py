import pytest

from echoline import InputError, read_one
from echoline.indexer.reading.options import LIMITS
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


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n" + bytes(range(256)), bytes(500)])
def test_what_is_not_text_is_refused(content):
    with pytest.raises(InputError, match=r"a\.txt: is not text"):
        read_one(write(".", {"a.txt": content}) / "a.txt")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(LIMITS.text_bytes + 1)
    with pytest.raises(InputError, match="over the limit of 200 MB"):
        read_one("huge.txt")
