"""Scans and pictures. Without Tesseract these tests are skipped, and in CI they fail."""

import os
import shutil
import time
from string import ascii_lowercase

import pytest

import echoline
from echoline.indexer.reading import ocr
from saving import docx_with_picture, drawn, mapped, paragraph, pdf, printed, saved, zipped
from support import A, B, records, run, write

TEXT = f"{A} {B}"
PAGE = printed(TEXT, askew=1)


@pytest.fixture(autouse=True)
def _engine():
    if not shutil.which("tesseract"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The tests of --ocr need Tesseract.")


FILES = {
    "a.png": (saved(PAGE), 1),
    "a.tif": (saved(printed("Title"), "TIFF", save_all=True, append_images=[PAGE.copy()]), 2),
    "a.pdf": (pdf([(40, 500, "Title")], [(40, 500, "Above"), drawn(PAGE), (40, 50, "Below")]), 2),
    "a.docx": (docx_with_picture(paragraph("Title"), PAGE), None),
}


@pytest.mark.parametrize("name", FILES)
def test_a_picture_is_read_on_its_page(name):
    content, page = FILES[name]
    write(".", {name: content, "source.txt": TEXT})
    (found,) = records("compare", name, "source.txt", "--ocr")
    assert [(one["words"], one["query_page"]) for one in found["passages"]] == [(28, page)]
    assert found["warnings"] == [] and found["words"] <= 31


def test_a_font_that_gives_nonsense_is_read_by_its_shapes():
    more = mapped({letter: chr(0xE000 + ord(letter)) for letter in ascii_lowercase})
    write(".", {"a.pdf": pdf([f"BT /G 9 Tf 20 500 Td ({A}) Tj 0 -16 Td ({B}) Tj ET"], more=more)})
    with pytest.raises(echoline.InputError, match="Give --ocr"):
        echoline.read_one("a.pdf")
    assert echoline.compare(echoline.read_one("a.pdf", ocr=True), TEXT).similarity == 1


def test_progress_counts_the_pictures():
    told = []
    write(".", {"a.tif": FILES["a.tif"][0]})
    echoline.read_one("a.tif", ocr=lambda done, total: told.append((done, total)))
    assert told == [(0, 2), (1, 2), (2, 2)]


def test_what_ocr_gave_stays_in_a_run_without_it(store):
    content = FILES["a.docx"][0]
    write("in", {"a.docx": content, "b.zip": zipped({"b.docx": content})})
    time.sleep(0.05)
    runs = [store.index("in", ocr=given) for given in (False, True, False, True)]
    assert [(one.added, one.changed) for one in runs] == [(2, 0), (0, 2), (0, 0), (0, 0)]


def test_what_is_missing_is_named(monkeypatch):
    write(".", {"a.png": FILES["a.png"][0]})
    assert (
        "tesseract-ocr-yid" in run("index", "a.png", "--ocr", "--language", "yi", status=2).stderr
    )
    monkeypatch.setenv("PATH", "")
    ocr._installed.cache_clear()
    assert "apt install tesseract-ocr" in run("index", "a.png", "--ocr", status=2).stderr
