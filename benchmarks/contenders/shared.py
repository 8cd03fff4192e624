"""What several peers need."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Answerer = Callable[[list[Any]], Iterator[Any]]

_STOP_LIST = Path(__file__).resolve().parents[2] / "indexer/analysis/stopwords/en.txt"
STOP_WORDS = _STOP_LIST.read_text("utf-8").split()


def documents(folder: str) -> Iterator[tuple[str, str]]:
    for file in sorted(Path(folder).iterdir()):
        yield file.name, file.read_text("utf-8-sig")


def pieces(words: list[str], size: int, stride: int) -> Iterator[list[str]]:
    return (words[at : at + size] for at in range(0, max(1, len(words) - size + stride), stride))
