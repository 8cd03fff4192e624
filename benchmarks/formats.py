"""One essay in every format: do the sources and the similarity stay those of the plain text?

It needs pandoc, LibreOffice and Chromium, which write the files, and Tesseract for the scan.
"""

import gzip
import json
import random
import subprocess
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import pypdfium2
from PIL import Image, ImageFilter

from harness import echoline, parser, print_table, workspace

_WORDS = 3000
_TWO_COLUMNS = "<style>body{columns:2;max-width:none;text-align:justify;font-size:10pt}</style>"


def essay(data: Path) -> list[str]:
    """Paragraphs from the Federalist, with every third from one of the indexed books."""

    def paragraphs(book: Path) -> list[str]:
        blocks = (block.split() for block in book.read_text("utf-8").split("\n\n"))
        found = [" ".join(words) for words in blocks if 50 < len(words) < 150]
        return found[len(found) // 2 :]

    own = [p for file in sorted((data / "federalist").rglob("*.txt")) for p in paragraphs(file)]
    books = [paragraphs(book) for book in sorted((data / "books").rglob("*.txt"))]
    chosen: list[str] = []
    while sum(len(paragraph.split()) for paragraph in chosen) < _WORDS:
        n = len(chosen)
        chosen.append(books[n // 3 % len(books)][n] if n % 3 == 1 else own[n])
    return chosen


def save(text: str, folder: Path) -> None:
    def call(*command: object) -> None:
        subprocess.run(list(map(str, command)), cwd=folder, check=True, capture_output=True)

    (folder / "plain.txt").write_text(text, "utf-8")
    for form in ("md", "html", "docx", "odt", "rtf", "epub", "tex", "tei", "pptx"):
        to = ["-t", "tei"] * (form == "tei")
        call("pandoc", "-s", "-f", "commonmark", "plain.txt", *to, "-o", f"pandoc.{form}")
    (folder / "libreoffice.odt").write_bytes((folder / "pandoc.odt").read_bytes())
    profile = f"-env:UserInstallation={folder.as_uri()}/.office"
    for form in ("pdf", "docx", "rtf", "html", "epub"):
        call("soffice", profile, "--headless", "--convert-to", form, "libreoffice.odt")
    (folder / "libreoffice.odt").unlink()
    page = (folder / "pandoc.html").read_text("utf-8")
    for name, style in (("chromium", ""), ("chromium-columns", _TWO_COLUMNS)):
        (folder / ".page.html").write_text(page.replace("</head>", f"{style}</head>"), "utf-8")
        quiet = ["--no-sandbox", "--disable-background-networking", "--user-data-dir=.browser"]
        call("chromium", "--headless", *quiet, f"--print-to-pdf={name}.pdf", ".page.html")
    with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(folder / "pandoc.docx", "essay.docx")
    row = {"id": "essay", "text": text}
    (folder / "plain.txt.gz").write_bytes(gzip.compress(text.encode()))
    (folder / "rows.jsonl").write_text(json.dumps(row), "utf-8")
    pyarrow.csv.write_csv(pa.Table.from_pylist([row]), folder / "rows.csv")
    pyarrow.parquet.write_table(pa.Table.from_pylist([row]), folder / "rows.parquet")


def scan(printed: Path, scanned: Path) -> None:
    """At 200 dpi, each page up to 1.5 degrees askew, with noise, blur and JPEG's losses."""
    pick, pages = random.Random(1), []
    for page in pypdfium2.PdfDocument(printed):
        image = page.render(200 / 72, grayscale=True).to_pil()
        image = image.rotate(pick.uniform(-1.5, 1.5), Image.Resampling.BICUBIC, fillcolor="white")
        noise = Image.effect_noise(image.size, 60)
        pages.append(Image.blend(image.filter(ImageFilter.GaussianBlur(0.6)), noise, 0.15))
    pages[0].save(scanned, save_all=True, append_images=pages[1:], resolution=200, quality=60)


def main() -> None:
    data = parser(__doc__).parse_args().data
    with workspace() as scratch:
        (folder := scratch / "saved").mkdir()
        save("\n\n".join(essay(data)), folder)
        echoline("index", "-w", scratch / "w", data / "books")
        found = echoline("check", "-w", scratch / "w", folder).records
        for name in ("libreoffice", "chromium-columns"):
            scan(folder / f"{name}.pdf", scanned := folder / f"{name}-scanned.pdf")
            found += (run := echoline("check", "-w", scratch / "w", scanned, "--ocr")).records
            print(f"{scanned.name}: {run.seconds:.0f} seconds, {run.cpu_seconds:.0f} of CPU")
    findings = {finding["query"].removeprefix(f"{folder}/"): finding for finding in found}
    sources = {name: {one["source"] for one in findings[name]["sources"]} for name in findings}
    plain = findings["plain.txt"]["similarity"]
    print_table(
        ["file", "similarity", "off by", "unquoted", "passages", "same sources", "warnings"],
        (
            [
                name,
                one["similarity"],
                abs(one["similarity"] - plain),
                one["similarity_unquoted"],
                len(one["passages"]),
                sources[name] == sources["plain.txt"],
                " ".join(warning["kind"] for warning in one["warnings"]),
            ]
            for name, one in findings.items()
        ),
    )


if __name__ == "__main__":
    main()
