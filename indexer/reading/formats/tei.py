"""TEI: the text as edited, without the header. JATS, ALTO and PAGE have their own readers.

Any other XML gives the text of all its elements, and a warning.
"""

from ....core.imprint import Imprint, doi_url
from ..ocr import Recognise
from ..plain import Text
from ..structure import UNKNOWN_XML
from . import html, jats, transcripts
from .markup import Element, Role, heading_role, name, parse_xml, plain_style, roles, text_of, write
from .prose import Prose
from .titles import plausible

_ROLES = roles(
    skipped="teiHeader facsimile standOff fw del figDesc desc",
    paragraph="""ab addrLine argument back body byline castItem cell closer dateline div div1 div2
        div3 docAuthor docDate docImprint entry epigraph front head headItem headLabel item label lg
        list opener p postscript row salute signed sp speaker titlePart trailer u""",
    note="note",
    aside="figure",
    quoted="quote",
    line_break="l lb",
    space="pb cb gap space s bibl",
)
_DIVISIONS = ("div", "div1", "div2", "div3")
_AS_FOUND = ("sic", "orig", "abbr")  # beside each, a `choice` holds the editor's reading


def read(content: bytes, ocr: Recognise | None) -> Text:
    root = parse_xml(content)
    if name(root) == "html":
        return html.read_page(root, ocr)
    if name(root) == "alto":
        return transcripts.read_alto(root)
    if name(root) == "PcGts":
        return transcripts.read_page(root)
    if (article := jats.article_in(root)) is not None:
        return jats.read_article(article)
    if name(root) not in ("TEI", "TEI.2", "teiCorpus"):
        found = write(Prose(), root, plain_style(_by_shape)).text()
        return found._replace(warnings=(*found.warnings, UNKNOWN_XML))
    for joint in root.iterfind(".//*[@break='no']"):
        _close_up(joint)
    for choice in root.iter("{*}choice"):
        choice.text = None
        for reading in choice:
            reading.tail = None
    for word in root.iter("{*}w", "{*}stage"):
        _set_apart(word)
    prose = Prose()
    prose.imprint = _imprint(root.find("{*}teiHeader/{*}fileDesc"))
    return write(prose, root, plain_style(_role)).text()


def _imprint(header: Element | None) -> Imprint:
    if header is None:
        return Imprint()
    ids = (one for one in header.iter("{*}idno") if one.get("type", "").upper() == "DOI")
    date = header.find("{*}publicationStmt/{*}date")
    return Imprint(
        plausible(text_of(header.find("{*}titleStmt/{*}title"))),
        doi_url(text_of(next(ids, None))),
        None if date is None else date.get("when") or text_of(date),
    )


def _role(element: Element) -> Role:
    tag, parent = name(element), element.getparent()
    if tag in _AS_FOUND and parent is not None and name(parent) == "choice":
        return Role.SKIPPED
    if tag == "head" and parent is not None and name(parent) in _DIVISIONS:
        return heading_role(sum(name(one) in _DIVISIONS for one in element.iterancestors()))
    if tag == "rdg":  # where the editor has chosen none, the first witness stands
        app = next(element.iterancestors("{*}app"), element)
        is_chosen = app.find("{*}lem") is None and next(app.iter("{*}rdg")) is element
        return Role.INLINE if is_chosen else Role.SKIPPED
    if tag == "quote" and any(name(child) in ("p", "l", "lg") for child in element):
        return Role.BLOCK_QUOTE
    return Role.INLINE if element.get("break") == "no" else _ROLES.get(tag, Role.INLINE)


def _set_apart(word: Element) -> None:
    """Elements that each hold a word, or a stage direction, may stand with no blank between."""
    before = word.getprevious()
    is_joined = word.get("join") in ("left", "both") or word.get("part") in ("M", "F")
    if not is_joined and (before is None or before.get("join") not in ("right", "both")):
        word.text = f" {word.text or ''}"
    if name(word) == "stage":
        word.tail = f" {word.tail or ''}"


def _close_up(joint: Element) -> None:
    """A line or page ends here, but the word does not."""
    joint.tail = (joint.tail or "").lstrip()
    if (before := joint.getprevious()) is not None:
        before.tail = (before.tail or "").rstrip().removesuffix("-")
    elif (parent := joint.getparent()) is not None:
        parent.text = (parent.text or "").rstrip().removesuffix("-")


def _by_shape(element: Element) -> Role:
    """An element with text beside it is part of a sentence."""
    parent = element.getparent()
    beside = f"{element.tail or ''}{'' if parent is None else parent.text or ''}"
    return Role.INLINE if beside.strip() else Role.PARAGRAPH
