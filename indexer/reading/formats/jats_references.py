"""The citations and references of a JATS article, as a journal would print them."""

import re

from lxml import etree

from .markup import Element, text_of

_NUMBER, _BETWEEN = r"\d{1,3}[a-z]?", r" ?[,;–−-] ?"
_NUMBERS = re.compile(rf"{_NUMBER}(?:{_BETWEEN}{_NUMBER})*")
_MARK = "\ue004"  # around the numbers of a citation, until its paragraph is written
_CITED = f"{_MARK}[^{_MARK}]*{_MARK}"
_GROUP = rf"{_CITED}(?:(?:{_BETWEEN})?{_CITED})*+"
_CITATIONS = re.compile(rf"[\[(] ?({_GROUP}) ?[\])]|({_GROUP})")
_LOOK_BACK = 80  # characters, for a bracket that is open
_ENTRIES = ("mixed-citation", "element-citation", "nlm-citation", "citation")
_NAMES = ("name", "string-name", "collab", "etal")
# What stands before a field of an entry that has no marks of its own. Before the others, a stop.
_BEFORE = {"volume": " ", "issue": " ", "fpage": ":", "lpage": "–", "elocation-id": ":"}


def mark_citations(article: Element) -> None:
    """Mark those that are numbers, for `with_brackets`, and give their references numbers too."""
    references = list(article.iter("ref"))
    places = {one.get("id"): at for at, one in enumerate(references, 1)}
    is_counted = False  # whether a citation's number is the place of its reference in the list
    for citation in article.xpath("//xref[@ref-type='bibr']"):
        place = places.get(citation.get("rid", ""), 0)
        label = _label(references[place - 1]) if place else ""
        written = text_of(citation) or label or str(place or "")
        is_counted |= written.strip("[]()") == str(place)
        if _NUMBERS.fullmatch(written):
            citation.clear(keep_tail=True)
            citation.text = f"{_MARK}{written}{_MARK}"
    if is_counted and not any(map(_label, references)):
        for place, reference in enumerate(references, 1):
            etree.SubElement(reference, "label").text = str(place)
    for raised in article.xpath("//sup[.//xref] | //xref//sup"):
        if _MARK in text_of(raised) or raised.xpath("ancestor::xref[@ref-type='bibr']"):
            raised.tag = "x"


def with_brackets(paragraph: str) -> str:
    """A number that is raised, bare or in round brackets becomes [3], since 10³ is no citation."""

    def bracketed(found: re.Match[str]) -> str:
        numbers = (found[1] or found[2]).replace(_MARK * 2, ",").replace(_MARK, "")
        before = paragraph[max(0, found.start() - _LOOK_BACK) : found.start()]
        if found[2] and before.rfind("[") > before.rfind("]"):
            return numbers
        return f" [{numbers}]" if before[-1:].isalnum() else f"[{numbers}]"

    return _CITATIONS.sub(bracketed, paragraph) if _MARK in paragraph else paragraph


def _label(reference: Element) -> str:
    labels = (text_of(one).strip("[](). ") for one in reference.iterfind("label"))
    return next(filter(None, labels), "")


def entry(reference: Element) -> str:
    """On one line, after its number."""
    etree.strip_elements(reference, "object-id", "tex-math", with_tail=False)
    forms = [one for one in reference if one.tag in (*_ENTRIES, "note")]
    for alternatives in reference.iterfind("citation-alternatives"):
        forms += alternatives[:1]
    text = re.sub(" (?=[,.;] )", "", " ".join(" ".join(map(_written, forms)).split()))
    label = _label(reference)
    return f"[{label}] {text}" if re.fullmatch(_NUMBER, label) else text


def name_parts(person: Element) -> tuple[str, str]:
    """The surname and the given names. A body has only the first."""
    surname, given = person.find("surname"), person.find("given-names")
    if surname is None:
        return text_of(person), ""
    return text_of(surname), "" if given is None else text_of(given)


def _written(element: Element) -> str:
    """Marks that the file has stay as they are, and those that it lacks are supplied."""
    if element.tag == "etal":
        return text_of(element) or "et al."
    if element.tag == "name":
        return " ".join(filter(None, name_parts(element)))
    if element.tag not in (*_ENTRIES, "person-group", "string-name", "comment"):
        return text_of(element)
    has_marks = any((one or "").strip() for one in (element.text, *(c.tail for c in element)))
    text, previous = element.text or "", None
    for child in element:
        if not (field := _written(child).strip()):
            text += child.tail or ""
            continue
        if previous is not None and not has_marks:
            text = text.rstrip()
            joint = _joint(previous, child)
            text += joint.removeprefix(".") if text.endswith((".", "?", "!")) else joint
        elif previous is not None and not previous.tail:
            text += _joint(previous, child) if child.tag in (*_NAMES, "lpage") else " "
        text, previous = f"{text}{field}{child.tail or ''}", child
    is_open = element.tag in _ENTRIES and not has_marks and not text.rstrip().endswith(".")
    return f"{text.rstrip()}." if is_open and text.strip() else text


def _joint(previous: Element, field: Element) -> str:
    if previous.tag in _NAMES and field.tag in _NAMES:
        return ", "
    return " " if field.tag in ("given-names", "surname") else _BEFORE.get(field.tag, ". ")
