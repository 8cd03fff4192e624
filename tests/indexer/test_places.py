"""A marked word in each place where a format can hold text. What is seen must come out once.

`Seen` marks what a reader sees, `Hidden` what is there and cannot be seen, and `None` what is no text.
"""

import base64
import re
from collections import Counter
from itertools import count

import pytest

from echoline import read_one
from saving import docx, epub, links, odt, paragraph, pdf, run, shown, xml, zipped
from support import write

HEAD = "Seen, in a head that is too long to be no more than a title"


def numbered(build):
    """A document from a function that passes all its markup through `mark`."""
    numbers, marks = count(), []

    def mark(markup):
        def one(found):
            marks.append(f"{found[0]}{next(numbers)}x")
            return marks[-1]

        return re.sub("Seen|Hidden|None", one, markup)

    return build(mark), marks


def box(inner, fill="<a:noFill/>", offset=0):
    shape = f"<wps:wsp><wps:spPr>{fill}</wps:spPr><wps:txbx><w:txbxContent>{inner}</w:txbxContent></wps:txbx></wps:wsp>"
    anchor = f"<wp:anchor><wp:positionH><wp:posOffset>{offset}</wp:posOffset></wp:positionH>{shape}</wp:anchor>"
    return (
        f"<w:r><mc:Choice>{anchor}</mc:Choice><mc:Fallback>{paragraph('None')}</mc:Fallback></w:r>"
    )


def word(mark):
    white, dark = '<w:color w:val="FFFFFF"/>', '<w:shd w:val="clear" w:fill="1F3864"/>'
    unseen = [
        white,
        '<w:color w:val="FAFAFA"/>',
        "<w:vanish/>",
        '<w:sz w:val="4"/>',
        '<w:w w:val="1"/>',
    ]
    unseen += ['<w:rStyle w:val="Child"/>', f'<w:color w:val="1F3864"/>{dark}']
    unseen += ['<w:color w:val="000000"/><w:highlight w:val="black"/>']
    seen = [
        white + dark,
        '<w:vanish w:val="0"/>',
        '<w:rStyle w:val="Child"/><w:color w:val="auto"/>',
    ]
    inline = [
        *(run("Hidden", properties) for properties in unseen),
        *(run("Seen", properties) for properties in seen),
        *(
            f"<w:{tag}>{run('Seen')}</w:{tag}>"
            for tag in "ins moveTo hyperlink smartTag fldSimple".split()
        ),
        *(f"<w:{tag}>{run('None')}</w:{tag}>" for tag in ("del", "moveFrom")),
        f"<w:sdt><w:sdtContent>{run('Seen')}</w:sdtContent></w:sdt>",
        "<w:r><w:instrText>None</w:instrText></w:r>",
        "<m:oMath><m:r><m:t>Seen</m:t></m:r></m:oMath>",
        '<w:r><v:shape><v:textpath string="Seen"/></v:shape></w:r>',
        '<w:r><w:footnoteReference w:id="2"/><w:endnoteReference w:id="2"/></w:r>',
        '<w:r><c:chart r:id="chart"/><dgm:relIds r:dm="diagramData"/></w:r>',
        box(paragraph("Seen")),
        box(paragraph(run("Hidden", white))),
        box(paragraph(run("Seen", white)), '<a:solidFill><a:srgbClr val="000080"/></a:solidFill>'),
        box(paragraph("Hidden"), offset=-90_000_000),
    ]
    cells = [(dark, run("Seen", white)), ("", run("Hidden", white)), ("", "Seen")]
    row = "".join(f"<w:tc><w:tcPr>{own}</w:tcPr>{paragraph(inner)}</w:tc>" for own, inner in cells)
    styled = f'<w:tblPr><w:tblStyle w:val="Grid"/></w:tblPr><w:tr><w:tc>{paragraph(run("Seen", white))}</w:tc></w:tr>'
    body = [
        *map(paragraph, inline),
        paragraph("Hidden", '<w:pStyle w:val="Pale"/>'),
        paragraph("Seen", f'<w:pStyle w:val="Pale"/>{dark}'),
        f'<w:tbl><w:tr>{row}</w:tr></w:tbl><w:tbl>{styled}</w:tbl><w:altChunk r:id="aFChunk"/>',
    ]
    styles = (
        f'<w:style w:styleId="Pale"><w:rPr>{white}</w:rPr></w:style>'
        '<w:style w:styleId="Child"><w:basedOn w:val="Pale"/></w:style>'
        f'<w:style w:styleId="Grid"><w:tblStylePr w:type="firstRow"><w:tcPr>{dark}</w:tcPr></w:tblStylePr></w:style>'
    )
    parts = {
        **{
            f"{kind}s": xml("w:notes", f'<w:{kind} w:id="2">{paragraph("Seen")}</w:{kind}>')
            for kind in ("footnote", "endnote")
        },
        **dict.fromkeys(
            ("chart", "diagramData"), xml("c:space", "<a:p><a:r><a:t>Seen</a:t></a:r></a:p>")
        ),
        "header": xml("w:hdr", paragraph(HEAD)),
        "footer": xml("w:ftr", paragraph("None")),
        "comments": xml("w:comments", paragraph("None")),
        "aFChunk": "<p>Seen",
        "styles": xml("w:styles", styles),
    }
    return docx(mark("".join(body)), **{kind: mark(part) for kind, part in parts.items()})


