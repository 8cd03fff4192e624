"""Who wrote a document, and whether two documents are one person's."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

from .names import are_alike, folded, is_full_name, names_in

OwnReason = Literal["same hand-in", "same group", "same platform id", "same name"]
_DOWNLOADED_AGAIN = re.compile(r" ?\(\d+\)(?=\.zip/)")


class HandIn(NamedTuple):
    """What a learning platform's export says of one of its files."""

    platform: str
    export: str  # a digest, which tells one download from another
    member: str  # the file's name in the export, which is the same in every download
    file: str  # as the student named it
    id: str  # of the hand-in, within its export
    author: str  # as it is shown: the student, the group, or an anonymous name with its number
    student: str | None = None  # None where the export names no person
    student_id: str | None = None  # only if the platform keeps it between assignments
    group: str | None = None
    group_id: str | None = None
    has_namesake: bool = False  # another student of the export has the same name

    @property
    def is_known_again(self) -> bool:
        """Whether its `member` stands for it in any download. A group's bare name does not."""
        return bool(self.student or self.group_id or not self.group)


@dataclass(frozen=True)
class Byline:
    author: str | None = None  # as it is shown
    authors: tuple[str, ...] = ()  # the people. A group's name or an anonymous one is nobody's
    hand_in: HandIn | None = None

    @classmethod
    def of(cls, label: str | None, hand_in: HandIn | None = None) -> Self:
        """A label outranks the platform's name."""
        if hand_in and label in (None, hand_in.author):
            return cls(hand_in.author, (hand_in.student,) if hand_in.student else (), hand_in)
        return cls(label, names_in(label), hand_in)

    @property
    def label(self) -> str | None:
        """The author, if a user gave it."""
        return None if self.hand_in and self.author == self.hand_in.author else self.author

    @cached_property
    def lasting_id(self) -> str | None:
        hand_in = self.hand_in
        return (
            f"{hand_in.platform}:{hand_in.student_id}" if hand_in and hand_in.student_id else None
        )

    @cached_property
    def ids(self) -> frozenset[str]:
        """Whatever has one of these is by whoever handed this in."""
        if not (hand_in := self.hand_in):
            return frozenset()
        ids = {f"{hand_in.platform} {hand_in.export} {hand_in.id}", self.lasting_id}
        if hand_in.student and hand_in.id.isdecimal():  # it holds in another download too
            ids.add(f"{hand_in.platform} {hand_in.id} {hand_in.student}")
        return frozenset(filter(None, ids))

    @cached_property
    def names(self) -> frozenset[str]:
        """Those that are enough to know a person by."""
        hand_in = self.hand_in
        if hand_in and not self.label:
            is_telling = hand_in.student_id or is_full_name(hand_in.author)
            if hand_in.has_namesake or not is_telling:
                return frozenset()
        return frozenset(map(folded, self.authors))

    def own_reason(self, other: "Byline") -> OwnReason | None:
        """Why two documents are by one person or one group, if that is certain."""
        ours, theirs = self.hand_in, other.hand_in
        if ours and theirs:
            if (ours.platform, ours.export) == (theirs.platform, theirs.export):
                if ours.id == theirs.id:
                    return "same hand-in"
                if ours.group and (ours.group, ours.group_id) == (theirs.group, theirs.group_id):
                    return "same group"
            if self.ids & other.ids:
                return "same platform id"
            if self.lasting_id and other.lasting_id:
                # Only a label can join the users of two platforms.
                is_labelled = self.label or other.label
                is_coauthored = len(self.authors) > 1 or len(other.authors) > 1
                if not is_labelled or (ours.platform == theirs.platform and not is_coauthored):
                    return None
        return "same name" if self.names & other.names else None

    def may_be(self, other: "Byline") -> bool:
        """Whether they seem to be by one person or one group, though nothing proves it."""
        if self.own_reason(other):
            return False
        ours, theirs = self.hand_in, other.hand_in
        if ours and theirs and ours.platform == theirs.platform:
            if ours.export == theirs.export or (ours.student_id and theirs.student_id):
                return False  # the platform tells them apart
            if not ours.student and (ours.id, ours.author) == (theirs.id, theirs.author):
                return True
        return any(are_alike(one, name) for one in self.authors for name in other.authors)


NOBODY = Byline()


def lasting_name(name: str, hand_in: HandIn | None) -> str:
    """A document's name, as it is in any download of its class."""
    if hand_in and hand_in.is_known_again:
        return hand_in.member
    return _DOWNLOADED_AGAIN.sub("", name)
