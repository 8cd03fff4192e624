"""Read 200 essays as PDF and as DOCX, beside an earlier commit. LibreOffice writes the files."""

import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import parser, print_table
from nightly import pieces
from release import install

FILES, WORDS, PARAGRAPH, ROUNDS = 200, 3000, 100, 3
READ = """
import sys, time
from echoline import read_documents
started = time.perf_counter()
assert all(one.text for one in read_documents(sys.argv[1:], jobs=1))
print(time.perf_counter() - started)
"""


def seconds(python: Path, folder: Path) -> float:
    return float(subprocess.check_output([python, "-c", READ, folder], cwd=folder))


def rows(data: Path, commit: str, scratch: Path) -> Iterator[list[object]]:
    for number, text in enumerate(islice(pieces(data / "pan09-dev/src", WORDS, 1), FILES)):
        words = text.split()
        paragraphs = (" ".join(words[at : at + PARAGRAPH]) for at in range(0, WORDS, PARAGRAPH))
        (scratch / f"{number}.txt").write_text("\n".join(paragraphs), "utf-8-sig")
    pythons = Path(sys.executable), install(commit, scratch / "venv")
    for form in ("pdf", "docx"):
        office = ["soffice", f"-env:UserInstallation={scratch.as_uri()}/.office", "--headless"]
        convert = ["--convert-to", form, "--outdir", scratch / form, *scratch.glob("*.txt")]
        subprocess.run([*office, *convert], check=True, capture_output=True)
        times = [[seconds(python, scratch / form) for python in pythons] for _ in range(ROUNDS)]
        ours, theirs = map(min, zip(*times, strict=True))
        yield [form, f"{1000 * ours / FILES:.1f}", f"{ours / theirs:.2f}"]


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("commit", help="such as that of the last release")
    given = arguments.parse_args()
    with TemporaryDirectory() as place:
        columns = ["format", "ms per file", "times the earlier commit's"]
        print_table(columns, rows(given.data, given.commit, Path(place)))