def open_document(mark):
    def style(name, family, kind, properties, parent=""):
        head = f'style:name="{name}" style:family="{family}" style:parent-style-name="{parent}"'
        return f"<style:style {head}><style:{kind}-properties {properties}/></style:style>"

    styles = [
        style("White", "text", "text", 'fo:color="#ffffff"'),
        style("Child", "text", "text", "", "White"),
        style("Gone", "text", "text", 'text:display="none"'),
        style("Tiny", "text", "text", 'fo:font-size="10%"'),
        style("Auto", "text", "text", 'style:use-window-font-color="true" style:opacity="0%"'),
        style("Pale", "paragraph", "text", 'fo:color="#fefefe"'),
        style("Dark", "paragraph", "paragraph", 'fo:background-color="#000080"', "Pale"),
        style("Cell", "table-cell", "table-cell", 'fo:background-color="#000080"'),
    ]
    spans = [("Hidden", key) for key in ("White", "Child", "Gone", "Tiny")] + [("Seen", "Auto")]
    seen, pale = "<text:p>Seen</text:p>", '<text:p text:style-name="Pale">{}</text:p>'
    inline = [
        *(f'<text:span text:style-name="{key}">{text}</text:span>' for text, key in spans),
        '<text:a>Seen</text:a> <text:hidden-text text:is-hidden="true">Hidden</text:hidden-text>',
        f"<text:note><text:note-body>{seen}</text:note-body></text:note>",
        f"<draw:frame><draw:text-box>{seen}</draw:text-box><svg:desc>None</svg:desc></draw:frame>",
        f"<draw:rect>{seen}</draw:rect><draw:custom-shape>{seen}</draw:custom-shape>",
        '<draw:frame svg:x="-99in"><draw:text-box><text:p>Hidden</text:p></draw:text-box></draw:frame>',
        "<office:annotation><text:p>None</text:p></office:annotation>",
    ]
    body = [
        *(f"<text:p>{one}</text:p>" for one in inline),
        f"<text:h>Seen</text:h><text:list><text:list-item>{seen}</text:list-item></text:list>",
        pale.format("Hidden") + '<text:p text:style-name="Dark">Seen</text:p>',
        f'<table:table-cell table:style-name="Cell">{pale.format("Seen")}</table:table-cell>',
        f"<text:section>{seen}</text:section>",
        '<text:section text:display="none"><text:p>Hidden</text:p></text:section>',
        "<text:tracked-changes><text:p>None</text:p></text:tracked-changes>",
    ]
    heads = f"<style:header><text:p>{HEAD}</text:p></style:header><style:footer><text:p>None</text:p></style:footer>"
    return odt(mark("".join(body)), "".join(styles), mark(heads))


