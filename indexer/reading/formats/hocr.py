"""hOCR is HTML whose classes mark the pages, lines and words of a scan."""

from lxml import etree

from .markup import Element

_LINES = {"ocr_line", "ocrx_line", "ocr_caption", "ocr_header", "ocr_footer", "ocr_textfloat"}


def is_page(element: Element) -> bool:
    return "ocr_page" in element.get("class", "").split()


def set_as_scanned(root: Element) -> None:
    """A browser would run the lines together, and so part the halves of a hyphenated word."""
    for element in root.findall(".//*[@class]"):
        classes = element.get("class").split()
        if "ocrx_word" in classes:
            element.tail = f" {element.tail or ''}"
            if len(element):  # its letters may each stand on a line of the file
                element.text = (element.text or "").strip()
                for letter in element.iterdescendants():
                    letter.tail = (letter.tail or "").strip()
        elif "alt" in classes and str(element.tag).endswith("del"):  # a less likely reading
            element.clear(keep_tail=True)
        elif _LINES.intersection(classes):
            etree.SubElement(element, "br")
