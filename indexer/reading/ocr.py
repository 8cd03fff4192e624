"""Optical character recognition. Pictures reach Tesseract through a pipe, and not as files."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock
from typing import NamedTuple

from ...core.errors import UsageError
from .options import Progress, Unreadable

# From ISO 639-1 to Tesseract's names.
_NAMES = dict(
    pair.split(":")
    for pair in """af:afr ar:ara bg:bul bn:ben ca:cat cs:ces cy:cym da:dan de:deu el:ell
    en:eng eo:epo es:spa et:est eu:eus fa:fas fi:fin fr:fra ga:gle he:heb hi:hin hr:hrv
    hu:hun hy:hye id:ind is:isl it:ita ja:jpn ka:kat km:khm ko:kor la:lat lo:lao lt:lit
    lv:lav mk:mkd ms:msa my:mya ne:nep nb:nor nl:nld nn:nor no:nor pl:pol pt:por ro:ron
    ru:rus sk:slk sl:slv sq:sqi sr:srp sv:swe sw:swa ta:tam th:tha tl:fil tr:tur uk:ukr
    ur:urd vi:vie yi:yid zh:chi_sim bs:bos""".split()
)
_SURE, _LEGIBLE = 80, 55  # mean confidence of words, of 100
_MOST_LANGUAGES = 6  # that are tried at once, where none is given
_SECONDS = 300  # for one picture


class Scan(NamedTuple):
    png: bytes
    width: int
    height: int


class Word(NamedTuple):
    text: str
    line: tuple[int, ...]  # the numbers of its block, paragraph and line
    box: tuple[int, ...]  # left, top, width and height of its line, in pixels
    confidence: float


# What a parser calls: from some scans, and how many they are, to the words of each.
Recognise = Callable[[Iterable[Scan | None], int], Iterator[list[Word]]]


class Tesseract:
    """One for a run, so that all of its files share the cores."""

    def __init__(self, language: str | None, jobs: int, progress: Progress | None) -> None:
        self.jobs, self._progress = jobs, progress
        self._pool, self._lock = ThreadPoolExecutor(jobs), Lock()
        self._done = self._expected = 0
        installed = _installed()
        if language:
            wanted = _NAMES.get(language, language)
            if wanted not in installed:
                raise UsageError(
                    f"Tesseract lacks the language `{wanted}`. Install it, as with "
                    f"`apt install tesseract-ocr-{wanted.replace('_', '-')}`."
                )
            installed = [name for name in (wanted, f"{wanted}_latn") if name in installed]
        elif not installed:
            raise UsageError("Tesseract has no language. Install one, such as `tesseract-ocr-eng`.")
        self._first = "+".join(installed if language else installed[:1])
        self._second = "+".join(installed[:_MOST_LANGUAGES])

    def read(self, scans: list[Scan | None], expected: int) -> list[list[Word]]:
        """`expected` more are on their way, these included."""
        self._count(0, expected)
        return list(self._pool.map(self._read, scans))

    def _read(self, scan: Scan | None) -> list[Word]:
        """What is hard to read may be turned, or in another language."""
        words = _words(scan, self._first, "3") if scan else []
        if scan and words and _confidence(words) < _SURE:
            words = max(words, _words(scan, self._second, "1"), key=_confidence)
        self._count(1, 0)
        return words if _confidence(words) >= _LEGIBLE else []

    def _count(self, done: int, expected: int) -> None:
        with self._lock:
            self._done, self._expected = self._done + done, self._expected + expected
            if self._progress:
                self._progress(self._done, self._expected)


@cache
def _installed() -> list[str]:
    """Its languages, with English first."""
    if not shutil.which("tesseract"):
        raise UsageError(
            "--ocr needs Tesseract on the PATH. Install it, as with `apt install tesseract-ocr` "
            "or `brew install tesseract`."
        )
    listed = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True).stdout
    names = {name.strip() for name in listed.splitlines()[1:]} - {"osd", "equ", "snum", ""}
    return sorted(names, key=lambda name: (name != "eng", name))


def _words(scan: Scan, languages: str, segmentation: str) -> list[Word]:
    command = ["tesseract", "stdin", "stdout", "-l", languages, "--psm", segmentation]
    try:
        table = subprocess.run(
            [*command, "-c", "tessedit_create_tsv=1"],
            input=scan.png,
            capture_output=True,
            check=True,
            timeout=_SECONDS,
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},  # a picture per core is faster
        ).stdout.decode(errors="replace")
    except (subprocess.SubprocessError, OSError) as error:
        raise Unreadable("could not be read: Tesseract failed on one of its pictures") from error
    words, box = [], tuple[int, ...]()
    for level, _, *line, _, left, top, width, height, confidence, text in (
        row.split("\t") for row in table.splitlines()[1:] if row.count("\t") == 11
    ):
        if level == "4":
            box = tuple(map(int, (left, top, width, height)))
        elif text.strip():
            words.append(Word(text.strip(), tuple(map(int, line)), box, float(confidence)))
    return words


def _confidence(words: list[Word]) -> float:
    letters = sum(len(word.text) for word in words)
    return sum(word.confidence * len(word.text) for word in words) / max(1, letters)
