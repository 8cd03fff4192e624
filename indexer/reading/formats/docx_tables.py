"""Which of a table style's conditional formats each cell takes, by its place."""

from collections.abc import Iterator

from .markup import Element, attribute, name

# The bits of `tblLook`, which newer programs also spell out as attributes.
_SWITCHES = {"firstRow": 0x20, "lastRow": 0x40, "firstColumn": 0x80, "lastColumn": 0x100}
_SWITCHES |= {"noHBand": 0x200, "noVBand": 0x400}
_USUAL = "04A0"
_CORNERS = {
    ("firstRow", "firstCol"): "nwCell",
    ("firstRow", "lastCol"): "neCell",
    ("lastRow", "firstCol"): "swCell",
    ("lastRow", "lastCol"): "seCell",
}


def formats(table: Element, bands: tuple[int, int]) -> Iterator[tuple[Element, tuple[str, ...]]]:
    """Each cell with their names, of which the later prevail. `bands`: rows and columns in one."""
    on, rows = _switched_on(table.find("{*}tblPr/{*}tblLook")), list(_parts(table, "tr"))
    repeated = next(
        (at for at, row in enumerate(rows) if row.find("{*}trPr/{*}tblHeader") is None), 1
    )
    head = max(1, repeated) if "firstRow" in on else 0
    side = 1 if "firstColumn" in on else 0
    for down, row in enumerate(rows):
        cells = list(_parts(row, "tc"))
        is_last = "lastRow" in on and down == len(rows) - 1
        of_row = "firstRow" if down < head else "lastRow" if is_last else ""
        row_band = "" if of_row or "noHBand" in on else _band(down - head, bands[0], "Horz")
        for across, cell in enumerate(cells):
            is_last = "lastColumn" in on and across == len(cells) - 1
            of_column = "firstCol" if across < side else "lastCol" if is_last else ""
            band = "" if of_column or "noVBand" in on else _band(across - side, bands[1], "Vert")
            names = row_band, band, of_column, of_row, _CORNERS.get((of_row, of_column))
            yield cell, ("wholeTable", *filter(None, names))


def _band(at: int, size: int, direction: str) -> str:
    return f"band{at // max(1, size) % 2 + 1}{direction}"


def _switched_on(switches: Element | None) -> set[str]:
    try:
        bits = int(attribute(switches, "val") or _USUAL, 16)
    except ValueError:
        bits = int(_USUAL, 16)
    return {
        key
        for key, bit in _SWITCHES.items()
        if (attribute(switches, key) or str(int(bool(bits & bit)))) in ("1", "true", "on")
    }


def _parts(holder: Element, tag: str) -> Iterator[Element]:
    """Also those within content controls, but not those of an inner table."""
    for child in holder:
        if name(child) == tag:
            yield child
        elif name(child) in ("sdt", "sdtContent", "customXml"):
            yield from _parts(child, tag)
