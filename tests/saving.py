"""The least that each format needs around some markup of a test's own."""

import io
import re
import textwrap
from zipfile import ZipFile

from PIL import Image, ImageDraw, ImageFont

_OFFICE = "http://schemas.openxmlformats.org/"
_RELATION = f"{_OFFICE}officeDocument/2006/relationships"
_NAMESPACES = (
    f'xmlns:w="{_OFFICE}wordprocessingml/2006/main" xmlns:r="{_RELATION}" '
    f'xmlns:a="{_OFFICE}drawingml/2006/main" xmlns:p="{_OFFICE}presentationml/2006/main" '
    + " ".join(
        f'xmlns:{prefix}="urn:{prefix}"'
        for prefix in "wp wps mc m v c dgm office text style fo table draw svg xlink".split()
    )
)


def zipped(files):
    content = io.BytesIO()
    with ZipFile(content, "w") as file:
        for name, member in files.items():
            file.writestr(name, member)
    return content.getvalue()


def xml(tag, inner=""):
    return f"<{tag} {_NAMESPACES}>{inner}</{tag}>"


def links(**targets):
    """Each one's id is its type."""
    each = (
        f'<R Id="{kind}" Type="{_RELATION}/{kind}" Target="{to}"/>' for kind, to in targets.items()
    )
    return xml("Relationships", "".join(each))


def docx(body, **parts):
    """Further parts by the type of their relationship."""
    names = {kind: f"{kind}-9.{'html' if kind == 'aFChunk' else 'xml'}" for kind in parts}
    return zipped(
        {
            "word/document.xml": xml("w:document", f"<w:body>{body}</w:body>"),
            "word/_rels/document.xml.rels": links(**names),
            **{f"word/{names[kind]}": part for kind, part in parts.items()},
        }
    )


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(inner, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{inner if '<' in inner else run(inner)}</w:p>"


def odt(body, styles="", masters=""):
    shared = f"<office:styles>{styles}</office:styles>"
    shared += f"<office:master-styles>{masters}</office:master-styles>"
    text = f"<office:body><office:text>{body}</office:text></office:body>"
    return zipped(
        {
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": xml("office:document-content", text),
            "styles.xml": xml("office:document-styles", shared),
        }
    )


def epub(**chapters):
    items = "".join(f'<item id="{key}" href="{key}.xml" properties="{key}"/>' for key in chapters)
    spine = "".join(f'<itemref idref="{key}"/>' for key in chapters if key != "css")
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="o/book.opf"/></container>',
            "o/book.opf": f"<package>{items}{spine}</package>",
            **{f"o/{key}.xml": chapter for key, chapter in chapters.items()},
        }
    )


def pdf(*pages, turned=False, rotate=0, page="", catalog="", more=()):
    """Pages of (x, y, text) and of bare operators, drawn in that order.

    The `more` objects are numbered from 4.
    """
    turn, rotate = ("0 1 -1 0 600 0 cm ", 90) if turned else ("", rotate)
    kids = " ".join(f"{4 + len(more) + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 600 600]/Rotate {rotate}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        *more,
    ]
    for parts in pages:
        drawn = turn + "\n".join(one if isinstance(one, str) else shown(*one) for one in parts)
        fonts = "/F 3 0 R" + "/G 4 0 R" * any("/Font/" in one for one in more[:1])
        objects += [
            f"<</Type/Page/Parent 2 0 R/Resources<</Font<<{fonts}>>>>{page}"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{one}\nendobj\n" for n, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("cp1252")


def mapped(letters):
    """The objects of a font `G`, in which some characters stand for others."""
    pairs = (f"<{ord(key):02x}><{letters[key].encode('utf-16-be').hex()}>" for key in letters)
    table = "begincmap 1 begincodespacerange<00><ff>endcodespacerange "
    table += f"{len(letters)} beginbfchar{''.join(pairs)}endbfchar endcmap"
    font = "<</Type/Font/Subtype/Type1/BaseFont/Courier/ToUnicode 5 0 R>>"
    return [font, f"<</Length {len(table)}>>stream\n{table}\nendstream"]


def shown(x, y, text, size=10, before=""):
    return f"q {before} BT /F {size} Tf {x} {y} Td ({text}) Tj ET Q"


def printed(text, askew=0.0):
    """A picture of a text."""
    image = Image.new("L", (1400, 140 + 40 * len(lines := textwrap.wrap(text, 80))), "white")
    ImageDraw.Draw(image).text(
        (70, 70), "\n".join(lines), font=ImageFont.load_default(30), spacing=10
    )
    return image.rotate(askew, Image.Resampling.BICUBIC, fillcolor="white")


def saved(image, form="PNG", **options):
    content = io.BytesIO()
    image.save(content, form, **options)
    return content.getvalue()


def drawn(image, x=20, y=100, width=560):
    """The operators that put a picture on a PDF's page."""
    height = width * image.height // image.width
    head = f"/W {image.width}/H {image.height}/BPC 8/CS/G/F[/AHx/DCT]"
    return f"q {width} 0 0 {height} {x} {y} cm BI {head} ID {saved(image, 'JPEG').hex()}> EI Q"


def docx_with_picture(body, image):
    size = f'cx="5400000" cy="{5_400_000 * image.height // image.width}"'
    inline = f'<wp:inline><wp:extent {size}/><a:blip r:embed="image"/></wp:inline>'
    return docx(body + paragraph(f"<w:r>{inline}</w:r>"), image=saved(image))


def scanned(shows, says):
    """A page's picture, with a word of invisible text where OCR would put each."""
    font, layer = ImageFont.load_default(30), []
    image = Image.new("L", (1500, 1500), "white")
    for row, line in enumerate(textwrap.wrap(shows, 80)):
        ImageDraw.Draw(image).text((70, 100 + 45 * row), line, font=font, anchor="ls")
    for row, line in enumerate(textwrap.wrap(says, 80)):
        for word in re.finditer(r"\S+", line):
            left = 0.4 * (70 + font.getlength(line[: word.start()]))
            layer.append((left, 560 - 18 * row, word[0], 11, "3 Tr"))
    return pdf([drawn(image, 0, 0, 600), *layer])


def outlined(text, top):
    """The operators that fill each letter as a shape, made of its rows of pixels."""
    font, shapes = ImageFont.load_default(30), []
    for row, line in enumerate(textwrap.wrap(text, 80)):
        for at, letter in enumerate(line):
            image = Image.new("1", (32, 40))
            ImageDraw.Draw(image).text((0, 0), letter, 1, font)
            pixels = image.convert("L").tobytes()
            runs = "".join(
                f"{run.start() % 32} {-(run.start() // 32)} {len(run[0])} 1 re "
                for run in re.finditer(b"\xff+", pixels)
            )
            left = 20 + 0.4 * font.getlength(line[:at])
            shapes += [f"q .4 0 0 .4 {left} {top - 18 * row} cm {runs}f Q"] if runs else []
    return shapes
