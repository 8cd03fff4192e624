"""JATS, the XML of journal articles: what a reader of the paper would read.

Reviews, decision letters and replies are other people's texts, and are left out.
"""

import re
from collections.abc import Iterator

from lxml import etree

from ....core.imprint import Imprint, doi_url
from ....core.outline import SectionKind
from ..plain import Text
from .jats_references import entry, mark_citations, name_parts, with_brackets
from .markup import Element, Role, name, plain_style, roles, text_of, write
from .prose import Prose
from .visibility import Look

_ROLES = roles(
    skipped="""object-id alt-text long-desc tex-math annotation annotation-xml sec-meta permissions
        kwd-group processing-meta index-term institution-id""",
    paragraph="""p license-p title caption attrib list-item def-item tr fn speech verse-group sec
        statement copyright-statement funding-statement license ref table-wrap-foot""",
    block_quote="disp-quote",
    preformatted="preformat code",
    raised="sup",
    line_break="break verse-line",
    space="td th label term disp-formula",
)
_FLOATS = """fig fig-group table-wrap table-wrap-group boxed-text media
    supplementary-material""".split()
# Each is a section. One with no title of its own gets this one, if any.
_HEADINGS = {
    **dict.fromkeys(("sec", "notes", "fn-group", "app-group", "bio"), ""),
    **dict.fromkeys(("abstract", "trans-abstract"), "Abstract"),
    "ack": "Acknowledgements",
    "app": "Appendix",
    "glossary": "Glossary",
    "ref-list": "References",
    "floats-group": "Figures and tables",
    "floats-wrap": "Figures and tables",
}
_STATEMENTS = """ack additional-information author-contributions coi-statement data-availability
    datasets ethics-statement funding-information""".split()
_OWN_DOI = re.compile(r"DOI: ?\S+")  # of an abstract or a figure, as a paragraph of it
_FUNDING = """funding-group/funding-statement | support-group//funding-statement
    | author-notes/fn[@fn-type='financial-disclosure']"""
_DECLARATIONS = "author-notes/fn[@fn-type='conflict' or @fn-type='COI-statement']"


def article_in(root: Element) -> Element | None:
    """PubMed Central wraps even a single article in a set."""
    if name(root) == "pmc-articleset" and len(root) == 1:
        root = root[0]
    has_front = root.find("{*}front/{*}article-meta") is not None
    is_article = name(root) == "article" and (has_front or root.find("{*}body/{*}sec") is not None)
    return root if is_article else None


def read_article(article: Element) -> Text:
    etree.strip_elements(article, "{*}sub-article", "{*}response")
    for element in article.iter(etree.Element):
        element.tag = name(element)
    mark_citations(article)
    _move_floats(article)
    meta = article.find("front/article-meta")
    meta = etree.Element("article-meta") if meta is None else meta
    title = _title(meta)
    paper = _Paper()
    paper.paragraph(title)
    paper.parts(meta.xpath("abstract | trans-abstract"))
    paper.parts(article.xpath("body/*"))
    paper.parts(article.xpath("floats-group | floats-wrap"))
    paper.parts(article.xpath("back/*[not(self::ref-list or preceding-sibling::ref-list)]"))
    paper.statement("Funding", meta.xpath(_FUNDING))
    paper.statement("Competing interests", meta.xpath(_DECLARATIONS))
    licence = meta.xpath("(. | permissions)/*[self::copyright-statement or self::license]")
    paper.statement("Licence", licence)
    paper.parts(article.xpath("back/*[self::ref-list or preceding-sibling::ref-list]"))
    doi = doi_url(meta.findtext("article-id[@pub-id-type='doi']"))
    imprint = Imprint(title or None, doi, _date(meta))
    return paper.prose.text()._replace(imprint=imprint, authors=tuple(_authors(meta)))


