"""Tricks are found and told, and honest texts raise no alarm."""

import codecs
import inspect
import random
import time
from pathlib import Path

import pytest
from PIL import Image

import echoline
from echoline.indexer.reading import kinds
from saving import (
    docx,
    docx_with_picture,
    drawn,
    outlined,
    paragraph,
    pdf,
    printed,
    run,
    scanned,
    zipped,
)
from support import EXAMPLES, A, B, prose, records, write
from support import run as command

ESSAY = (EXAMPLES / "essay.txt").read_text("utf-8")
WHITE = '<w:color w:val="FFFFFF"/>'
DOTS = [(x, y) for y in range(100, 300, 20) for x in range(20, 500, 6)]
PHOTO = Image.effect_mandelbrot((700, 500), (-2, -1, 1, 1), 40)


def finding(name, content, source=A):
    return echoline.compare(echoline.read_one(write(".", {name: content}) / name), source)


def told(found):
    return [warning.kind for warning in found.warnings]


TRICKS = {
    "white quotation marks": run("“", WHITE) + run(A) + run("”", WHITE),
    "white letters for spaces": run("i", WHITE).join(map(run, A.split())),
    "tiny letters in words": run("i", '<w:sz w:val="2"/>').join(map(run, A)),
    "white padding": run(A) + run(prose(1), WHITE),
}


@pytest.mark.parametrize("runs", TRICKS.values(), ids=TRICKS)
def test_a_trick_changes_no_figure_and_passes_no_limit(stocked, runs):
    stocked({"a": A})
    found = finding("a.docx", docx(paragraph(runs)))
    assert (found.similarity_unquoted, told(found)) == (1, ["hidden-text"])
    command("check", "a.docx", "--fail-above", "100%", "--html", "r.html", status=3)
    assert "that no reader sees" in Path("r.html").read_text("utf-8")


def test_the_odd_hidden_word_of_a_template_raises_no_alarm():
    found = finding("a.docx", docx(paragraph(run("Type here", "<w:vanish/>")) + paragraph(A)))
    assert (found.similarity, told(found)) == (1, [])


def test_spaces_of_no_width_are_spaces_and_a_disguise():
    (passage,) = echoline.compare(A.replace(" ", "\u200b"), A).passages
    assert (passage.words, passage.disguises) == (15, ["invisible characters"])


def test_zeros_for_letters_are_a_disguise():
    passages = echoline.compare(ESSAY.replace("o", "0"), ESSAY).passages
    assert passages[0].disguises == ["look-alike letters"]
    assert (
        not echoline.compare(*[f"{A} a0b1c f00d H2O sha1 k8s x10 i18n"] * 2).passages[0].disguised
    )


