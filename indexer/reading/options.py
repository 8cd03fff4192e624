"""What a user may say about reading, and the limits that hold whatever they say."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ...core.errors import EcholineError, UsageError
from ...core.limits import QUERY_CHARS
from .fingerprints import Fingerprints

MB = 10**6
Progress = Callable[[int, int], None]  # the work done, of the work in all


@dataclass(frozen=True)
class ReadOptions:
    language: str | None = None  # an ISO 639 code. None: detect each document's
    # Of a collection, one or several. None: `text`, `content` or `body`
    text_column: str | Sequence[str] | None = None
    id_column: str | None = None  # None: `id`, or else the row's number
    ignore: Sequence[str] = ()  # globs of files and folders to pass over, in archives too
    prefix: str | None = None  # a row with an id is named PREFIX#id
    ocr: bool | Progress = False  # a function is also told how many pictures have been read
    zip_encoding: str | None = None  # of members' names, where an archive gives none. None: detect
    as_queries: bool = False  # which have a lower limit on their length
    version_column: str | None = None  # of two rows with one id, the greater value wins
    deleted_column: str | None = None  # a row in which it is true removes its record
    # OCR only for what cannot be read in full without it.
    ocr_sparingly: bool = field(default=False, compare=False, repr=False)
    threads: int = field(default=1, compare=False, repr=False)  # for unpacking one file
    # Those of the warehouse's records, in an index run. Only then do records get any.
    fingerprints: Fingerprints | None = field(default=None, compare=False, repr=False)
    # The language as it was given. OCR needs the script of `zh-Hant`.
    language_tag: str | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.language is not None:
            from ..analysis.languages import language_code  # this imports numba

            object.__setattr__(self, "language_tag", self.language_tag or self.language.strip())
            object.__setattr__(self, "language", language_code(self.language))
        try:
            b"a".decode(self.zip_encoding or "ascii")
        except (LookupError, UnicodeError) as error:
            raise UsageError(
                f"{self.zip_encoding!r} is no encoding of names, such as cp866."
            ) from error
        # However it was given, one column makes the same stamp.
        names = self.text_columns
        object.__setattr__(self, "text_column", names[0] if len(names) == 1 else names or None)
        if self.id_column in names:
            raise UsageError("The text and the id must be in different columns.")

    @property
    def text_columns(self) -> tuple[str, ...]:
        given = self.text_column or ()
        return (given,) if isinstance(given, str) else tuple(given)


@dataclass(frozen=True)
class ReadLimits:
    text_bytes: int = 200 * MB  # one document's text
    query_bytes: int = 2 * QUERY_CHARS  # a query's, which is refused before it is decoded
    file_bytes: int = 500 * MB  # a file for a parser, pictures and all, or one unpacked part of it
    archive_bytes: int = 20_000 * MB  # a collection that comes through a pipe
    archive_ratio: int = 100  # all that a file unpacks to, by its size, once past `text_bytes`
    archive_members: int = 2_000_000  # of a ZIP file, whose directory is held in memory
    archive_depth: int = 3  # archives within each other
    parser_bytes: int = 4_000 * MB  # the memory of a parser's process
    parser_seconds: float = 60  # for one file, and
    parser_seconds_per_mb: float = 20
    parser_seconds_at_most: float = 1800


LIMITS = ReadLimits()


class Unreadable(EcholineError):
    """Why some content cannot be read, in words that follow its name."""


class Allowance:
    """What a file of some size may unpack to."""

    def __init__(self, size: int) -> None:
        self.whole = self._left = max(LIMITS.text_bytes, LIMITS.archive_ratio * size)

    def spend(self, size: int) -> None:
        if size > self._left:
            raise Unreadable(
                f"unpacks to over {self.whole // MB:,} MB, the limit for a packed file of its "
                "size. Unpack it first."
            )
        self._left -= size


def too_large(limit: int) -> Unreadable:
    return Unreadable(f"is over the limit of {limit // MB:,} MB. Split it into parts.")


DAMAGED = "is damaged"  # how such a cause opens


def damaged(kind: str, error: object) -> Unreadable:
    detail = " ".join(str(error).split())[:160].rstrip(".") or type(error).__name__
    return Unreadable(f"{DAMAGED}, or is not {kind} ({detail})")
