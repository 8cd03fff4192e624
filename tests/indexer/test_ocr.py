"""Scans and pictures. Without Tesseract these tests are skipped, and in CI they fail."""

import os
import shutil
import time
from string import ascii_lowercase

import pytest
from PIL import Image, ImageDraw, ImageFont

import echoline
from echoline.indexer.reading import ocr, ocr_packs
from saving import (
    docx_with_picture,
    drawn,
    mapped,
    outlined,
    paragraph,
    pdf,
    printed,
    saved,
    scanned,
    zipped,
)
from support import A, B, prose, records, run, write

TEXT = f"{A} {B}"
PAGE = printed(TEXT, askew=1)


@pytest.fixture(autouse=True)
def _engine():
    if not shutil.which("tesseract"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The tests of --ocr need Tesseract.")


FILES = {
    "a.png": (saved(PAGE), 1),
    "16 bits.png": (saved(PAGE.convert("I").point(lambda v: 200 * v + 9000).convert("I;16")), 1),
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


def read(name, content, **options):
    return echoline.read_one(write(".", {name: content}) / name, ocr=True, **options)


def test_lines_that_are_drawn_as_curves_are_read():
    typed = [(20, 580 - 12 * n, prose(n, 10)) for n in range(8)]
    document = read("a.pdf", pdf([*typed, *outlined(TEXT, 400)]))
    assert echoline.compare(TEXT, document).similarity > 0.9
    assert document.text.count(prose(0, 10)) == 1


def test_a_scan_outranks_invisible_text_that_says_otherwise():
    document = read("a.pdf", scanned(TEXT, prose(1, 30)))
    assert echoline.compare(document, TEXT).similarity == 1
    assert "hidden-text" in [one.kind for one in document.warnings]


def font_for(packs, file):
    if not set(packs) <= set(ocr._installed()):
        pytest.skip(f"Tesseract lacks one of {packs}.")
    try:
        return ImageFont.truetype(file, 36)
    except OSError:
        pytest.skip(f"The font {file} is not installed.")


def test_japanese_in_columns():
    font = font_for(["jpn", "jpn_vert"], "ipag.ttf")
    columns = [
        "河口を渡る船は六十年のあいだ",
        "小さな家族が動かしていました",
        "毎日の天気と客の数を書きとめ",
    ]
    image = Image.new("L", (400, 700), "white")
    for across, column in enumerate(columns):
        for down, sign in enumerate(column):
            ImageDraw.Draw(image).text((260 - 60 * across, 70 + 38 * down), sign, font=font)
    assert read("a.png", saved(image), language="ja").text.split() == columns


def test_the_script_chooses_the_language():
    font = font_for(["rus"], "DejaVuSans.ttf")
    text = "Паромщик покрасил одиннадцать деревянных лодок,\nпока его дочь чинила старые сети."
    image = Image.new("L", (1200, 240), "white")
    ImageDraw.Draw(image).text((50, 50), text, font=font, spacing=14)
    assert read("a.png", saved(image)).text.split() == text.split()


def test_packs_go_by_language_and_script_and_not_by_the_alphabet():
    installed = "eng afr amh ara aze aze_cyrl bel chi_sim chi_tra chi_tra_vert kaz rus".split()
    assert ocr_packs.required("kk", installed) == ["kaz"]
    assert ocr_packs.required("zh-Hant", installed) == ["chi_tra", "chi_tra_vert"]
    assert ocr_packs.of_script("Cyrillic", installed) == ["rus", "aze_cyrl", "bel", "kaz"]
    with pytest.raises(echoline.UsageError, match="tesseract-ocr-chi-tra`"):
        ocr_packs.required("zh-TW", ["eng", "chi_sim"])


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