def rich_text(mark):
    return mark(
        r"""{\rtf1\ansi{\fonttbl{\f0 None;}}{\colortbl;\red255\green255\blue255;\red0\green0\blue128;}
        {\stylesheet{\s1\cf1 None;}{\*\cs2\v None;}}{\info{\title None}}{\*\unknown None}
        {\header HEAD\par}{\footer None\par}\pard Seen \v Hidden \v0 Seen {\cf1 Hidden }{\fs2 Hidden }
        {\cf1\highlight2 Seen }{\cf2\chcbpat2 Hidden }{\cs2 Hidden }{\deleted None }{\revised Seen }
        {\field{\*\fldinst HYPERLINK "None"}{\fldrslt Seen }}{\footnote Seen }{\*\annotation None}\par
        {\s1 Hidden\par}\pard\cbpat2\cf1 Seen\par\pard\plain
        \trowd\clcbpat2\cellx99\cellx199\intbl{\cf1 Seen\cell Hidden\cell}\row\pard
        {\shp{\*\shpinst{\sp{\sn fillColor}{\sv 8388608}}{\shptxt\cf1 Seen\par}}{\shprslt None}}
        {\shp{\*\shpinst\shpleft-99999{\shptxt Hidden\par}}}{\object{\*\objdata None}{\result Seen }}
        {\upr{None}{\*\ud{Seen }}}Seen}""".replace("HEAD", HEAD)
    )


PAGE = """<html><head><title>None</title><style>.a, #b > i { color: white } .c { color: red }
    @media print { p { display: none } } .d { font: 1px serif !important } .e:after { display: none }
    .f::before { background: #123 } .g::before { background: transparent }
    </style><script>None</script></head><body><h1>Seen</h1><p class="a">Hidden <b class="c">Seen</b>
    <a href="None">Seen</a></p><p id="b">Seen <i>Hidden</i></p><p class="d" style="font-size: 1em">Hidden</p>
    <div style="background: navy"><p class="a">Seen</p></div><p class="e">Seen <del>Seen</del></p>
    <div style="background: url(x.png)" class="a">Seen</div><div hidden=""><p>Hidden</p></div>
    <p style="display: none">Hidden</p><p style="opacity: 0">Hidden</p><font color="#FFF">Hidden</font>
    <p style="visibility: hidden">Hidden <b style="visibility: visible">Seen</b></p>
    <p style="position: absolute; left: -9999px">Hidden</p><p style="font-size: 0">Hidden</p>
    <p style="color: rgba(0, 0, 0, 0)">Hidden</p><p style="background: #000">Hidden</p>
    <p style="transform: rotate(1deg) scale(.01)">Hidden</p><p style="transform: scale(-1, 1)">Seen</p>
    <p style="color: oklch(1 0 0)">Hidden</p><p style="color: lab(100 0 0)">Hidden</p>
    <p style="color: oklch(.7 .1 20)">Seen</p><p class="a f">Seen</p><p class="a g">Hidden</p>
    <p style="background: linear-gradient(red, blue); background-clip: text; color: transparent">Seen</p>
    <svg><g fill="white"><text>Hidden</text><text stroke="red">Seen</text></g></svg>
    <svg><rect/><text fill="white">Seen</text></svg>
    <table><caption>Seen</caption><tr><td>Seen</td><td bgcolor="000080" class="a">Seen</td></tr></table>
    <details><summary>Seen</summary>Seen</details><textarea>Seen</textarea><input value="Seen"/>
    <input type="hidden" value="None"/><select><option>Seen</option></select><noscript>Seen</noscript>
    <svg><title>None</title><text>Seen</text></svg><pre>Seen</pre><template>None</template>
    <math><mi>Seen</mi><annotation>None</annotation></math><!-- None --></body></html>"""


def book(mark):
    return epub(
        one=mark(PAGE),
        nav=mark('<html><nav type="toc">None</nav><p>Seen</p></html>'),
        two=mark('<html><link rel="stylesheet" href="css.xml"/><p>Seen <i>Hidden</i></p></html>'),
        css="i { color: white }",
        talking=mark("<dtbook><p>Seen</p></dtbook>"),
        drawn=mark("<svg><text>Seen</text></svg>"),
    )


