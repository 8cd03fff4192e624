"""What a library costs to index as it comes, and then next month's copy of it.

Each dump is grown from real samples, whose pages come again under other ids.
"""

import bz2
import gzip
import io
import json
import re
import tarfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from harness import echoline, parser, print_table, workspace

MB = 10**6
CHANGED = 100  # next month, one page in so many
ARTICLE_CHARS = 3300  # as in 10 GB of 3 million articles


def is_changed(number: int, month: int) -> bool:
    return month > 1 and not number % CHANGED


def repeated(samples: list[bytes], size: int) -> Iterator[tuple[int, bytes]]:
    return enumerate(islice(cycle(samples), size * len(samples) // sum(map(len, samples))))


def articles(data: Path, size: int) -> Iterator[tuple[int, str]]:
    with (data / "wikipedia-dev/en.jsonl").open(encoding="utf-8") as lines:
        text = "\n\n".join(json.loads(line)["text"] for line in lines)
    for number in range(size // ARTICLE_CHARS):
        start = number * ARTICLE_CHARS % (len(text) - ARTICLE_CHARS)
        yield number, text[start : start + ARTICLE_CHARS]


def jsonl(data: Path, size: int, month: int) -> tuple[str, bytes]:
    rows = (
        {"id": n, "title": f"Page {n}", "url": f"https://wiki.example/{n}"}
        | {"text": text + " Changed." * is_changed(n, month)}
        for n, text in articles(data, size)
    )
    return "jsonl", "".join(json.dumps(row) + "\n" for row in rows).encode()


def cirrus(data: Path, size: int, month: int) -> tuple[str, bytes]:
    lines = []
    for number, text in articles(data, size // 3):
        row = {"namespace": 0, "wiki": "enwiki", "title": f"Page {number}", "source_text": text * 2}
        row["text"] = text + " Changed." * is_changed(number, month)
        lines += json.dumps({"index": {"_id": str(number)}}), json.dumps(row)
    return "json.gz", gzip.compress("\n".join(lines).encode(), 1)


def mediawiki(data: Path, size: int, month: int) -> tuple[str, bytes]:
    (sample,) = (data / "dumps-dev/mediawiki").glob("*shortened.bz2")
    content = bz2.decompress(sample.read_bytes())
    pages = []
    for number, page in repeated(re.findall(rb"(?s)<page>.*?</page>", content), size):
        page = re.sub(rb"<id>\d+", b"<id>%d" % number, page, count=1)
        if is_changed(number, month):
            page = re.sub(rb"<text[^>]*>", rb"\g<0>Changed. ", page)
        pages.append(page)
    streams = (b"".join(pages[at : at + 100]) for at in range(0, len(pages), 100))
    parts = content[: content.index(b"<page>")], *streams, b"</mediawiki>"
    return "xml.bz2", b"".join(map(bz2.compress, parts))


def packed(files: Iterator[tuple[str, bytes]]) -> tuple[str, bytes]:
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w:gz", compresslevel=1) as archive:
        for name, content in files:
            (member := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return "tar.gz", out.getvalue()


def enterprise(data: Path, size: int, month: int) -> tuple[str, bytes]:
    samples = (data / "dumps-dev/enterprise/articles.ndjson").read_bytes().splitlines()
    lines = []
    for number, line in repeated(samples, size):
        row = json.loads(line) | {"identifier": number}
        if is_changed(number, month):
            row["article_body"]["html"] = row["article_body"]["html"].replace(" is ", " was ")
        lines.append(json.dumps(row))
    return packed(iter([("pages.ndjson", "\n".join(lines).encode())]))


def in_tar(folder: Path, size: int) -> tuple[str, bytes]:
    samples = [file.read_bytes() for file in sorted(folder.iterdir())]
    return packed((f"{number}.xml", content) for number, content in repeated(samples, size))


def crawl(sample: Path, size: int) -> tuple[str, bytes]:
    copies = repeated([gzip.decompress(sample.read_bytes())], size)
    moved = (one.replace(b"URI: https://", b"URI: https://%d." % n) for n, one in copies)
    return "warc.gz", b"".join(gzip.compress(one, 1) for one in moved)


# From the corpora, the size when unpacked and the month, to an extension and the content.
MONTHLY = {"jsonl": jsonl, "mediawiki": mediawiki, "enterprise": enterprise, "cirrus": cirrus}
OTHERS = {
    "jats": lambda data, size, _: in_tar(data / "dumps-dev/jats", size),
    "alto": lambda data, size, _: in_tar(data / "dumps-dev/alto", size),
    "warc": lambda data, size, _: crawl(data / "dumps-dev/warc/whirlwind.warc.gz", size),
    "wet": lambda data, size, _: crawl(data / "dumps-dev/warc/whirlwind.warc.wet.gz", size),
}


def measure(kind: str, data: Path, size: int, scratch: Path) -> list[object]:
    (folder := scratch / kind).mkdir()
    index = "index", "-w", (warehouse := scratch / f"{kind}.w"), folder, "--as", kind, "--prune"

    def save(month: int) -> int:
        extension, content = (MONTHLY | OTHERS)[kind](data, size, month)
        for old in folder.iterdir():
            old.unlink()
        (folder / f"2025-{month:02}.{extension}").write_bytes(content)
        time.sleep(0.1)  # a file that is still being written has no stamp
        return len(content)

    packed_bytes, first = save(1), echoline(*index)
    disk = sum(file.stat().st_size for file in warehouse.rglob("*") if file.is_file())
    status, again = echoline("status", "-w", warehouse).records[0], echoline(*index)
    later = ""
    if kind in MONTHLY:
        save(2)
        later = f"{echoline(*index).cpu_seconds:.1f}"
    sizes = (f"{one / MB:.1f}" for one in (packed_bytes, status["chars"], disk))
    costs = f"{first.cpu_seconds:.1f}", f"{again.cpu_seconds:.1f}", later
    return [kind, status["documents"], *sizes, *costs]


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--mb", type=int, default=200, help="of each dump, unpacked")
    options.add_argument("--kinds", nargs="+", default=[*MONTHLY, *OTHERS])
    given = options.parse_args()
    columns = ["dump", "documents", "file, MB", "text, MB", "warehouse, MB"]
    columns += "first run, CPU s", "nothing new", "1% changed"
    with workspace() as scratch:
        print_table(columns, (measure(k, given.data, given.mb * MB, scratch) for k in given.kinds))
