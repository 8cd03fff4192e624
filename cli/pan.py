"""Findings as the XML files that the scorers of the PAN competitions read."""

from collections.abc import Iterable
from pathlib import Path, PurePath
from xml.etree import ElementTree

from ..core.wording import counted, printable
from .group import fail, say
from .lazy import api


def write_pan(findings: Iterable["api.Finding"], folder: Path, by_pair: bool) -> None:
    """A file per finding: QUERY.xml, or QUERY-SOURCE.xml for a pair."""
    folder.mkdir(parents=True, exist_ok=True)
    written: dict[str, list[str]] = {}
    for finding in findings:
        names = [finding.query, finding.searched.what][: 1 + by_pair]
        file = "-".join(PurePath(name).stem for name in names) + ".xml"
        if written.setdefault(file.casefold(), names) != names:
            fail(
                f"{finding.query}: not written, since {written[file.casefold()][0]} is also {file}."
            )
            continue
        _tree(finding).write(folder / file, encoding="utf-8", xml_declaration=True)
    say(f"Wrote {counted(len(written), 'file')} to {folder}.")


def _tree(finding: "api.Finding") -> "ElementTree.ElementTree[ElementTree.Element]":
    document = ElementTree.Element("document", reference=_reference(finding.query))
    for passage in finding.passages:
        attributes = {
            "name": "detected-plagiarism",
            "this_offset": passage.query_start,
            "this_length": passage.query_end - passage.query_start,
            "source_reference": _reference(passage.source),
            "source_offset": passage.source_start,
            "source_length": passage.source_end - passage.source_start,
        }
        ElementTree.SubElement(document, "feature", {k: str(v) for k, v in attributes.items()})
    ElementTree.indent(document)
    return ElementTree.ElementTree(document)


def _reference(name: str) -> str:
    return printable(PurePath(name).name)
