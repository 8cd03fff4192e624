"""What Word and PowerPoint files share: parts that name each other, and drawings."""

import posixpath
import re
from urllib.parse import unquote
from zipfile import ZipFile

from ..zips import part
from .markup import Element, attribute, name, parse_xml
from .pictures import Picture, decoded
from .visibility import BLACK, WHITE, Colour, hex_colour, points

EMU_PER_POINT, TWIPS_PER_POINT = 12_700, 20
_THEME = {
    **dict.fromkeys(("bg1", "lt1", "background1", "light1"), WHITE),
    **dict.fromkeys(("tx1", "dk1", "text1", "dark1"), BLACK),
}


class Part:
    """A member of the package, with its relationships. The package itself has the path ``."""

    def __init__(self, file: ZipFile, path: str = "") -> None:
        self.file, self.path = file, path
        folder, own = posixpath.split(path)
        links = Part.tree_of(file, posixpath.join(folder, "_rels", f"{own}.rels"))
        self._links = {
            link.get("Id"): (
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", ""))))[
                    1:
                ],
            )
            for link in ([] if links is None else links)
        }

    @staticmethod
    def tree_of(file: ZipFile, path: str) -> Element | None:
        return parse_xml(part(file, path)) if path in file.NameToInfo else None

    def tree(self) -> Element:
        return parse_xml(part(self.file, self.path))

    def related(self, kind: str, usual: str = "") -> list["Part"]:
        paths = [path for its_kind, path in self._links.values() if its_kind == kind] or [usual]
        return [
            Part(self.file, path) for path in dict.fromkeys(paths) if path in self.file.NameToInfo
        ]

    def linked(self, link: str) -> "Part | None":
        path = self._links.get(link, ("", ""))[1]
        return Part(self.file, path) if path in self.file.NameToInfo else None

    def content(self) -> bytes:
        return part(self.file, self.path)

    def picture(self, image: Element) -> Picture:
        """Of a `blip`, or of `imagedata` in the older markup."""
        target = self.linked(attribute(image, "embed") or attribute(image, "id"))
        return Picture(_area(image), lambda: decoded(target.content() if target else None))

    def drawn_paragraphs(self, reference: Element) -> list[Element]:
        """Those of the chart or the diagram that an element stands for."""
        target = self.linked(attribute(reference, "dm") or attribute(reference, "id"))
        return list(target.tree().iter("{*}p")) if target else []


def number(element: Element | None, key: str = "val") -> float:
    """0 where there is none."""
    found = re.match(r"-?\d+(?:\.\d+)?", attribute(element, key))
    return float(found[0]) if found else 0


def length(element: Element | None, key: str, per_point: float) -> float:
    """In the attribute's own unit. The strict form of the format may name another: `792pt`."""
    spelled = attribute(element, key).replace("pi", "pc")
    return (points(spelled) or 0) * per_point if spelled[-1:].isalpha() else number(element, key)


def twips(element: Element | None, key: str) -> float:
    return length(element, key, TWIPS_PER_POINT)


def emus(element: Element | None, key: str) -> float:
    return length(element, key, EMU_PER_POINT)


def theme_colour(key: str) -> Colour | None:
    """The usual one of a theme's plain ground and text. Its accents are unknown."""
    return _THEME.get(key)


def solid_colour(fill: Element | None) -> Colour | None:
    """None for a tint or a shade."""
    if fill is None or not len(fill) or len(fill[0]):
        return None
    return hex_colour(fill[0].get("val")) or theme_colour(fill[0].get("val", ""))


def _area(image: Element) -> float:
    for holder in image.iterancestors():
        size = holder.find("{*}spPr/{*}xfrm/{*}ext") if name(holder) != "inline" else None
        size = holder.find("{*}extent") if size is None else size
        if size is not None:
            return emus(size, "cx") * emus(size, "cy") / EMU_PER_POINT**2
        sides = dict(re.findall(r"\b(width|height):([^;]+)", holder.get("style", "")))
        if len(sides) == 2:
            return (points(sides["width"]) or 0) * (points(sides["height"]) or 0)
    return 0
