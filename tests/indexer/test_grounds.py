"""Whether text shows depends on where it stands: in which cell, over which shape, on the page."""

from email.message import EmailMessage

import pytest
from PIL import Image

from echoline import InputError, read_one
from saving import docx, links, odt, paragraph, run, saved, xml, zipped
from support import write

WHITE, DARK = '<w:color w:val="FFFFFF"/>', '<w:shd w:val="clear" w:fill="1F3864"/>'


def read(form, content):
    return read_one(write(".", {f"a.{form}": content}) / f"a.{form}")


def words(form, content):
    return " ".join(read(form, content).text.split())


def table(kind, look, formats, letters):
    rows = "".join(
        f"<w:tr>{''.join(f'<w:tc>{paragraph(run(one, letters))}</w:tc>' for one in row)}</w:tr>"
        for row in ("abc", "def", "ghi")
    )
    own = f'<w:tblPr><w:tblStyle w:val="T"/><w:tblLook {look}/></w:tblPr>'
    styles = (
        f'<w:style w:styleId="B"><w:tblStylePr w:type="{kind}">{formats}</w:tblStylePr></w:style>'
    )
    styles += '<w:style w:styleId="T"><w:basedOn w:val="B"/></w:style>'
    return words("docx", docx(f"<w:tbl>{own}{rows}</w:tbl>", styles=xml("w:styles", styles)))


@pytest.mark.parametrize(
    ("kind", "look", "shaded"),
    [
        ("firstRow", 'w:val="0020"', "abc"),
        ("firstRow", 'w:firstRow="0"', ""),
        ("lastRow", 'w:lastRow="1"', "ghi"),
        ("firstCol", 'w:val="0080"', "adg"),
        ("lastCol", 'w:val="0100"', "cfi"),
        ("band1Horz", 'w:val="0020"', "def"),
        ("band1Horz", 'w:val="0000"', "abcghi"),
        ("band1Horz", 'w:val="0200"', ""),
        ("band2Vert", 'w:val="0000"', "beh"),
        ("seCell", 'w:val="0140"', "i"),
    ],
)
def test_a_table_style_colours_cells_by_their_place(kind, look, shaded):
    fill, ink = f"<w:tcPr>{DARK}</w:tcPr>", f"<w:rPr>{WHITE}</w:rPr>"
    assert table(kind, look, fill, WHITE).split() == list(shaded)
    assert table(kind, look, fill + ink, "").split() == list("abcdefghi")
    assert table(kind, look, ink, "").split() == [one for one in "abcdefghi" if one not in shaded]


@pytest.mark.parametrize(("left", "expected"), [(-4, "text"), (-2.5, "text box")])
def test_a_box_left_of_the_page(left, expected):
    """It is two inches wide, and the margin one."""
    place = (
        f'<wp:positionH relativeFrom="column">'
        f"<wp:posOffset>{int(left * 914400)}</wp:posOffset></wp:positionH>"
    )
    box = (
        f"<v:shape><v:textbox><w:txbxContent>{paragraph('box')}</w:txbxContent>"
        f"</v:textbox></v:shape>"
    )
    anchor = f'<w:r><wp:anchor>{place}<wp:extent cx="1828800"/>{box}</wp:anchor></w:r>'
    section = '<w:sectPr><w:pgMar w:left="1440"/></w:sectPr>'
    assert words("docx", docx(paragraph(anchor + run("text")) + section)) == expected

    styles = (
        '<style:page-layout-properties fo:margin-left="1in"/>'
        '<style:style style:name="G" style:family="graphic">'
    )
    styles += (
        '<style:graphic-properties style:horizontal-pos="from-left" '
        'style:horizontal-rel="paragraph"/></style:style>'
    )
    box = (
        f'<draw:rect draw:style-name="G" svg:x="{left}in" '
        f'svg:width="2in"><text:p>box</text:p></draw:rect>'
    )
    assert words("odt", odt(f"<text:p>{box}text</text:p>", styles)) == expected

    sides = rf"\shpleft{int(left * 1440)}\shpright{int((left + 2) * 1440)}"
    rich = r"{\rtf1\margl1440{\shp{\*\shpinst" + sides + r"{\shptxt box\par}}}text}"
    assert words("rtf", rich) == expected


