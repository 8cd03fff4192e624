"""A folder of reports: the class's overview, and a copy for each student."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..api import Finding, InputError
from ..indexer.files import StrPath
from .findings import page_data, report, told_apart
from .mentions import Class
from .naming import OVERVIEW as OVERVIEW
from .naming import names_in
from .page import Page, destination
from .reviews import NO_REVIEWS, Reviews
from .student import students_copy, unread_copy


def is_folder(path: StrPath) -> bool:
    return os.fspath(path).endswith(("/", os.sep)) or (bool(path) and Path(path).is_dir())


def hand_back(
    findings: Iterable[Finding],
    folder: StrPath,
    failures: Iterable[InputError] = (),
    reviews: Reviews = NO_REVIEWS,
) -> list[Path]:
    """Write the files, and give their paths: the overview's, each finding's, each failure's."""
    listed, unread = told_apart(findings), list(failures)
    pages = {OVERVIEW: report(listed, unread, reviews, has_copies=True)}
    pages.update(students_copies(listed, unread, reviews))
    paths = [Path(folder, name) for name in pages]
    for path in paths:  # none is written unless all may be
        destination(path)
    for path, page in zip(paths, pages.values(), strict=True):
        page.save(path)
    return paths


def students_copies(
    findings: list[Finding], unread: list[InputError], reviews: Reviews
) -> Iterator[tuple[str, Page]]:
    """Each with the name of its file."""
    data = page_data(findings, names_in(findings), unread, reviews)
    for number, (finding, view) in enumerate(zip(findings, data["views"], strict=True)):
        yield view["file"], students_copy(data, number, reviews.of(finding))
    for one in data["unread"]:
        yield one["file"], unread_copy(one["name"], one["cause"])


def naming_classmates(
    findings: list[Finding], unread: list[InputError], reviews: Reviews
) -> dict[str, list[str]]:
    """For each student whose review names others, those others."""
    everyone, short = Class(findings, unread), names_in(findings)
    named = {short[one.query]: everyone.named_in(reviews.of(one), one) for one in findings}
    return {student: others for student, others in named.items() if others}
