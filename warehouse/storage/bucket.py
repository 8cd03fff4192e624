"""A warehouse in an S3 bucket. There are no locks: a commit is a conditional write, and time
stands in for readers' pins.
"""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import pyarrow as pa

from ...core.errors import DamageError, ManifestError, UsageError, WarehouseError
from ...core.scratch import Scratch
from ..manifest import FileEntry, Manifest
from . import disk
from .base import CONTENTS, DATA_FILE, HISTORY, OWN_MANIFEST, manifest_key, manifest_numbers
from .cache import Cache, owner_in
from .pages import listed_files, read_page, replaced_files

try:
    from aiohttp import ClientError
    from botocore.exceptions import BotoCoreError, EndpointConnectionError, NoCredentialsError
    from s3fs import S3FileSystem
except ImportError as missing:
    raise WarehouseError('S3 needs an extra: pip install ".[s3]"') from missing

Answer = TypeVar("Answer")

# No writer takes longer than this from uploading a segment, or reading a manifest, to its commit.
_LONGEST_COMMIT = timedelta(days=1)
_DEFAULT_KEEP_HOURS = "24"
_LOOK_SECONDS = 60  # after which a download first asks for the latest manifest
_PAUSES = (0.2, 1, 3)  # seconds before each further try, around those of botocore and s3fs
_RETRIES = {"mode": "standard", "total_max_attempts": 3}
_TIMEOUTS = {"connect_timeout": 2, "read_timeout": 30, "retries": _RETRIES}
_FINAL = PermissionError, EndpointConnectionError, NoCredentialsError


@cache
def bucket_at(url: str) -> "Bucket":
    return Bucket(url)


