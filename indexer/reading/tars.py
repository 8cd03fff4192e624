"""Tar files, read once from start to end, since most are compressed as a whole."""

import io
import tarfile
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from .options import MB, Allowance, damaged

BUFFER_BYTES = 8 * MB  # within which a reader goes back to a member's start at no cost


class TarMember(NamedTuple):
    name: str
    size: int
    stream: IO[bytes] | None  # until the next entry comes. None: it is a link


def entries(stream: IO[bytes], allowance: Allowance) -> Iterator[TarMember]:
    stream.seek(0)
    try:
        with tarfile.open(None, "r:", stream, encoding="utf-8", errors="backslashreplace") as tar:
            while member := tar.next():
                tar.members.clear()  # type: ignore[attr-defined]  # or it would hold millions
                name = "/".join(s for s in member.name.split("/") if s not in ("", ".", ".."))
                if member.issparse():
                    allowance.spend(member.size)
                if member.isfile():
                    content: Any = tar.extractfile(member)
                    size = min(member.size + 1, BUFFER_BYTES)
                    yield TarMember(name, member.size, io.BufferedReader(content, size))
                elif member.islnk() or member.issym():
                    yield TarMember(name, 0, None)
            # tarfile takes a header that is damaged or missing for the end.
            stream.seek(tar.offset)
            if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise tarfile.ReadError("it is cut short")
        while rest := stream.read(MB):  # at its end, a codec tests its checksum
            if rest.strip(b"\0"):
                raise tarfile.ReadError("it is joined to another")
    except tarfile.TarError as error:
        raise damaged("an archive", error) from error
