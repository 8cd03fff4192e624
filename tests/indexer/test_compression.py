import io
from pathlib import Path

import pytest

import echoline
from echoline.indexer.reading import compression, multistream
from echoline.indexer.reading.options import Unreadable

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


@pytest.mark.parametrize("largest", [100, 10**6])
def test_many_streams_of_bzip2_are_the_same_on_several_threads(monkeypatch, largest):
    monkeypatch.setattr(multistream, "_PIECE_BYTES", 90)
    monkeypatch.setattr(multistream, "_LARGEST_UNPACKED", largest)
    parts = [ROWS * (n % 4) + bytes([n]) for n in range(40)]
    whole = b"".join(packed(".bz2", part) for part in parts)
    with compression.decompressed(io.BytesIO(whole), threads=3) as stream:
        assert stream.read() == b"".join(parts)
        stream.seek(7)
        assert stream.read() == b"".join(parts)[7:]
    for content in (whole[:-9], whole[:20] + bytes(9) + whole[29:]):
        with (
            pytest.raises(Unreadable, match="damaged"),
            compression.decompressed(io.BytesIO(content), threads=3) as stream,
        ):
            stream.read()


def test_a_bomb_is_refused():
    bomb = packed(".zst", b" " * 10**7) * 1000
    with pytest.raises(echoline.InputError, match="unpacks to over 200 MB"):
        echoline.read_one(saved("bomb.txt.zst", bomb))
