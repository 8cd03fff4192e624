"""Courses, who is in them, and which folders of the library are theirs."""

import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import RLock

import pyarrow as pa
from fastapi import HTTPException

from ... import api
from ...api.state.database import Database, now
from ...api.state.migrations import GENERAL
from ...warehouse.schema import digest
from ..tokens import User
from .sight import EVERYTHING, STRANGER, Sight, given_to


@dataclass
class Course:
    id: str
    name: str
    keep_days: int | None
    owner: str | None  # whose checks come here when they name no course
    teachers: list[str] = field(default_factory=list)
    submitters: list[str] = field(default_factory=list)  # who may only search

    @property
    def referral(self) -> str:
        """What stands for one of its submissions before a teacher of another course."""
        asked = " or ".join(self.teachers[:3]) or "an administrator"
        return f"a submission in {self.name} (ask {asked})".replace("/", "∕")  # it is no path


class Courses:
    """They are held in memory, since every request asks and none should wait for the disk."""

    def __init__(self, database: Database) -> None:
        self._database, self._lock = database, RLock()
        self.reload()

    def reload(self) -> None:
        with self._lock:
            rows = self._database.rows
            listed = rows("SELECT id, name, keep_days, owner FROM courses ORDER BY casefold(name)")
            courses = {row["id"]: Course(**row) for row in listed}
            for row in rows(
                "SELECT course, person, role FROM members LEFT JOIN tokens ON name = person "
                "ORDER BY members.rowid"
            ):
                one = courses[row["course"]]
                (one.submitters if row["role"] == "search" else one.teachers).append(row["person"])
            folders = {row["digest"]: row["course"] for row in rows("SELECT * FROM folders")}
            self._state = courses, folders, dict[str, Sight]()

    def __iter__(self) -> Iterator[Course]:
        return iter(self._state[0].values())

    def sight(self, user: User) -> Sight:
        if user.may("admin"):
            return EVERYTHING
        if not user.may("review"):
            return STRANGER
        courses, folders, sights = self._state
        if user.name not in sights:
            taught = frozenset(one.id for one in courses.values() if user.name in one.teachers)
            referrals = {one.id: one.referral for one in courses.values()}
            sights[user.name] = Sight(secrets.token_hex(8), taught, folders, referrals)
        return sights[user.name]

    def submissions(self, warehouse: api.Warehouse, course: str) -> pa.Table:
        """The `name` and `first_indexed_at` of those that it has in the library."""
        sight = Sight(secrets.token_hex(8), frozenset([course]), self._state[1])
        with warehouse.searchers.acquire() as searcher:
            handed_in = searcher.readings_and_submissions[1].veiled(sight).unveiled
            return pa.table({one: handed_in.column(one) for one in ("name", "first_indexed_at")})

    def owning(self, name: str) -> str | None:
        """The course that was given a folder with this name in it."""
        return given_to(self._state[1], name)

    def of(self, user: User) -> list[Course]:
        """Those that one's checks may go to."""
        return [c for c in self if user.may("admin") or user.name in (*c.teachers, *c.submitters)]

    def get(self, user: User, course: str) -> Course:
        for one in self.of(user):
            if one.id == course:
                return one
        raise HTTPException(404, "You have no such course.")

    def for_check(self, user: User, course: str | None) -> str:
        """With none named it is one's own, so that no colleague sees a check unasked."""
        if course:
            return self.get(user, course).id
        with self._lock:
            mine = self.of(user)
            given = [one.id for one in mine if one.owner != user.name]
            if not user.may("review") and len(given) == 1:
                return given[0]
            own = next((one.id for one in mine if one.owner == user.name), None)
            # Such a token's name may be a student's, and other teachers are told a course's.
            name = f"{user.name}’s checks" if user.may("review") else "Checks with no course"
            return own or self.make(name, [user.name], owner=user.name)

    def make(
        self,
        name: str,
        members: Iterable[str],
        keep_days: int | None = None,
        owner: str | None = None,
    ) -> str:
        with self._changing() as connection:
            row = (course := secrets.token_hex(8)), name, keep_days, owner, now()
            connection.execute("INSERT INTO courses VALUES (?, ?, ?, ?, ?)", row)
            connection.executemany(
                "INSERT INTO members VALUES (?, ?)", ((course, one) for one in members)
            )
        return course

    def change(self, course: str, name: str, keep_days: int | None) -> None:
        with self._changing() as connection:
            connection.execute(
                "UPDATE courses SET name = ?, keep_days = ? WHERE id = ?", (name, keep_days, course)
            )

    def delete(self, course: str) -> None:
        if course == GENERAL:
            raise HTTPException(409, "This course stays, for the submissions that have no other.")
        with self._changing() as connection:
            if connection.execute("SELECT 1 FROM jobs WHERE course = ?", [course]).fetchone():
                raise HTTPException(409, "The course has checks. Delete or move them first.")
            connection.execute("DELETE FROM courses WHERE id = ?", [course])

    def join(self, course: str, person: str) -> None:
        with self._changing() as connection:
            connection.execute("INSERT OR IGNORE INTO members VALUES (?, ?)", (course, person))

    def leave(self, course: str, person: str) -> None:
        with self._changing() as connection:
            which = "course = ? AND person = ?"
            if not connection.execute(
                f"DELETE FROM members WHERE {which}", (course, person)
            ).rowcount:
                raise HTTPException(404, "Nobody of this name is in the course.")
            # Their pages of clusters and of authorship may show its students.
            connection.execute(
                "DELETE FROM jobs WHERE owner = ? AND course IS NULL AND page NOT NULL", [person]
            )

    def give(self, course: str, folder: str | None, check: str | None = None) -> None:
        """The submissions in a folder, or a check, or both become a course's."""
        with self._changing() as connection:
            connection.execute("UPDATE jobs SET course = ? WHERE id = ?", (course, check))
            if folder:
                connection.execute("REPLACE INTO folders VALUES (?, ?)", (digest(folder), course))

    @contextmanager
    def _changing(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                with self._database.transaction() as connection:
                    yield connection
            except sqlite3.IntegrityError:
                raise HTTPException(404, "The course has been deleted.") from None
            self.reload()
