"""A folder of reports: the class's overview, and a page for each query's writer."""

import os
import re
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path

from ..api import Finding, InputError
from ..indexer.files import StrPath
from .anonymity import anonymised
from .findings import report, told_apart
from .naming import file_names
from .page import destination
from .reviews import NO_REVIEWS, Reviews

OVERVIEW = "index.html"
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]+')  # in a file's name, on some system
_LONGEST_NAME = 200  # bytes


def is_folder(path: StrPath) -> bool:
    return os.fspath(path).endswith(("/", os.sep)) or (bool(path) and Path(path).is_dir())


def hand_back(
    findings: Iterable[Finding],
    folder: StrPath,
    failures: Iterable[InputError] = (),
    reviews: Reviews = NO_REVIEWS,
) -> list[Path]:
    """Write the files, and give their paths: the overview's first, then one for each finding."""
    listed = told_apart(findings)
    group, titles = {one.query for one in listed}, file_names(listed)
    taken, paths = {OVERVIEW}, [Path(folder, OVERVIEW)]
    for finding in listed:
        stem = _UNSAFE.sub("_", titles[finding.query].replace(": ", " - ")).lstrip(". ")
        stem = stem.encode("utf-8", "replace")[:_LONGEST_NAME].decode("utf-8", "ignore")
        names = (f"{stem}{more}.html" for more in chain([""], (f" {n}" for n in count(2))))
        paths.append(Path(folder, next(name for name in names if name.casefold() not in taken)))
        taken.add(paths[-1].name.casefold())
    for path in paths:  # none is written unless all may be
        destination(path)
    report(listed, failures, reviews).save(paths[0])
    for finding, path in zip(listed, paths[1:], strict=True):
        reviewed, own = reviews.for_writer(finding)
        report(anonymised(reviewed, group), (), own).save(path)
    return paths
