"""Findings in the XML of the PAN competitions, which their scoring scripts read."""

from collections.abc import Iterable
from pathlib import Path, PurePath
from xml.etree import ElementTree

from ..api import Finding, InputError
from ..core.wording import printable
from ..indexer.files import StrPath


def write_pan(
    findings: Iterable[Finding], folder: StrPath, *, by_pair: bool = False
) -> tuple[list[Path], list[InputError]]:
    """Write a file per finding: QUERY.xml, or QUERY-SOURCE.xml for a pair.

    Stock wording is left out.
    It gives their paths, and a failure for each finding whose file would replace another's.
    """
    Path(folder).mkdir(parents=True, exist_ok=True)
    owners: dict[str, list[str]] = {}
    paths: dict[str, Path] = {}
    failures = []
    for finding in findings:
        names = [finding.query, finding.searched.what] if by_pair else [finding.query]
        file = "-".join(PurePath(name).stem for name in names) + ".xml"
        if (owner := owners.setdefault(file.casefold(), names)) != names:
            cause = f"not written, since {owner[0]} is also {file}."
            failures.append(InputError(finding.query, cause))
            continue
        paths[file] = Path(folder, file)
        _tree(finding).write(paths[file], encoding="utf-8", xml_declaration=True)
    return list(paths.values()), failures


def _tree(finding: Finding) -> "ElementTree.ElementTree[ElementTree.Element]":
    document = ElementTree.Element("document", reference=_reference(finding.query))
    for passage in (one for one in finding.passages if not one.stock):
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
