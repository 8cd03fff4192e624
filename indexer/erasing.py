"""Who is meant by a name that is to be erased, among all whose work is held somewhere."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple
from uuid import uuid4

from ..core.byline import Byline
from ..core.errors import Choice, ErasureError
from ..core.names import are_alike, folded
from ..core.wording import counted
from ..warehouse.erasure import Erasure, named_text, names_of
from ..warehouse.schema import digest
from .planning.listing import Listing

_BY_NAME = "name:"  # before a name, for the person whom nothing but that name tells
_SUGGESTED = 10


class Trace(NamedTuple):
    """A text or a file, in the warehouse or in what a server keeps."""

    name: str
    byline: Byline
    text: str | None = None  # its digest
    document: str | None = None  # the warehouse's document that it is, or has become


def traces_in(listing: Listing) -> Iterator[Trace]:
    """The documents, and the members of archives that could not be read."""
    for name, one in listing.stored.items():
        yield Trace(name, one.byline, one.digest, name)
        for origin in one.provenance:
            yield from (Trace(f.name, Byline.of(None, f.hand_in)) for f in origin.failures)


def erasure_of(asked: str, stored: Sequence[Trace], kept: Sequence[Trace]) -> Erasure:
    """`asked` is a name, or one of the choices that the refusal of a name gave."""
    bylines = {trace.byline for trace in (*stored, *kept) if trace.byline.author}
    name = _name_meant(asked, bylines)
    people = _people([one for one in bylines if _has_name(one, name)], name)
    if not people:
        raise _nobody(asked, bylines)
    chosen = [some for some in people if folded(asked) in _handles(some, name)] or people
    if len(chosen) > 1:
        raise _namesakes(asked, name, people, [*stored, *kept])
    (person,) = chosen
    # With co-authors, a hand-in's id may be any of theirs.
    alone = [one for one in person if len(one.authors) <= 1]
    has_the_name = len(people) == 1 or not _is_told_apart(person, name)
    has_the_name &= any(name in names_of(one) for one in person)
    erasure = Erasure(
        id=uuid4().hex[:8],
        erased_at=datetime.now(UTC).isoformat(timespec="seconds"),
        known_as=_digests([name, *_handles(person, name)]),
        names=_digests([name] if has_the_name else []),
        documents=frozenset(),
        ids=_digests(key for one in alone for key in (*one.ids, *_beside(one))),
        platforms=frozenset(
            one.hand_in.platform
            for some in people
            for one in some
            if one.hand_in and one.lasting_id and len(one.authors) == 1
        ),
        rewritten=None,
    )
    theirs = {one for one in bylines if erasure.is_of(one)}
    texts = {one.text for one in (*stored, *kept) if one.byline in theirs and one.text}
    # What a source with no author has too may be what they copied, and is theirs only by name.
    shared = texts & {
        one.text for one in stored if not (one.byline.authors or one.byline in theirs)
    }
    copies = (one for one in stored if one.byline in theirs and one.text in shared)
    texts = texts - shared | {named_text(one.name, one.text) for one in copies}
    documents = (one.document for one in stored if one.byline in theirs and one.document)
    return replace(erasure, documents=_digests(documents), texts=frozenset(texts - {digest("")}))


def _beside(byline: Byline) -> frozenset[str]:
    """The ids of the platform's own files, such as a list of the class. Format 2 stored them."""
    if not (hand_in := byline.hand_in):
        return frozenset()
    return Byline.of(None, hand_in._replace(id="", student=None, student_id=None)).ids


def _name_meant(asked: str, bylines: Iterable[Byline]) -> str:
    """The name itself, or that of the person whom a platform's id stands for."""
    name = folded(asked)
    if any(_has_name(one, name) for one in bylines):
        return name
    with_the_id = (one for one in bylines if name in _ids_shown(one) and len(one.authors) <= 1)
    found = sorted(folded(one.author or "") for one in with_the_id)
    return found[0] if found else name.removeprefix(_BY_NAME).strip()


def _has_name(byline: Byline, name: str) -> bool:
    return name in map(folded, (byline.author or "", *byline.authors))


def _people(bylines: list[Byline], name: str) -> list[list[Byline]]:
    """Work that is known by the name alone joins a person only if there is but one to join."""
    by_name = [one for one in bylines if not _is_told_apart([one], name)]
    people: list[list[Byline]] = []
    for byline in (one for one in bylines if _is_told_apart([one], name)):
        same = [some for some in people if any(_are_one(byline, other) for other in some)]
        people = [some for some in people if some not in same]
        people.append([byline, *(one for some in same for one in some)])
    if len(people) == 1 and any(name in one.names for one in people[0]):
        return [people[0] + by_name]
    return [*people, by_name] if by_name else people


def _are_one(one: Byline, other: Byline) -> bool:
    return one.own_reason(other) not in (None, "same group")


def _is_told_apart(bylines: Iterable[Byline], name: str) -> bool:
    """Whether a platform's id says who this is, and not the name."""
    return any(
        one.hand_in and len(one.authors) <= 1 and (one.lasting_id or name not in one.names)
        for one in bylines
    )


def _ids_shown(byline: Byline) -> list[str]:
    if not (hand_in := byline.hand_in):
        return []
    if byline.lasting_id:
        return [folded(byline.lasting_id), folded(hand_in.student_id or "")]
    return [folded(f"{hand_in.platform}:{hand_in.id}@{hand_in.export[:6]}")]


def _handles(person: list[Byline], name: str) -> list[str]:
    """What a user can type for this person and no namesake, the best first."""
    if not _is_told_apart(person, name):
        return [_BY_NAME + name]
    told = (one for one in person if _is_told_apart([one], name))
    return [handle for some in sorted(map(_ids_shown, told)) for handle in some]


def _namesakes(
    asked: str, name: str, people: list[list[Byline]], traces: Iterable[Trace]
) -> ErasureError:
    files = defaultdict(set)
    for trace in traces:
        files[trace.byline].add(trace.name)
    choices = []
    for person in people:
        names = sorted({file for one in person for file in files[one]})
        description = f"{counted(len(names), 'file')}, such as {names[0]}"
        choices.append(Choice(_handles(person, name)[0], description))
    choices.sort()
    listed = "; ".join(f"{one.author} ({one.description})" for one in choices)
    return ErasureError(
        f"{len(people)} people are called {asked}, so nothing was erased. Give one of: {listed}.",
        choices,
    )


def _nobody(asked: str, bylines: Iterable[Byline]) -> ErasureError:
    names = {name for one in bylines for name in one.authors or [one.author or ""]}
    alike = [one for one in names if are_alike(asked, one) or folded(asked) in folded(one)]
    hint = f" Did you mean {' or '.join(sorted(alike)[:_SUGGESTED])}?" if alike else ""
    return ErasureError(f"No document or kept check is by {asked}, so nothing was erased.{hint}")


def block_of(name: str) -> Erasure:
    """For a person of whom nothing is held yet."""
    key, now = _digests([folded(name)]), datetime.now(UTC).isoformat(timespec="seconds")
    return Erasure(uuid4().hex[:8], now, key, key, frozenset(), rewritten=None)


def _digests(values: Iterable[str]) -> frozenset[str]:
    return frozenset(map(digest, values))