@pytest.mark.parametrize(
    ("words", "picture", "expected"),
    [
        (10, printed(ESSAY), ["pictures"]),
        (600, printed(ESSAY, askew=1.5), ["pictures"]),
        (10, PHOTO, ["pictures"]),
        (600, PHOTO, []),
    ],
    ids=["an essay as a picture", "part of one", "few words", "a figure"],
)
def test_pictures_that_may_hold_text(words, picture, expected):
    assert (
        told(finding("a.docx", docx_with_picture(paragraph(prose(1, words)), picture))) == expected
    )
    typed = [(20, 580 - 9 * n, prose(n, 10), 8) for n in range(words // 10)]
    pages = (
        [typed, [drawn(picture, width=420)]]
        if words > 10
        else [[*typed, drawn(picture, width=400)]]
    )
    assert told(finding("a.pdf", pdf(*pages))) == expected


def test_the_unseen_text_over_a_scan_is_its_text():
    found = finding("a.pdf", scanned(f"{A} {B}", f"{A} {B}"), f"{A} {B}")
    assert (found.similarity, told(found)) == (1, [])


def test_unseen_text_that_is_not_the_scans_is_doubted():
    warnings = finding("a.pdf", scanned(ESSAY[:600], prose(1, 70))).warnings
    assert any("may not be what the scan shows" in one.message for one in warnings)


def test_lines_that_are_drawn_as_curves_are_missed_aloud():
    typed = [(20, 580 - 12 * n, prose(n, 10)) for n in range(8)]
    assert told(finding("a.pdf", pdf([*typed, *outlined(ESSAY[:500], 400)]))) == ["pictures"]
    dots = [f"{x} {y} m " + f"{x + 4} {y} l {x} {y + 4} l " * 6 + "f" for x, y in DOTS]
    assert told(finding("a.pdf", pdf([*typed, *dots]))) == []


GARBLED = {
    "another alphabet": codecs.encode(ESSAY, "rot13"),
    "a wrong letter map": "".join(chr(ord(c) - 29) if c.isalpha() else c for c in ESSAY),
    "signs": "".join(chr(33 + ord(c) % 15) if c.isalpha() else c for c in ESSAY),
    "base64": codecs.encode(ESSAY.encode(), "base64").decode(),
    "no spaces": ESSAY.replace(" ", "i"),
    "all spaces": " ".join(ESSAY),
    "private letters": "".join(chr(0xE000 + ord(c) % 128) for c in ESSAY),
    "two encodings": ("Паромщик покрасил одиннадцать вёсел. " * 9)
    .encode()
    .decode("cp1252", "ignore"),
}
pick = random.Random(1)
SOUND = {
    "code": inspect.getsource(random),
    "a table": "\n".join(
        f"| {pick.choice('ABCD')} | {pick.random():.4f} | n/a |" for _ in range(99)
    ),
    "formulas": r"f(x) = \sum_{k=0}^n a_k x^k + \sqrt{b^2 - 4 a c} / (2 a); y = m x + b " * 30,
    "verse": "Tyger! o'er th' hills, hark! hmm, shh\nThe rhythms strength'n\n" * 20,
    "Chinese": "河口的渡船由一个家族经营了六十年，他们把账目记在一排绿色的账簿里。" * 20,
    "Czech": "Strč prst skrz krk, řekl vlk a zmrzlý čtvrthrst zrn zhltl, protože měl velký hlad. "
    * 9,
    "a sequence": "".join(pick.choices("acgt", k=2000)),
}


@pytest.mark.parametrize("name", [*GARBLED, *SOUND])
def test_a_text_that_is_in_no_language(store, name):
    text, expected = {**GARBLED, **SOUND}[name], ["garbled"] * (name in GARBLED)
    assert [kind for kind in told(echoline.compare(text, A)) if kind != "empty"] == expected
    assert [
        one.kind for one in store.add([{"id": "a", "text": text}]).warnings if one.kind != "empty"
    ] == expected


def test_a_run_names_the_documents_that_it_doubts():
    files = {"a.docx": docx(paragraph(TRICKS["white padding"])), "b.txt": "", "c.txt": A}
    (record,) = records("index", write("in", files), "--as", "in")
    assert [(one["name"], one["kind"]) for one in record["warnings"]] == [
        ("in/a.docx", "hidden-text"),
        ("in/b.txt", "empty"),
    ]


def test_a_better_reader_reads_its_files_again(store, monkeypatch):
    hidden = docx(paragraph(TRICKS["white padding"]))
    write(
        "in", {"a.docx": hidden, "b.zip": zipped({"b.docx": hidden}), "c.txt": "", "d.docx": hidden}
    )
    time.sleep(0.05)  # a file that has only just been written is never taken as read

    def read():
        return [one.name for one in store.index("in", prefix="in").warnings]

    assert (len(read()), read()) == (4, [])
    Path("in/d.docx").unlink()
    monkeypatch.setitem(kinds.VERSIONS, "docx", 99)
    assert (read(), read(), store.status().documents) == (["in/a.docx", "in/b.zip/b.docx"], [], 4)


PROJECT = {
    "paper/main.tex": "\\documentclass{a}\\begin{document}\\input{parts/a}% \\input{c}",
    "paper/parts/a.tex": f"{A}\n\n\\include{{b}}",
    "paper/b.tex": B,
}


@pytest.mark.parametrize("files", [PROJECT, {"a.zip": zipped(PROJECT)}], ids=["folder", "archive"])
def test_a_latex_project_is_one_document(files):
    (document,) = echoline.read_documents([write("in", files)])
    assert (document.text, document.warnings) == (f"{A}\n\n{B}", ())


def test_a_changed_chapter_changes_its_project(stocked):
    store = stocked(PROJECT)
    time.sleep(0.05)
    stocked({})
    stocked({"paper/b.tex": prose(1)})
    assert store.check(prose(1)).sources[0].source == "lib/paper/main.tex"


def test_a_project_reads_no_file_outside_its_folder(tmp_path):
    inputs = ["../out", f"{tmp_path.as_posix()}/out", "link", "main"]
    source = "\\documentclass{a}" + "".join(f"\\input{{{one}}}" for one in inputs) + B
    write(".", {"out.tex": A, "in/main.tex": source})
    Path("in/link.tex").symlink_to(tmp_path / "out.tex")
    document = echoline.read_one("in/main.tex")
    assert A not in document.text and set(told(document)) == {"unread"}