class _Paper:
    def __init__(self) -> None:
        self.prose = Prose(polish=with_brackets)

    def paragraph(self, text: str) -> None:
        self.prose.write(text, Look())
        self.prose.end_paragraph()

    def parts(self, elements: list[Element], level: int = 1) -> None:
        for element in elements:
            if element.tag in _HEADINGS:
                self._section(element, level)
            elif element.tag == "ref":
                self.paragraph(entry(element))
            else:
                write(self.prose, element, plain_style(_role))
                self.prose.end_paragraph()

    def statement(self, title: str, parts: list[Element]) -> None:
        if any(map(text_of, parts)):
            self.prose.heading(title, 1, "statement")
            self.parts(parts)
            self.prose.heading("", 1)

    def _section(self, section: Element, level: int) -> None:
        heads = section.xpath("label | title")
        title = " ".join(filter(None, map(_words, heads))) or _HEADINGS[section.tag]
        parts = [one for one in section if one not in heads]
        if section.tag == "ref-list" and not heads and section.getprevious() is not None:
            before = section.getprevious()
            title = "" if before.tag == "title" else title  # that of the section around it
        if not title:
            self.parts(parts, level)
        elif heads or any(map(text_of, parts)):
            self.prose.heading(title, level, _kind(section, parts))
            self.parts(parts, level + 1)
            self.prose.heading("", level)


def _kind(section: Element, parts: list[Element]) -> SectionKind | None:
    if section.tag == "ref-list" or [one.tag for one in parts] == ["ref-list"]:
        return "references"
    stated = section.get("sec-type") or section.get("notes-type") or section.tag
    return "statement" if stated.lower() in _STATEMENTS else None


def _role(element: Element) -> Role:
    if element.tag == "p" and len(element) <= 2 and _OWN_DOI.fullmatch(text_of(element)):
        return Role.SKIPPED
    if element.tag == "fn" and element.getparent().tag in ("p", "td", "th"):
        return Role.NOTE
    if element.tag in ("label", "term", "disp-formula"):
        element.tail = f" {element.tail or ''}"
    if element.tag in ("surname", "given-names", "name") and not element.tail:
        element.tail = " "
    return Role.PARAGRAPH if element.tag in _FLOATS else _ROLES.get(element.tag, Role.INLINE)


def _move_floats(article: Element) -> None:
    """A figure that is anchored in a sentence follows its paragraph."""
    for paragraph in article.xpath("//p[not(ancestor::p)]"):
        for one in reversed([child for child in paragraph if child.tag in _FLOATS]):
            place = etree.Element("x")
            place.tail, one.tail = one.tail, None
            paragraph.replace(one, place)
            paragraph.addnext(one)


def _words(element: Element) -> str:
    """Of a title, without the marks of its footnotes."""
    for mark in element.xpath(".//xref[not(@ref-type='fig' or @ref-type='table')]"):
        mark.clear(keep_tail=True)
    etree.strip_elements(element, "fn", "tex-math", with_tail=False)
    for line_break in element.iter("break"):
        line_break.text = " "
    return text_of(element)


def _title(meta: Element) -> str:
    parts = meta.xpath("title-group/article-title | title-group/subtitle")
    return ": ".join(filter(None, map(_words, parts)))


def _authors(meta: Element) -> Iterator[str]:
    for group in meta.iterfind("contrib-group"):
        usual = group.get("content-type", "author").removesuffix("s")
        for contributor in group.iterfind("contrib"):
            if contributor.get("contrib-type", usual).lower() != "author":
                continue
            named = "(. | name-alternatives)/*[self::name or self::string-name or self::collab]"
            for one in contributor.xpath(named)[:1]:
                etree.strip_elements(one, "contrib-group", "xref", with_tail=False)
                surname, given = name_parts(one)
                if author := f"{given} {surname}".replace(";", ",").strip():
                    yield author


def _date(meta: Element) -> str | None:
    """The first publication, as exactly as it is given."""
    dates = []
    for date in meta.iterfind("pub-date"):
        year, *rest = ((date.findtext(part) or "").strip() for part in ("year", "month", "day"))
        if year.isdecimal():
            parts = [year]
            while rest and rest[0].isdecimal():
                parts.append(rest.pop(0).zfill(2))
            dates.append("-".join(parts))
    # A year or a month is no earlier than the days within it.
    return min(dates, key=lambda date: f"{date}-99", default=None)
