"""Grow a few thousand articles into millions, which share as little with a text as real ones do.

Each copy of the articles is cut into short ones, whose clauses are shuffled, so that no sentence
comes twice. Half of its content words change places with others of like frequency, and some of the
rarest become new words, so that the vocabulary grows with the square root of the text (Heaps' law).
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pyarrow as pa

ARTICLE_WORDS = 530
BAND = 100  # a word changes places within this many of like frequency
HELD_OUT = 10  # one article in so many is not grown, and gives the queries
WORD = re.compile(r"([^\W\d_]+)")


def articles(data: Path) -> tuple[list[str], list[str]]:
    """Those that are grown, and those that are held out."""
    with (data / "wikipedia-dev" / "en.jsonl").open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    return [text for at, text in enumerate(texts) if at % HELD_OUT], texts[::HELD_OUT]


class Grower:
    def __init__(self, texts: list[str]) -> None:
        from echoline.indexer.analysis.languages import stop_terms

        pieces = WORD.split(" ".join(texts))
        words, gaps = pieces[1::2], pieces[2::2]
        counts, stops = Counter(words), stop_terms("en")
        self.spellings = [word for word, _ in counts.most_common()]
        self.gaps = list(dict.fromkeys(gaps))
        self.words, self.after = (
            np.array(list(map({one: at for at, one in enumerate(distinct)}.get, every)))
            for every, distinct in ((words, self.spellings), (gaps, self.gaps))
        )
        is_stop = np.array([word.lower() in stops for word in self.spellings])
        self.content = np.flatnonzero(~is_stop)
        self.rarest = np.flatnonzero([counts[word] == 1 for word in self.spellings])
        # A clause opens with a stop word that follows a content word.
        opens = is_stop[self.words] & ~np.roll(is_stop[self.words], 1)
        self.clauses = opens.cumsum()

    def copy(self, number: int) -> list[str]:
        chance, spellings = np.random.default_rng(number), self.spellings.copy()
        new = round(len(spellings) * (np.sqrt(number + 2) - np.sqrt(number + 1)))
        for at in chance.choice(self.rarest, min(new, len(self.rarest)), replace=False).tolist():
            spellings[at] += "".join(chance.choice(list(ascii_lowercase), 2))
        moved, table = (
            self.content[chance.random(len(self.content)) < 0.5],
            np.arange(len(spellings)),
        )
        table[moved] = moved[np.argsort(np.arange(len(moved)) // BAND + chance.random(len(moved)))]

        article = (np.arange(len(self.words)) + chance.integers(ARTICLE_WORDS)) // ARTICLE_WORDS
        shuffled = chance.integers(2**20, size=self.clauses[-1] + 1)[self.clauses]
        order = np.sort((article << 20 | shuffled) << 24 | np.arange(len(article))) & 2**24 - 1
        rows = np.column_stack([table[self.words[order]], len(spellings) + self.after[order]])
        pieces = pa.array(spellings + self.gaps).take(rows.ravel())
        cuts = 2 * article.searchsorted(np.arange(article[-1] + 2))
        offsets = np.frombuffer(pieces.buffers()[1], np.int32)[cuts]
        texts = pa.StringArray.from_buffers(
            len(cuts) - 1, pa.py_buffer(offsets), pieces.buffers()[2]
        )
        return texts.to_pylist()


def shards(texts: list[str]) -> Iterator[str]:
    """Without end, each a copy as JSON lines."""
    grower = Grower(texts)
    for number in count():
        rows = (
            {"id": f"{number}-{at}", "title": text[:30], "text": text}
            for at, text in enumerate(grower.copy(number))
        )
        yield "".join(json.dumps(row) + "\n" for row in rows)
