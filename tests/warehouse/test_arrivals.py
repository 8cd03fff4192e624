"""In whatever order versioned files arrive, the warehouse ends where one fresh build does."""

import json
import shutil
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

import echoline
from echoline.warehouse.merge_policy import MergePolicy
from echoline.warehouse.storage.folder import Folder
from support import write

FEED = {"prefix": "n", "version_column": "v", "deleted_column": "deleted", "language": "en"}
# By id, a version and a text. None deletes the record. Few versions, so that they tie.
rows = st.dictionaries(
    st.integers(0, 3),
    st.tuples(st.integers(9, 11), st.sampled_from([None, "Elk.", "Newt.", "Wolf."])),
    min_size=1,
)


class Killed(BaseException):
    pass


def contents(store):
    query = "SELECT name, text, metadata, path FROM documents JOIN texts USING (doc_id) ORDER BY 1"
    return store.sql(query).fetchall()


class Arrivals(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = Path(tempfile.mkdtemp()).resolve()
        (self.home / "in").mkdir()
        self.store, self.files = echoline.open(self.home / "kept", create=True), {}

    @rule(number=st.integers(0, 9), rows=rows, is_read=st.booleans())
    def arrive(self, number, rows, is_read):
        """A file that has come before is only touched."""
        lines = (
            json.dumps({"id": key, "v": version, "text": text, "deleted": not text})
            for key, (version, text) in self.files.setdefault(number, rows).items()
        )
        write(self.home / "in", {f"{number}.jsonl": "\n".join(lines)})
        time.sleep(0.025)  # until it has a stamp
        if is_read:
            self.index(prune=False)

    @rule(prune=st.booleans())
    def index(self, prune):
        report = self.store.index(self.home / "in", prune=prune, jobs=1, **FEED)
        assert not report.failures
        assert {name: text for name, text, *_ in contents(self.store)} == self.expected()
        assert report.added + report.changed + report.unchanged == len(self.expected())

    @rule(commits=st.integers(0, 2), is_published=st.booleans())
    def die_at_a_commit(self, commits, is_published):
        publish, calls = Folder.publish, count()

        def dying(place, manifest):
            if next(calls) < commits:
                return publish(place, manifest)
            if is_published:
                publish(place, manifest)
            raise Killed

        self.store.policy = MergePolicy(segment_chars=1300)
        with mock.patch.object(Folder, "publish", dying), suppress(Killed):
            self.store.index(self.home / "in", jobs=1, **FEED)
        self.store.policy = MergePolicy()

    @rule()
    def compact(self):
        self.store.compact()

    @invariant()
    def replaying_the_changes_gives_the_documents(self):
        names = set()
        for name, change in self.store.sql(
            "SELECT name, change FROM changes ORDER BY commit"
        ).fetchall():
            assert (name in names) == (change != "added")
            (names.discard if change == "removed" else names.add)(name)
        assert sorted(names) == [name for name, *_ in contents(self.store)]

    def expected(self):
        """The greatest version, then a deletion, then the file with the later name."""
        ranked = sorted(
            (version, not text, number, key, text)
            for number, rows in self.files.items()
            for key, (version, text) in rows.items()
        )
        latest = {f"n#{key}": text for *_, key, text in ranked}
        return {name: text for name, text in latest.items() if text}

    def teardown(self):
        with self.store, echoline.temporary() as fresh:
            self.index(prune=True)
            fresh.index(self.home / "in", **FEED)
            assert contents(self.store) == contents(fresh) and self.store.verify() == []
        shutil.rmtree(self.home)


TestArrivals = Arrivals.TestCase
TestArrivals.settings = settings(max_examples=25, stateful_step_count=12)
