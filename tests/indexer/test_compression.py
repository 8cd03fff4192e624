import io
from pathlib import Path

import pytest

import echoline
from echoline.indexer.reading import compression

ROWS = b'{"id": 1, "text": "One row."}\n{"id": 2, "text": "Another."}\n'
each_codec = pytest.mark.parametrize("suffix", [codec.suffix for codec in compression.CODECS])


def packed(name, content):
    with compression.compressed(file := io.BytesIO(), name) as stream:
        stream.write(content)
    return file.getvalue()


def saved(name, content):
    Path(name).write_bytes(content)
    return name


@each_codec
def test_a_compressed_file_is_read_as_what_it_holds(suffix):
    name = f"rows.jsonl{suffix}"
    joined = packed(name, ROWS[:40]) + packed(name, ROWS[40:])
    assert compression.codec_of(joined).suffix == suffix
    read = echoline.read_documents(saved(name, joined))
    assert [one.text for one in read] == ["One row.", "Another."]
    assert echoline.read_one(saved("essay", packed(name, b"An essay."))).text == "An essay."


@each_codec
def test_a_damaged_one_is_refused(suffix):
    whole = packed(suffix, ROWS * 50)
    for content in (whole[:-9], whole[:12] + bytes(30) + whole[42:], ROWS):
        with pytest.raises(echoline.InputError, match="is damaged"):
            echoline.read_one(saved(f"essay.txt{suffix}", content))


def test_a_bomb_is_refused():
    bomb = packed(".zst", b" " * 10**7) * 1000
    with pytest.raises(echoline.InputError, match="unpacks to over 200 MB"):
        echoline.read_one(saved("bomb.txt.zst", bomb))
