"""Whether a prepared model is still what was written. Damage to it would only make scores wrong."""

import hashlib
import json
from contextlib import suppress
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any
from uuid import uuid4

_FILES = ("config.json", "model.bin", "table.npy", "tokenizer.json", "vocabulary.json")
RECORD = "record.json"
_BLOCK = 4096  # bytes, which a disk loses together

Stamp = tuple[int, ...]


def stamp(folder: Path) -> Stamp:
    """It changes when a file is written or replaced. Empty if one is missing."""
    try:
        found = [(folder / name).stat() for name in _FILES]
    except FileNotFoundError:
        return ()
    return tuple(n for one in found for n in (one.st_size, one.st_mtime_ns, one.st_ctime_ns))


def seal(folder: Path, source: Path) -> None:
    """Record the checksums of a model that was just prepared, and what from."""
    _write(folder, {"sha256": _checksums(folder), "source": str(source)})


def source_of(folder: Path) -> Path | None:
    source = _record(folder).get("source")
    return Path(source) if source else None


def is_sound(folder: Path) -> bool:
    """The files are read when one has changed, and daily, since decay changes no stamp."""
    now = stamp(folder)
    return bool(now) and _is_sound(folder, (*now, date.today().toordinal()))


@lru_cache(maxsize=16)
def _is_sound(folder: Path, when: Stamp) -> bool:
    record = _record(folder)
    if record.get("checked") == list(when):
        return True
    found = _checksums(folder)
    is_whole = record["sha256"] == found if "sha256" in record else _seems_whole(folder)
    if is_whole:
        with suppress(OSError):  # in a cache that cannot be written, each process checks once
            _write(folder, {**record, "sha256": found, "checked": when})
    return bool(is_whole)


def _seems_whole(folder: Path) -> bool:
    """For a model without checksums, as version 0.1.0 made: no file is cut, or has a hole."""
    import numpy as np

    from .encoder import Encoder
    from .table import has_all_rows

    with (folder / "model.bin").open("rb") as file:
        if bytes(_BLOCK) in iter(lambda: file.read(_BLOCK), b""):
            return False
    try:
        pieces = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
        Encoder(folder)
        return has_all_rows(np.load(folder / "table.npy", mmap_mode="r"), pieces)
    except (ValueError, EOFError, RuntimeError):
        return False


def _checksums(folder: Path) -> dict[str, str]:
    found = {}
    for name in _FILES:
        with (folder / name).open("rb") as file:
            found[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return found


def _record(folder: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        return dict(json.loads((folder / RECORD).read_bytes()))
    return {}


def _write(folder: Path, record: dict[str, Any]) -> None:
    draft = folder / f"{uuid4().hex}.part"
    try:
        draft.write_text(json.dumps(record))
        draft.replace(folder / RECORD)
    finally:
        draft.unlink(missing_ok=True)
