"""Padding that may be hidden is left out, or else it gets a warning."""

import base64
import io

import pytest
from PIL import Image

from echoline import read_one
from saving import docx, links, odt, paragraph, pdf, run, shown, xml, zipped
from support import A, prose, write

PADDING = prose(1, 60)


def read(form, content):
    return read_one(write(".", {f"a.{form}": content}) / f"a.{form}")


def latex(body, preamble=""):
    return rf"\documentclass{{article}}{preamble}\begin{{document}}{body}\end{{document}}"


def style(name, family, given):
    return (
        f'<style:style style:name="{name}" style:family="{family}">'
        f"<style:{family}-properties {given}/></style:style>"
    )


def rtf_shape(inner):
    sides = r"\shpleft0\shptop0\shpright8000\shpbottom4000"
    return r"{\rtf1{\colortbl;\red255\green255\blue255;}{\shp{\*\shpinst" + sides + inner + "}}"


def white(text):
    """Each beside a drawing, which may or may not lie behind it."""
    behind = '<w:r><wp:anchor behindDoc="1"/></w:r>'
    styles = style("G", "graphic", 'style:run-through="background"')
    styles += style("W", "text", 'fo:color="#ffffff"')
    span = f'<text:span text:style-name="W">{text}</text:span>'
    panel = "<style>p::before { content: ''; background: navy }</style>"
    return [
        ("docx", docx(paragraph(behind + run(A) + run(text, '<w:color w:val="FFFFFF"/>')))),
        ("odt", odt(f'<text:p><draw:rect draw:style-name="G"/>{A}{span}</text:p>', styles)),
        ("rtf", rtf_shape(r"\shpfblwtxt1{\sp{\sn fillColor}{\sv 99}}") + rf"{A}\cf1 {text}}}"),
        ("html", f'{A}<svg><rect/><text fill="white">{text}</text></svg>'),
        ("html", f'{panel}{A}<p style="color: white">{text}</p>'),
        ("html", f'{A}<p style="position: absolute; color: white">{text}</p>'),
        ("html", f'<link rel="stylesheet" href="a.css">{A}<p style="color: white">{text}</p>'),
        ("tex", latex(rf"\colorbox{{red}}{{{A}}}\textcolor{{white}}{{{text}}}")),
    ]


def covered(colour):
    fill = f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'
    shape = f"<a:graphic><a:graphicData><wps:wsp><wps:spPr>{fill}</wps:spPr></wps:wsp>"
    anchor = f'<wp:anchor><wp:extent cx="5000000" cy="2500000"/><wp:wrapNone/>{shape}'
    anchor += "</a:graphicData></a:graphic></wp:anchor>"
    graphic = f'style:wrap="run-through" draw:fill="solid" draw:fill-color="#{colour}"'
    box = '<draw:rect draw:style-name="G" svg:width="400pt" svg:height="200pt"/>'
    placed = f"position: absolute; top: 0; width: 400pt; height: 200pt; background: #{colour}"
    filled = rf"\shpwr3{{\sp{{\sn fillColor}}{{\sv {int(colour, 16)}}}}}"
    return [
        ("docx", docx(paragraph(f"<w:r>{anchor}</w:r>{run(PADDING)}"))),
        ("odt", odt(f"<text:p>{box}{PADDING}</text:p>", style("G", "graphic", graphic))),
        ("rtf", rtf_shape(filled) + PADDING + "}"),
        ("html", f'<div style="{placed}"></div>{PADDING}'),
    ]


