"""However a warehouse came to hold its documents, it answers like one built from them at once."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

import echoline
from echoline.warehouse.merge_policy import MergePolicy
from support import A, B, prose, write

ITALIAN = (
    "Il barcaiolo dipinse undici remi di legno dietro la rimessa, mentre la figlia cuciva le reti."
)
PIECES = [A, B, ITALIAN, prose(1, 60), prose(2, 60), prose(2, 60).replace(" the ", " some odd ")]
QUERY = " ".join([prose(9, 30), *PIECES[:5]])
VIEWS = [
    "SELECT * EXCLUDE (indexed_at) FROM documents",
    "SELECT doc_id, pos FROM suffixes",
    *(f"FROM {view}" for view in ("texts", "tokens", "vocabulary", "codes", "phrases")),
]

names = st.sampled_from([f"{folder}/{n}.txt" for folder in "xy" for n in range(4)])
texts = st.lists(st.sampled_from(PIECES), max_size=3).map(" ".join)


def answers(store):
    store.description = ""
    return (
        [
            store.sources(QUERY, method=m)
            for m in ("phrases", "wordlen", "wordlen-jaccard", "jaccard")
        ],
        [store.check(QUERY, method=method) for method in ("align", "t9")],
        [store.sql(f"FROM ({view}) ORDER BY ALL").fetchall() for view in VIEWS],
    )


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = Path(tempfile.mkdtemp()).resolve()
        self.folder = self.home / "in"
        self.folder.mkdir()
        self.store = echoline.open(self.home / "kept", create=True)

    @rule(
        files=st.dictionaries(names, texts, min_size=1, max_size=4),
        jobs=st.integers(1, 3),
        size=st.sampled_from([900, 10**6]),
    )
    def add_or_edit(self, files, jobs, size):
        self.store.policy = MergePolicy(segment_chars=size)
        self.store.index(write(self.folder, files), prefix="p", jobs=jobs)

    @rule(name=names)
    def remove(self, name):
        existed = (self.folder / name).exists()
        (self.folder / name).unlink(missing_ok=True)
        assert self.store.remove(f"p/{name}").removed == existed

    @rule()
    def compact(self):
        assert self.store.compact().pinned_files == 0

    def teardown(self):
        with self.store, echoline.temporary() as fresh:
            fresh.index(self.folder, prefix="p")
            assert answers(self.store) == answers(fresh)
        shutil.rmtree(self.home)


TestHistory = History.TestCase
TestHistory.settings = settings(max_examples=30, stateful_step_count=10)