class Bucket:
    def __init__(self, url: str) -> None:
        if "@" in url.removeprefix("s3://").partition("/")[0]:
            raise UsageError("Keep credentials out of the URL. AWS's own settings supply them.")
        self._url = url.rstrip("/")
        self._looked: float | None = None  # when the cache was last held to a manifest
        self._inherited: list[object] = []
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._disown)

    def _connect(self) -> Any:
        return S3FileSystem(
            config_kwargs=_TIMEOUTS, use_listings_cache=False, skip_instance_cache=True
        )

    filesystem: Any = cached_property(_connect)

    def _disown(self) -> None:
        """A forked child needs a client of its own, and must not close its parent's."""
        self._inherited.append(vars(self).pop("filesystem", None))

    def address(self, key: str) -> str:
        return f"{self._url}/{key}"

    def numbers(self) -> list[int]:
        if not (numbers := manifest_numbers(self.names(""))):
            self._tidy_cache(Manifest(0))
        return numbers

    def manifest(self, number: int) -> Manifest:
        """For the latest. The cache drops what it does not list."""
        self._tidy_cache(manifest := self._manifest(number))
        return manifest

    def _manifest(self, number: int) -> Manifest:
        key = manifest_key(number)
        return Manifest.from_json(number, self.read(key), self.address(key))

    def pin(self, number: int) -> AbstractContextManager[object]:
        return nullcontext()

    def files(self) -> dict[str, int]:
        return {key: details["size"] for key, details in self._files().items()}

    def names(self, folder: str) -> list[str]:
        return list(self._within(folder))

    def find(self, folder: str) -> dict[str, dict[str, Any]]:
        """The details of the files under a key, or of the one at it."""
        with suppress(FileNotFoundError):
            found = self._patiently(lambda: self.filesystem.find(self.address(folder), detail=True))
            return {f"s3://{name}".removeprefix(self.address("")): found[name] for name in found}
        return {}

    def download(self, key: str, copy: Path) -> None:
        def attempt() -> None:
            disk.erase(copy)
            with self.filesystem.open(self.address(key), "rb") as source, disk.create(copy) as file:
                shutil.copyfileobj(source, file, 2**23)

        self._patiently(attempt)

    def size(self, key: str) -> int:
        return int(self._patiently(self.filesystem.size, self.address(key)))

    def read(self, key: str) -> bytes:
        # In one piece, or s3fs would first ask for its size.
        whole = partial(self.filesystem.cat_file, max_concurrency=1)
        return bytes(self._patiently(whole, self.address(key)))

    def checksum(self, key: str) -> str:
        def summed() -> str:
            with self.filesystem.open(self.address(key), "rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()

        return self._patiently(summed)

    def map(self, key: str, written: FileEntry, has_checksums: bool) -> pa.Buffer:
        content, is_sound = Cache(self._url).map(key, written, partial(self._fetch, key))
        # Pages that have checksums of their own can be salvaged.
        if not (is_sound or has_checksums):
            raise DamageError(self.address(key), "it fails its checksum")
        return content

    def _fetch(self, key: str, copy: Path) -> None:
        # A cluster's worker is told its segments, and would never read a manifest.
        if self._looked is None or time.monotonic() - self._looked > _LOOK_SECONDS:
            self._looked = time.monotonic()
            with suppress(FileNotFoundError, ManifestError):
                if numbers := self.numbers():
                    self.manifest(numbers[-1])
        self.download(key, copy)

    def _tidy_cache(self, latest: Manifest) -> None:
        self._looked = time.monotonic()
        # The number alone would not tell a warehouse from one that was made anew in its place.
        version = hashlib.sha256(latest.to_json()).hexdigest()
        # A damaged page or a cache that cannot be written stops no command. The next tries again.
        with suppress(ManifestError, OSError):
            Cache(self._url).keep_only(version, partial(self._listed, latest))

    def _listed(self, manifest: Manifest, owners: Collection[str]) -> dict[str, set[str]]:
        """Of the pages' many entries, only those of these owners are parsed."""
        found = {one.id: {file.sha256 for file in one.files.values()} for one in manifest.loose}
        found |= {owner_in(page.file.name): {page.file.sha256} for page in manifest.pages}
        sought = set(owners) - found.keys()
        for page in manifest.pages:
            if not sought:
                break
            ids = read_page(self, page, ["id"])["id"].to_pylist()
            if rows := [row for row, one in enumerate(ids) if one in sought]:
                entries = read_page(self, page, ["entry"])["entry"].to_pylist()
                for row in rows:
                    files = json.loads(entries[row])["files"]
                    found[ids[row]] = {file["sha256"] for file in files.values()}
                sought.difference_update(ids)
        return found

    def is_vacant(self) -> bool:
        return not self.names("")

    def writing(self, wait: float) -> AbstractContextManager[object]:
        return nullcontext()

    @contextmanager
    def create(self, key: str) -> Iterator[BinaryIO]:
        with Scratch() as folder:
            with (folder / "upload").open("wb") as file:
                yield file
            self._patiently(self.filesystem.put_file, file.name, self.address(key))

    def erase(self, key: str) -> None:
        with suppress(FileNotFoundError):
            self._patiently(self.filesystem.rm_file, self.address(key))

    def publish(self, manifest: Manifest) -> bool:
        # The name of a manifest that was swept is free again, so the condition is not enough.
        if self.numbers()[-1:] >= [manifest.number]:
            return False
        address = self.address(manifest_key(manifest.number))
        return self._patiently(self._write_once, address, manifest.to_json())

    def _write_once(self, address: str, content: bytes) -> bool:
        try:
            self.filesystem.pipe_file(address, content, mode="create")
        except OSError:
            # Stores differ in how they refuse, and a write whose answer was lost may be ours.
            with suppress(FileNotFoundError):
                return bool(self.filesystem.cat_file(address) == content)
            raise
        return True

    def sweep(self, thorough: bool) -> int:
        """An old manifest is read only if it could decide whether a file goes."""
        # The files come first: one that is listed later may be committed by then.
        stored, top, now = self._files() if thorough else {}, self._within(""), datetime.now(UTC)
        keep = timedelta(hours=float(os.environ.get("ECHOLINE_KEEP_HOURS") or _DEFAULT_KEEP_HOURS))
        numbers = manifest_numbers(top)
        superseded = {a: now - top[manifest_key(b)]["LastModified"] for a, b in pairwise(numbers)}
        expired = [number for number, age in superseded.items() if not keep or age >= keep]
        latest, unlisted = self._manifest(numbers[-1]), {*filter(DATA_FILE.fullmatch, stored)}
        unlisted -= listed_files(self, latest).keys() if thorough else set()
        once: dict[str, FileEntry] = {}
        for number in reversed(expired):
            if unlisted - once.keys() or not thorough:
                once |= self._replaced(number, latest)
        unlisted = unlisted if thorough else set(once)
        # A young file that no manifest lists may be another writer's next commit.
        dead = {
            k for k in unlisted if k in once or now - stored[k]["LastModified"] > _LONGEST_COMMIT
        }
        for number in superseded:
            if dead and number not in expired:
                dead -= self._replaced(number, latest).keys()
        for key in sorted(dead, reverse=True):  # the pages last, for a sweep that is cut short
            self.erase(key)
        for number in expired:
            if superseded[number] > _LONGEST_COMMIT:
                self.erase(manifest_key(number))
        self._tidy_cache(latest)
        return len(unlisted - dead)

    def _replaced(self, number: int, latest: Manifest) -> dict[str, FileEntry]:
        with suppress(FileNotFoundError, ManifestError):  # another writer is sweeping too
            return replaced_files(self, self._manifest(number), latest)
        return {}

    def _files(self) -> dict[str, dict[str, Any]]:
        """Some stores list folders too, and a user may have put files among ours."""
        found = self.find("segments") | self.find(CONTENTS) | self.find(HISTORY)
        return {k: found[k] for k in found if DATA_FILE.fullmatch(k) or OWN_MANIFEST.match(k)}

    def _within(self, folder: str) -> dict[str, dict[str, Any]]:
        """What lies directly in a folder, by name."""
        url = self.address(folder).rstrip("/")
        with suppress(FileNotFoundError):
            listed = self._patiently(lambda: self.filesystem.ls(url, detail=True))
            named = {one["name"].removeprefix(url[len("s3://") :]): one for one in listed}
            return {name.strip("/"): one for name, one in named.items() if name.strip("/")}
        return {}

    def _patiently(self, request: Callable[..., Answer], *arguments: object) -> Answer:
        """A busy store, a download cut short and two writes at once all pass with time."""
        pauses = iter(_PAUSES)
        while True:
            try:
                return request(*arguments)
            except FileNotFoundError:
                raise
            except (OSError, BotoCoreError, ClientError) as error:
                if isinstance(error, _FINAL) or not (pause := next(pauses, None)):
                    raise WarehouseError(f"Cannot use {self._url}: {error}") from None
                time.sleep(pause)
