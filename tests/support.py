"""Texts and helpers that the tests share."""

import csv
import io
import json
import random
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq
from click.testing import CliRunner
from hypothesis import strategies as st

import echoline
from echoline.cli import main

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"

A = (
    "The ferryman painted eleven wooden oars behind the crooked boathouse "
    "while his daughter mended nets."
)
B = "Our school orchestra rehearsed difficult marches in the freezing gymnasium until late spring."

_SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]
_GLUE = "the of and a to in that was with for".split()


def prose(seed, words=200):
    """Sentences of made-up words, which share nothing telling with those of another seed."""
    pick, sentences = random.Random(seed), []
    for _ in range(words // 10):
        made_up = ["".join(pick.choices(_SYLLABLES, k=pick.randint(2, 4))) for _ in range(5)]
        glued = [word for one in made_up for word in (pick.choice(_GLUE), one)]
        sentences.append(" ".join(glued).capitalize() + ".")
    return " ".join(sentences)


def edited(text, seed, share=0.2):
    words, pick = text.split(), random.Random(seed)
    for at in pick.sample(range(len(words)), round(share * len(words))):
        words[at] = f"other{seed}x{at}"
    return " ".join(words)


def write(folder, files):
    """Write texts or bytes under a folder, with line ends as given, and return the folder."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def fingerprint(folder):
    """Everything in a folder, to show that nothing changed."""
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def run(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def records(*arguments, **expected):
    lines = run(*arguments, "--format", "jsonl", **expected).stdout.splitlines()
    return list(map(json.loads, lines))


def sheet(*arguments, **expected):
    text = run(*arguments, "--format", "csv", **expected).stdout
    return list(csv.DictReader(io.StringIO(text, newline="")))


# Few words, of few lengths, so that n-grams repeat. None is a stop word, or changed by a stemmer.
WORDS = ["ox", "elk", "yak", "newt", "wolf"]
small_texts = st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join)
small_corpora = st.lists(small_texts, min_size=1, max_size=5)


@cache
def _empty_warehouse():
    folder = TemporaryDirectory()
    return folder, echoline.open(folder.name, create=True)


def sql_rows(query, params=None):
    """For the macros and functions that need no documents."""
    with _empty_warehouse()[1].stream(query, params) as batches:
        return batches.read_all().to_pylist()


def grams(sequence, n):
    return [tuple(sequence[at : at + n]) for at in range(len(sequence) - n + 1)]


def moodle(name, essays, first_number=48100):
    """A ZIP as Moodle exports it, from each `student/file` and its content."""
    numbers = {}
    with zipfile.ZipFile(name, "w") as archive:
        for member, content in essays.items():
            student, file = member.split("/")
            number = numbers.setdefault(student, first_number + len(numbers))
            archive.writestr(f"{student.strip()}_{number}_assignsubmission_file/{file}", content)
    return name


def held_in(root):
    """All that can be read from a warehouse's files, in lower case, compressed columns too."""
    parts = []
    for file in filter(Path.is_file, Path(root).rglob("*")):
        parts.append(file.read_bytes().decode("utf-8", "replace"))
        if file.suffix == ".parquet" and file.stem.partition("-")[0] not in _NUMBERS:
            with suppress(pa.ArrowInvalid):  # what a kill left half written
                parts.append(str(pq.read_table(file).to_pydict()))
    return "\n".join(parts).lower()


_NUMBERS = "forms tokens suffixes wordlen phrases buckets lcp bloom checkpoints extents".split()
