"""Write tests/indexer/saved anew. It needs pandoc, LibreOffice and Chromium; the tests do not."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parent.parent))
from support import A, B, prose

SAVED = Path(__file__).resolve().parent / "saved"

ESSAY = f"""# Oars

{prose(1, 60)} It was a café’s “best” day, Љубав.

{A.replace("eleven", "*elev*en").replace("boathouse", "[boathouse](https://example.org/a/b)")}[^1]

{prose(2, 60)} The teacher put it so:

> {B}

{prose(3, 60)}

[^1]: {prose(4, 20)}
"""

_CHANGE = "<office:change-info><dc:creator>x</dc:creator><dc:date>2020-01-01T00:00:00</dc:date></office:change-info>"  # noqa: E501
_SPACES = {
    name: f"urn:oasis:names:tc:opendocument:xmlns:{full}:1.0"
    for name, full in {
        **{name: name for name in ("office", "text", "table", "style")},
        **{"draw": "drawing", "svg": "svg-compatible", "fo": "xsl-fo-compatible"},
    }.items()
} | {"dc": "http://purl.org/dc/elements/1.1/"}


def flat(body, layout=""):
    """A document for LibreOffice, with a running head and page numbers."""
    spaces = " ".join(f'xmlns:{name}="{uri}"' for name, uri in _SPACES.items())
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {spaces} office:version="1.2"
 office:mimetype="application/vnd.oasis.opendocument.text">
<office:automatic-styles><style:page-layout style:name="L">
<style:page-layout-properties fo:page-width="14cm" fo:page-height="9cm" fo:margin="1cm">{layout}
</style:page-layout-properties></style:page-layout>
<style:style style:name="In" style:family="paragraph">
<style:paragraph-properties fo:margin-left="1.27cm"/></style:style></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="L">
<style:header><text:p>Running head</text:p></style:header>
<style:footer><text:p>Page <text:page-number/></text:p></style:footer>
</style:master-page></office:master-styles>
<office:body><office:text>{body}</office:text></office:body></office:document>"""


CORNERS = flat(f"""<text:tracked-changes>
<text:changed-region text:id="i"><text:insertion>{_CHANGE}</text:insertion></text:changed-region>
<text:changed-region text:id="d"><text:deletion>{_CHANGE}<text:p>{prose("deleted", 10)}</text:p>
</text:deletion></text:changed-region></text:tracked-changes>
<text:p>Before<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation>
<text:note-body><text:p>{prose("footnote", 10)}</text:p></text:note-body></text:note> and
<draw:frame text:anchor-type="char" svg:width="6cm"><draw:text-box>
<text:p>{prose("box", 10)}</text:p></draw:text-box></draw:frame>after.</text:p>
<table:table><table:table-column table:number-columns-repeated="2"/><table:table-row>
<table:table-cell><text:p>{prose("table", 10)}</text:p></table:table-cell>
<table:table-cell><text:p>cell</text:p></table:table-cell></table:table-row></table:table>
<text:p><text:change-start text:change-id="i"/>{prose("inserted", 10)}<text:change-end
text:change-id="i"/><text:change text:change-id="d"/><office:annotation>
<text:p>{prose("comment", 10)}</text:p></office:annotation> She wrote this:</text:p>
<text:p text:style-name="In">{B}</text:p><text:p>That was all.</text:p>""")

COLUMNS = flat(
    f"<text:p>{prose(5, 400)}</text:p>",
    '<style:columns fo:column-count="2" fo:column-gap="0.6cm"/>',
)
HYPHENS = f"""<meta charset=utf-8><body style="width:20em;text-align:justify">
<p>{A.replace("boathouse", "boat-<br>house")}<sup>1</sup> {prose(6, 40)}"""
PICTURE = """<canvas width=40 height=50 style="width:100%"></canvas><script>
document.querySelector("canvas").getContext("2d").fillText("scan", 5, 20)</script>"""


def main():
    SAVED.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder:

        def call(*command):
            subprocess.run(list(map(str, command)), cwd=folder, check=True, capture_output=True)

        def office(source, form):
            profile = f"-env:UserInstallation={Path(folder).as_uri()}/profile"
            call("soffice", profile, "--headless", "--convert-to", form, "--outdir", SAVED, source)

        sources = {"essay.md": ESSAY, "corners.fodt": CORNERS, "columns.fodt": COLUMNS}
        sources |= {"locked.fodt": COLUMNS, "hyphens.html": HYPHENS, "scan.html": PICTURE}
        for name, text in sources.items():
            Path(folder, name).write_text(text, "utf-8")
        (SAVED / "essay.md").write_text(ESSAY, "utf-8")
        for form in ("html", "docx", "odt", "rtf", "epub", "tex", "tei"):
            title = ["-M", "title=Oars"] * (form in ("epub", "tei"))
            to = ["-t", "tei"] * (form == "tei")
            call("pandoc", "-s", "essay.md", *title, *to, "-o", SAVED / f"essay.{form}")
        office(SAVED / "essay.docx", "pdf")
        for form in ("docx", "odt", "rtf"):
            office("corners.fodt", form)
        office("columns.fodt", "pdf")
        office(
            "locked.fodt",
            'pdf:writer_pdf_Export:{"EncryptFile":{"type":"boolean","value":"true"},'
            '"DocumentOpenPassword":{"type":"string","value":"oars"}}',
        )
        for name in ("hyphens", "scan"):
            quiet = ["--no-sandbox", "--disable-background-networking", "--no-pdf-header-footer"]
            call(
                "chromium",
                "--headless",
                *quiet,
                f"--user-data-dir={folder}/browser",
                f"--print-to-pdf={SAVED / name}.pdf",
                f"{name}.html",
            )


if __name__ == "__main__":
    main()