def test_a_shape_behind_the_text_is_its_ground_until_the_page_ends():
    styles = "".join(
        (
            f'<style:style style:name="{name}" style:family="{family}">'
            f"<style:{family}-properties {given}/></style:style>"
        )
        for name, family, given in [
            ("G", "graphic", 'style:run-through="background"'),
            ("W", "text", 'fo:color="#ffffff"'),
            ("P", "paragraph", 'fo:break-before="page"'),
        ]
    )
    white = '<text:span text:style-name="W">{}</text:span>'.format
    body = f'<text:p><draw:rect draw:style-name="G"/>{white("title")}</text:p>'
    body += f'<text:p text:style-name="P">{white("hidden")}</text:p>'
    assert words("odt", odt(body, styles)) == "title"

    rich = r"""{\rtf1{\colortbl;\red255\green255\blue255;}\cf1
        {\shp{\*\shpinst\shpwr3{\sp{\sn fillColor}{\sv 4465169}}}}title
        {\shp{\*\shpinst{\shptxt\cf1 box\par}}}\par\pagebb hidden}"""
    assert words("rtf", rich) == "title box"


@pytest.mark.parametrize(("left", "expected"), [(10, "white"), (80, "")])
def test_a_picture_on_a_slide_is_the_ground_only_where_it_lies(left, expected):
    place = '<p:spPr><a:xfrm><a:off x="{}" y="0"/><a:ext cx="20" cy="20"/></a:xfrm></p:spPr>'.format
    white = '<a:rPr><a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill></a:rPr>'
    shapes = f"<p:pic><a:blip/>{place(left)}</p:pic>"
    shapes += (
        f"<p:sp>{place(0)}<a:p><a:r><a:t>text </a:t></a:r>"
        f"<a:r>{white}<a:t>white</a:t></a:r></a:p></p:sp>"
    )
    listed = '<p:sldIdLst><p:sldId id="1" r:id="slide"/></p:sldIdLst><p:sldSz cx="99" cy="99"/>'
    files = {
        "ppt/presentation.xml": xml("p:presentation", listed),
        "ppt/_rels/presentation.xml.rels": links(slide="a.xml"),
        "ppt/a.xml": xml("p:sld", f"<p:spTree>{shapes}</p:spTree>"),
    }
    assert words("pptx", zipped(files)) == f"text {expected}".strip()


@pytest.mark.parametrize("ground", [r"\pagecolor{black}", r"\documentclass{beamer}"])
def test_white_latex_on_a_ground_of_its_own_stays(ground):
    assert words("tex", ground + r"\begin{document}\textcolor{white}{title}") == "title"


def test_an_attached_picture_of_no_declared_type_is_a_picture():
    mail = EmailMessage()
    mail.set_content("Here is my essay.")
    logo = saved(Image.new("L", (40, 40)))
    mail.add_attachment(logo, maintype="application", subtype="octet-stream", filename="a.png")
    assert not read("eml", bytes(mail)).warnings


def test_the_strict_form_of_word_names_its_units():
    place = '<wp:positionH relativeFrom="page"><wp:posOffset>914400</wp:posOffset></wp:positionH>'
    box = f"<v:shape><v:textbox><w:txbxContent>{paragraph('box')}</w:txbxContent></v:textbox>"
    anchor = f"<w:r><wp:anchor>{place}{box}</v:shape></wp:anchor></w:r>"
    runs = run("text", '<w:sz w:val="6pt"/>') + run("tiny", '<w:sz w:val="2pt"/>')
    section = '<w:sectPr><w:pgSz w:w="612pt" w:h="11in"/></w:sectPr>'
    assert words("docx", docx(paragraph(anchor + runs) + section)) == "text box"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("form", ["eml", "dat"])
def test_a_mail_that_an_editor_saved_in_wide_characters(form, encoding):
    heads = "From: a@example.org\nTo: b@example.org\nSubject: Oars\nMIME-Version: 1.0\n"
    mail = f"{heads}Content-Type: text/plain; charset=iso-8859-1\n\nSchöne Grüße"
    assert words(form, mail.encode(encoding)) == "Schöne Grüße"


def test_a_mail_of_outlook_is_named_as_one():
    with pytest.raises(InputError, match=r"Outlook.*Save it as EML"):
        read("msg", bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504))
