"""gzip, bzip2, xz and zstd, for reading and writing."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple

from . import multistream
from .options import Allowance, damaged

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_BUFFER_BYTES = 1 << 18
# Large dumps are made with `zstd --long=31`.
_ANY_WINDOW = {zstd.DecompressionParameter.window_log_max.value: 31}
_CHECKSUM = {zstd.CompressionParameter.checksum_flag.value: 1}
DAMAGE = EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError


class Codec(NamedTuple):
    suffix: str
    tar_suffix: str  # short for `.tar` and the suffix
    magic: re.Pattern[bytes]
    reader: Callable[[IO[bytes]], Any]
    writer: Callable[[IO[bytes]], Any]


CODECS = (
    Codec(
        *(".gz", ".tgz", re.compile(rb"\x1f\x8b\x08")),
        reader=lambda stream: gzip.GzipFile("", "rb", fileobj=stream),
        writer=lambda stream: gzip.GzipFile("", "wb", 6, stream, mtime=0),
    ),
    Codec(
        *(".bz2", ".tbz2", re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)")),
        reader=bz2.BZ2File,
        writer=lambda stream: bz2.BZ2File(stream, "wb"),
    ),
    Codec(
        *(".xz", ".txz", re.compile(rb"\xfd7zXZ\x00")),
        reader=lzma.LZMAFile,
        writer=lambda stream: lzma.LZMAFile(stream, "wb"),  # noqa: SIM115
    ),
    Codec(
        # pzstd starts with a skippable frame.
        *(".zst", ".tzst", re.compile(rb"\x28\xb5\x2f\xfd|\x50\x2a\x4d\x18")),
        reader=lambda stream: zstd.ZstdFile(stream, options=_ANY_WINDOW),
        writer=lambda stream: zstd.ZstdFile(stream, "wb", options=_CHECKSUM),
    ),
)


def codec_of(head: bytes) -> Codec | None:
    return next((codec for codec in CODECS if codec.magic.match(head)), None)


def codec_named(name: str) -> Codec | None:
    return next((c for c in CODECS if name.lower().endswith((c.suffix, c.tar_suffix))), None)


def inner_name(name: str) -> str:
    """That of what a file holds: `a.csv` for `a.csv.zst`, and `a.tar` for `a.tgz`."""
    if not (codec := codec_named(name)):
        return name
    return name.rpartition(".")[0] + ("" if name.lower().endswith(codec.suffix) else ".tar")


@contextmanager
def decompressed(
    stream: IO[bytes], allowance: Allowance | None = None, threads: int = 1
) -> Iterator[IO[bytes]]:
    """From its start, by its magic bytes. With none, it is the stream itself."""
    stream.seek(0)
    codec = codec_of(stream.read(10))
    stream.seek(0)
    if not codec:
        yield stream
        return
    is_parallel = threads > 1 and codec.suffix == ".bz2"
    with multistream.Reader(stream, threads) if is_parallel else codec.reader(stream) as reader:
        yield io.BufferedReader(_Metered(reader, allowance), _BUFFER_BYTES)


@contextmanager
def compressed(stream: IO[bytes], name: str) -> Iterator[IO[bytes]]:
    """For writing, by the suffix of the name. With no codec's, it is the stream itself."""
    if not (codec := codec_named(name)):
        yield stream
        return
    with codec.writer(stream) as writer:
        yield writer


class _Metered(io.RawIOBase):
    """Spends the allowance on each byte once, however often the stream is read."""

    def __init__(self, reader: io.BufferedIOBase, allowance: Allowance | None) -> None:
        self._reader, self._allowance, self._spent = reader, allowance, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._reader.tell()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_CUR:
            offset += self.tell()
        # What lies ahead is unpacked on the way, and so it counts.
        ahead = sys.maxsize if whence == io.SEEK_END else offset
        while self.tell() < ahead and self.read(min(_BUFFER_BYTES, ahead - self.tell())):
            pass
        return self._reader.seek(offset + self.tell() if whence == io.SEEK_END else offset)

    def readinto(self, buffer: Any) -> int:
        try:
            size = self._reader.readinto1(buffer)
        except (*DAMAGE, OSError) as error:
            if getattr(error, "errno", None):  # gzip and bz2 raise an OSError with none
                raise
            raise damaged("an archive", error) from error
        if self._allowance and self.tell() > self._spent:
            self._allowance.spend(self.tell() - self._spent)
            self._spent = self.tell()
        return size
