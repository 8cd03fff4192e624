"""ALTO and PAGE, in which libraries keep the text of their scans. hOCR is read as HTML."""

import re
from collections.abc import Iterable, Iterator

from ....core.imprint import NO_IMPRINT, Imprint, doi_url
from ....core.links import web_link
from ..plain import Text
from .markup import Element, name, text_of
from .prose import Prose

_HYPHEN = re.compile(r"(?m)(?<=\w) ?[¬⸗\xad]$")  # as transcribers and old print write it
_REFERENCES = ("RegionRef", "RegionRefIndexed")
_FURNITURE = ("page-number", "catch-word", "signature-mark")  # which would cut a sentence in two
_PARTS = {"TextRegion": ("TextLine", "\n"), "TextLine": ("Word", " "), "Word": ("Glyph", "")}


def read_alto(root: Element) -> Text:
    ids = map(text_of, root.iter("{*}documentIdentifier", "{*}fileIdentifier"))
    url = next(filter(None, (doi_url(one) or web_link(one) for one in ids)), None)
    order = [one.get("REF") for one in root.iterfind("{*}ReadingOrder//{*}ElementRef")]
    pages = (
        (
            "\n".join(map(_alto_line, block.iter("{*}TextLine")))
            for block in _in_order(page.iter("{*}TextBlock"), order, "ID")
        )
        for page in root.iter("{*}Page")
    )
    return _set(pages, Imprint(url=url))


def read_page(root: Element) -> Text:
    """`Created` is when the scan was transcribed, and so is not the text's date."""
    items = root.iterfind("{*}Metadata/{*}MetadataItem")
    told = {one.get("name", "").lower(): one.get("value", "") for one in items}
    return _set(map(_regions, root.iter("{*}Page")), NO_IMPRINT.labelled(told))


def _alto_line(line: Element) -> str:
    words = line.findall("{*}String")
    text = " ".join(word.get("CONTENT", "") for word in words)
    is_cut = line.find("{*}HYP") is not None or (words and words[-1].get("SUBS_TYPE") == "HypPart1")
    return text.rstrip("-¬⸗\xad") + "-" if is_cut else text


def _regions(page: Element) -> Iterator[str]:
    order = [key for group in page.iterfind("{*}ReadingOrder") for key in _referred_to(group)]
    capital = ""
    for region in _in_order(page.iter("{*}TextRegion"), order, "id"):
        # A region of regions may repeat their text.
        is_whole = region.find("{*}TextRegion") is not None and region.find("{*}TextLine") is None
        if region.get("type") == "drop-capital":
            capital += _transcribed(region)
        elif not is_whole and region.get("type") not in _FURNITURE:
            yield capital + _transcribed(region)
            capital = ""
    yield capital


def _referred_to(group: Element) -> Iterator[str]:
    for member in sorted(group, key=_index):
        if key := member.get("regionRef"):
            yield key
        if name(member) not in _REFERENCES:
            yield from _referred_to(member)


def _transcribed(element: Element) -> str:
    """Each level may repeat the text of the one below. Lines are what people correct."""
    tag, joint = _PARTS.get(name(element), ("", ""))
    readings = sorted(element.iterfind("{*}TextEquiv"), key=_index)
    own = (readings[0].findtext("{*}Unicode") or "").strip() if readings else ""
    if not tag or (own and tag != "TextLine"):
        return own
    return joint.join(filter(None, map(_transcribed, element.iterfind(f"{{*}}{tag}")))) or own


def _index(element: Element) -> int:
    return int(element.get("index", 0))


def _in_order(blocks: Iterable[Element], order: list[str], key: str) -> list[Element]:
    """The order may name what holds a block. Those that it does not name come last."""
    ranks = {one: rank for rank, one in enumerate(order)}

    def rank(block: Element) -> int:
        ids = (one.get(key) for one in (block, *block.iterancestors()))
        return next((ranks[one] for one in ids if one in ranks), len(order))

    return sorted(blocks, key=rank)


def _set(pages: Iterable[Iterable[str]], imprint: Imprint) -> Text:
    prose = Prose()
    prose.imprint = imprint
    for blocks in pages:
        text = _HYPHEN.sub("-", "\n\n".join(filter(None, blocks)))
        prose.verbatim(text.replace("-\n\n", "-\n"))  # a word may go on in the next column
        prose.end_page()
    return prose.text()
