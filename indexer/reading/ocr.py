"""Optical character recognition. Pictures reach Tesseract through a pipe, and not as files."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from threading import Lock
from typing import NamedTuple

from ...core.errors import UsageError
from . import ocr_packs
from .ocr_packs import VERTICAL
from .options import Progress, Unreadable

_SURE, _LEGIBLE = 80, 55  # mean confidence of words, of 100
_MOST_LANGUAGES = 6  # of one script, that are tried at once
_SCRIPT_ONLY, _TURNED, _UPRIGHT = "0", "1", "3"  # Tesseract's modes of segmentation
_SIGN = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]"
_BETWEEN_SIGNS = re.compile(f"(?<={_SIGN}) (?={_SIGN})")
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


def joined(words: Iterable[Word]) -> str:
    """Tesseract parts the words of Chinese and Japanese too."""
    return _BETWEEN_SIGNS.sub("", " ".join(word.text for word in words))


class Tesseract:
    """One for a run, so that all of its files share the cores."""

    def __init__(self, language: str | None, jobs: int, progress: Progress | None) -> None:
        self.jobs, self._progress = jobs, progress
        self._pool, self._lock = ThreadPoolExecutor(jobs), Lock()
        self._done = self._expected = 0
        self._installed = _installed()
        if not (language or self._installed):
            raise UsageError("Tesseract has no language. Install one, such as `tesseract-ocr-eng`.")
        self._given = ocr_packs.required(language, self._installed) if language else []

    def read(self, scans: list[Scan | None], expected: int) -> list[list[Word]]:
        """`expected` more are on their way, these included."""
        self._count(0, expected)
        return list(self._pool.map(self._read, scans))

    def _read(self, scan: Scan | None) -> list[Word]:
        words = self._best(scan) if scan else []
        self._count(1, 0)
        return words if _confidence(words) >= _LEGIBLE else []

    def _best(self, scan: Scan) -> list[Word]:
        """What is hard to read may be turned, set in columns, or in another script."""
        packs = self._given or self._installed[:1]
        across = [pack for pack in packs if not pack.endswith(VERTICAL)]
        words = _words(scan, across, _UPRIGHT)
        if _confidence(words) < _SURE:
            if not self._given and self._installed[1:]:
                packs = self._by_script(scan, is_print=bool(words)) or packs
            if words or packs != across:
                words = max(words, _in_any_direction(scan, packs), key=_confidence)
        if not self._given and self._installed[1:] and words:
            # A pack of the right script gives enough to tell the language, but lacks its letters.
            own = ocr_packs.of_language(_language(words), self._installed)
            if own and own != packs:
                words = max(words, _in_any_direction(scan, own), key=_confidence)
        return words

    def _by_script(self, scan: Scan, is_print: bool) -> list[str]:
        """A few words are too few to tell a script by."""
        packs = ocr_packs.of_script(_script(scan), self._installed)
        return packs or (ocr_packs.of_usual_scripts(self._installed) if is_print else [])

    def _count(self, done: int, expected: int) -> None:
        with self._lock:
            self._done, self._expected = self._done + done, self._expected + expected
            if self._progress:
                self._progress(self._done, self._expected)


def is_available() -> bool:
    return bool(shutil.which("tesseract") and _installed())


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


def _run(scan: Scan, *options: str) -> str:
    try:
        return subprocess.run(
            ["tesseract", "stdin", "stdout", *options],
            input=scan.png,
            capture_output=True,
            check=True,
            timeout=_SECONDS,
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},  # a picture per core is faster
        ).stdout.decode(errors="replace")
    except (subprocess.SubprocessError, OSError) as error:
        raise Unreadable("could not be read: Tesseract failed on one of its pictures") from error


def _script(scan: Scan) -> str:
    with suppress(Unreadable):  # it fails where there are too few letters
        told = _run(scan, "--psm", _SCRIPT_ONLY, "-c", "min_characters_to_try=20")
        return "".join(re.findall(r"(?m)^Script: (\w+)", told))
    return ""


def _language(words: list[Word]) -> str:
    import py3langid  # which is slow to load

    return str(py3langid.classify(" ".join(word.text for word in words))[0])


def _in_any_direction(scan: Scan, packs: list[str]) -> list[Word]:
    across = [pack for pack in packs if not pack.endswith(VERTICAL)]
    down = [pack for pack in packs if pack.endswith(VERTICAL)]
    return max(_words(scan, across, _TURNED), _words(scan, down, _UPRIGHT), key=_confidence)


def _words(scan: Scan, packs: list[str], segmentation: str) -> list[Word]:
    if not packs:
        return []
    languages = "+".join(packs[:_MOST_LANGUAGES])
    table = _run(scan, "-l", languages, "--psm", segmentation, "-c", "tessedit_create_tsv=1")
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