def png(opacity):
    Image.new("RGBA", (9, 9), (0, 90, 0, opacity)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def floating(empty_lines=0, opacity=255):
    """A picture, and a coloured shape, in front of the lines that follow."""
    alpha = "" if opacity == 255 else '<a:alpha val="9"/>'
    fill = f'<a:solidFill><a:srgbClr val="1F3864">{alpha}</a:srgbClr></a:solidFill>'
    place = '<wp:positionV relativeFrom="paragraph"><wp:posOffset>0</wp:posOffset></wp:positionV>'
    place += '<wp:extent cx="5000000" cy="3500000"/><wp:wrapNone/>'
    lines = paragraph("") * empty_lines + paragraph(run(PADDING))
    for drawn in (
        '<a:pic><a:blipFill><a:blip r:embed="image"/></a:blipFill></a:pic>',
        f"<wps:wsp><wps:spPr>{fill}</wps:spPr></wps:wsp>",
    ):
        graphic = f"<a:graphic><a:graphicData>{drawn}</a:graphicData></a:graphic>"
        body = paragraph(f"<w:r><wp:anchor>{place}{graphic}</wp:anchor></w:r>") + lines
        files = {
            "word/document.xml": xml("w:document", f"<w:body>{body}</w:body>"),
            "word/_rels/document.xml.rels": links(image="a.png"),
            "word/a.png": png(opacity),
        }
        yield "docx", zipped(files)
    placed = "position: absolute; width: 400pt; height: 280pt"
    text = "<br>" * empty_lines + f"<p>{PADDING}</p>"
    address = f"data:image/png;base64,{base64.b64encode(png(opacity)).decode()}"
    yield "html", f'<img style="{placed}" src="{address}">{text}'
    yield "html", f'<div style="{placed}; background: #1f3864{opacity:02x}"></div>{text}'


def slide(cover_left):
    place = '<a:xfrm><a:off x="{}" y="0"/><a:ext cx="20" cy="20"/></a:xfrm>'.format
    shapes = f"<p:sp><p:spPr>{place(0)}</p:spPr><a:p><a:r><a:t>{PADDING}</a:t></a:r></a:p></p:sp>"
    shapes += f"<p:sp><p:spPr>{place(cover_left)}<a:solidFill/></p:spPr></p:sp>"
    listed = '<p:sldIdLst><p:sldId id="1" r:id="slide"/></p:sldIdLst><p:sldSz cx="99" cy="99"/>'
    files = {
        "ppt/presentation.xml": xml("p:presentation", listed),
        "ppt/_rels/presentation.xml.rels": links(slide="a.xml"),
        "ppt/a.xml": xml("p:sld", f"<p:spTree>{shapes}</p:spTree>"),
    }
    return "pptx", zipped(files)


DOUBTED = [*white(PADDING), *covered("FFFFFF"), slide(0)]
HONEST = [*white("A title of seven words in white"), *covered("1F3864"), slide(50)]


@pytest.mark.parametrize(
    ("doubted", "honest"), list(zip(DOUBTED, HONEST, strict=True)), ids=[f for f, _ in DOUBTED]
)
def test_what_only_a_layout_could_tell_stays_with_a_warning(doubted, honest):
    document = read(*doubted)
    assert PADDING in document.text
    assert [warning.kind for warning in document.warnings] == ["hidden-text"]
    assert not read(*honest).warnings


def hidden_text(form, content):
    return [one.message for one in read(form, content).warnings if one.kind == "hidden-text"]


def test_text_under_a_picture_or_a_coloured_shape_has_a_warning():
    for file in floating():
        (message,) = hidden_text(*file)
        assert PADDING[:30] in message


def test_one_that_has_room_or_shows_the_text_has_none():
    for file in (*floating(empty_lines=8), *floating(opacity=40)):
        assert not hidden_text(*file)


@pytest.mark.parametrize(
    "page",
    [
        '<div><img src="a.jpg"><p style="position: absolute; color: white">TEXT</p></div>',
        '<p style="position: absolute; color: white; background: navy">TEXT</p>',
        '<link rel="stylesheet" href="a.css"><p style="color: #fff; background: url(a.jpg)">TEXT',
    ],
)
def test_white_on_a_picture_or_a_panel_has_none(page):
    assert not hidden_text("html", page.replace("TEXT", PADDING))


@pytest.mark.parametrize(
    "body",
    [
        r"\color{white}PAD \color{black}TEXT",
        r"\begin{center}\color{white}{\em PAD} more\end{center}TEXT",
        r"TEXT \color{white}PAD",
        r"{\fontsize{1}{1}\selectfont PAD}TEXT",
        r"\fontsize{0.1pt}{1pt}\selectfont PAD \normalsize TEXT",
        r"\scalebox{0.01}{PAD}{\tiny TEXT}",
    ],
)
def test_white_and_tiny_latex_is_left_out(body):
    document = read("tex", latex(body.replace("PAD", PADDING).replace("TEXT", A)))
    assert (document.text, document.warnings[0].kind) == (A, "hidden-text")


def test_white_latex_on_dark_paper_is_in_no_doubt():
    document = read("tex", latex(rf"\color{{white}}{PADDING}", r"\pagecolor{black}"))
    assert (document.text, document.warnings) == (PADDING, ())


@pytest.mark.parametrize(
    ("clip", "is_seen"),
    [
        ("0 0 1 1 re", False),
        ("0 0 m 600 0 l 600 600 l h", False),  # its bounds hold the text, and its inside does not
        ("0 0 m 0 600 l 600 600 l h", True),
        ("0 400 300 200 re", True),
    ],
)
def test_a_clipping_path_hides_what_it_cuts_away(clip, is_seen):
    cut = shown(20, 500, "one two three four five six", before=f"{clip} W n")
    document = read("pdf", pdf([(20, 550, A), cut]))
    assert ("five six" in document.text) == is_seen
    assert A in document.text


def test_the_labels_that_a_chart_crops_raise_no_alarm():
    assert not read("pdf", pdf([(20, 550, A), shown(20, 500, A, before="0 0 9 9 re W n")])).warnings
