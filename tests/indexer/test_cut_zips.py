"""A ZIP that is cut short is damaged, though it may end in a whole ZIP that it held."""

import io
import zipfile
from email.message import EmailMessage

import pytest

from support import ROOT, A, prose, run, write

SAVED = ROOT / "tests/indexer/saved"
ESSAY = (SAVED / "essay.docx").read_bytes()


def zipped(members, start=b"", **options):
    content = io.BytesIO(start)
    with zipfile.ZipFile(content, "a", **options) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def cut(members, **options):
    return zipped({**members, "last.txt": prose(1)}, **options)[:-500]


def members_of(name):
    with zipfile.ZipFile(SAVED / name) as package:
        return {member: package.read(member) for member in package.namelist()}


CUT = {
    "class.zip": cut({"ann.txt": A, "bob.docx": ESSAY}),
    "unnamed": cut({"bob.docx": ESSAY}),
    "level-0.zip": cut({"bob.docx": ESSAY}, compression=zipfile.ZIP_DEFLATED, compresslevel=0),
    "nested.zip": cut({"ann.txt": A, "bob.zip": zipped({"b.txt": A})}),
    "hollow.zip": cut({"ann.txt": A, "bob.zip": zipped({})}),
    "outer.zip": zipped({"class.zip": cut({"bob.docx": ESSAY})}),
    "joined.zip": zipped({"a.txt": A}) + zipped({"b.txt": A}),
    **{
        name: cut({**members_of(name), "embedded": (SAVED / name).read_bytes()})
        for name in ("essay.docx", "essay.odt", "essay.epub")
    },
}


@pytest.mark.parametrize("name", CUT)
def test_it_is_damaged_and_nothing_is_stored(store, name):
    assert "is damaged" in run("index", write("in", {name: CUT[name]}), status=1).stderr
    assert store.status().documents == 0


def test_an_attachment_that_is_cut_is_named(store):
    mail = EmailMessage()
    mail.set_content(A)
    mail.add_attachment(CUT["class.zip"], "application", "zip", filename="class.zip")
    (warning,) = store.index(write("in", {"a.eml": mail.as_bytes()})).warnings
    assert "class.zip, within it, is damaged" in warning[2]


def test_whole_archives_of_odd_shapes_are_read(store, monkeypatch):
    members = {"ann.txt": A, "bob.docx": ESSAY}
    files = {
        "prefixed.zip": b"#!/bin/sh\nexit\n" + zipped(members),
        "padded.zip": zipped(members) + bytes(512),
        "first-deleted.zip": zipped(members, start=zipped({"gone.txt": A})[:100]),
        "one-part.zip": zipped(members, start=b"PK00"),
    }
    with monkeypatch.context() as patch:
        patch.setattr(zipfile, "ZIP64_LIMIT", -1)
        files["zip64.zip"] = zipped(members)
    report = store.index(write("in", files))
    assert (report.added, report.failures) == (2 * len(files), [])