def markdown(mark):
    deep = "".join(f"{'  ' * level}- Seen\n" for level in range(30))
    return mark(
        f"---\ntitle: None\n---\n# Seen\n\n{deep}\n> Seen [Seen](None)[^1] `Seen` <script> Seen\n\n"
        "| Seen | Seen |\n|-|-|\n| Seen | Seen |\n\n```\nSeen\n```\n\n    Seen\n\n[^1]: Seen\n\n"
        '<span style="color: white">Hidden Hidden Hidden Hidden Hidden Hidden</span>'
    )


def latex(mark):
    macros = """textbf emph textsc textup textmd texttt underline fbox makebox footnote footnotetext
        marginpar enquote thanks section paragraph caption url text unknown keywords""".split()
    environments = "abstract quote verbatim lstlisting center theorem figure itemize".split()
    return mark(
        r"\documentclass[None]{article}\title{Seen}\author{Seen}\newcommand{\mine}[2][x]{Seen #2}\def\other{Seen}"
        + "\n\\begin{document}\\maketitle % None\n"
        + " ".join(rf"\{macro}{{Seen}}" for macro in macros)
        + "".join(f"\\begin{{{name}}}\nSeen\n\\end{{{name}}}\n" for name in environments)
        + r"""\mine{Seen} \other{} \verb|Seen%| \url{a%20} Seen \href{None%20}{Seen} 5\% Seen $\mathrm{Seen}$
        \parbox{None}{Seen} \textcolor{None}{Seen} \label{None} \iffalse None \fi \item[Seen] \\% None
        \textcolor{white}{Hidden Hidden} {\color[rgb]{1,1,1} Hidden Hidden} \textcolor[HTML]{FEFEFE}{Hidden Hidden}
        {\color{white}\textcolor{red}{Seen}} \epigraph{Seen}{Seen}
        \begin{tabular}{None} Seen & \multicolumn{2}{None}{Seen} \end{tabular}
        \begin{comment} None \end{comment}\begin{verbatim}\end{document}\end{verbatim}
        \begin{thebibliography}{9}\bibitem{None} Seen \end{thebibliography}\end{document} None"""
    )


def tei(mark):
    return mark(
        """<TEI><teiHeader>None</teiHeader><text><front><titlePart>Seen</titlePart></front><body>
        <head>Seen</head><p><w>Seen</w><w>Seen</w> <app><lem>Seen</lem><rdg>None</rdg></app>
        <app><rdg>Seen</rdg><rdg>None</rdg></app> <del>None</del><note>Seen</note></p>
        <sp><speaker>Seen</speaker><stage>Seen</stage><stage>Seen</stage><l>Seen</l><l>Seen</l></sp>
        <figure><head>Seen</head><figDesc>None</figDesc></figure></body><back>Seen</back></text></TEI>"""
    )


def slides(mark):
    def shape(text, own="", place="", kind=""):
        letters = f"<p:txBody><a:p><a:r>{own}<a:t>{text}</a:t></a:r></a:p></p:txBody>"
        return f'<p:sp><p:nvSpPr><p:nvPr><p:ph type="{kind}"/></p:nvPr></p:nvSpPr><p:spPr>{place}</p:spPr>{letters}</p:sp>'

    white = '<a:rPr><a:solidFill><a:schemeClr val="bg1"/></a:solidFill></a:rPr>'
    shapes = [
        shape("Seen") + f"<p:grpSp>{shape('Seen')}</p:grpSp>" + shape("None", kind="ftr"),
        "<a:tbl><a:tc><a:p><a:r><a:t>Seen</a:t></a:r></a:p></a:tc></a:tbl>",
        shape("Hidden Hidden", white) + shape("Hidden Hidden", '<a:rPr sz="100"/>'),
        shape("Hidden Hidden", place='<a:xfrm><a:off x="999" y="0"/></a:xfrm>'),
    ]
    listed = '<p:sldIdLst><p:sldId id="1" r:id="slide"/></p:sldIdLst><p:sldSz cx="99" cy="99"/>'
    return zipped(
        {
            "ppt/presentation.xml": xml("p:presentation", listed),
            "ppt/_rels/presentation.xml.rels": links(slide="slides/a.xml"),
            "ppt/slides/a.xml": mark(xml("p:sld", f"<p:spTree>{''.join(shapes)}</p:spTree>")),
            "ppt/slides/_rels/a.xml.rels": links(notesSlide="../notes.xml"),
            "ppt/notes.xml": mark(xml("p:notes", shape("Seen"))),
        }
    )


def mail(mark):
    attached = base64.encodebytes(docx(paragraph(mark("Seen")))).decode()
    return (
        mark(
            "From: None@example.org\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=a\n\n"
            "--a\nContent-Type: multipart/alternative; boundary=b\n\n--b\n\nNone\n"
            "--b\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p cla=\nss=3Dx>Seen\n--b--\n"
            "--a\nContent-Type: message/rfc822\n\nSubject: None\n\nSeen\n"
            "--a\nContent-Type: application/octet-stream; name=a.docx\nContent-Transfer-Encoding: base64\n\n"
        )
        + f"{attached}\n--a--\n"
    )


def portable(mark):
    page = [
        (40, 560, "Seen"),
        (40, 540, "Hidden", 10, "1 g"),
        (40, 520, "Hidden", 1),
        (40, 500, "Hidden", 10, "3 Tr"),
        (-900, 480, "Hidden"),
        (400, 4600, "Hidden", 10, "0.1 0 0 0.1 0 0 cm"),
        "BT /F 1 Tf 10 0 0 10 40 440 Tm (Seen) Tj ET",
        "q 0 0 0.5 rg 30 390 200 30 re f Q",
        (40, 400, "Seen", 10, "1 g"),
        (140, 400, "Hidden", 10, "0 0 0.5 rg"),
        (40, 360, "Hidden"),
        "q 1 g 30 350 200 30 re f Q",
        (40, 320, "Seen", 10, "0.6 g"),
        (40, 300, "Seen", 10, "1 g 1 Tr"),
    ]
    drawing = mark(shown(2, 5, "Seen"))
    look = f"<</Subtype/Form/BBox[0 0 200 20]/Resources<</Font<</F 3 0 R>>>>/Length {len(drawing)}>>stream\n{drawing}\nendstream"
    notes = [
        "<</Subtype/FreeText/F 4/Rect[40 200 240 220]/AP<</N 4 0 R>>>>",
        mark("<</Subtype/Widget/FT/Tx/T(a)/F 4/DA(/F 10 Tf 0 g)/V(Seen)/Rect[40 150 240 170]>>"),
    ]
    return pdf(
        [mark(one if isinstance(one, str) else shown(*one)) for one in page],
        page="/Annots[5 0 R 6 0 R]",
        catalog="/AcroForm<</Fields[6 0 R]/NeedAppearances true/DR<</Font<</F 3 0 R>>>>>>",
        more=[look, *notes],
    )


FORMATS = {
    "docx": word,
    "odt": open_document,
    "rtf": rich_text,
    "html": lambda mark: mark(PAGE),
    "epub": book,
    "md": markdown,
    "tex": latex,
    "xml": tei,
    "pptx": slides,
    "eml": mail,
    "pdf": portable,
}


@pytest.mark.parametrize("form", FORMATS)
def test_what_is_seen_comes_out_once_and_nothing_else(form):
    content, marks = numbered(FORMATS[form])
    document = read_one(write(".", {f"a.{form}": content}) / f"a.{form}")
    found = Counter(re.findall(r"[A-Za-z0-9]*(?:Seen|Hidden|None)[A-Za-z0-9]*", document.text))
    assert found == Counter(mark for mark in marks if mark.startswith("Seen"))
    hides = any(mark.startswith("Hidden") for mark in marks)
    assert [warning.kind for warning in document.warnings] == ["hidden-text"] * hides
    assert all("Hidden" in one.message and "None" not in one.message for one in document.warnings)
