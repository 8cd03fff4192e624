"""However a warehouse came to hold its documents, it answers like one built from them at once."""

import io
import json
import shutil
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

import echoline
from echoline.warehouse import contents
from echoline.warehouse.merge_policy import MergePolicy
from support import A, B, prose, write

ITALIAN = (
    "Il barcaiolo dipinse undici remi di legno dietro la rimessa, mentre la figlia cuciva le reti."
)
PIECES = [A, B, ITALIAN, prose(1, 60), prose(2, 60), prose(2, 60).replace(" the ", " some odd ")]
ALWAYS = prose(8, 40)
QUERY = " ".join([prose(9, 30), *PIECES[:5]])
VIEWS = [
    "SELECT * EXCLUDE (indexed_at, first_indexed_at) FROM documents",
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


def packed(kind, parts):
    """An archive or a collection."""
    if kind == "rows.jsonl":
        return "\n".join(json.dumps({"id": key, "text": text}) for key, text in parts.items())
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for key, text in parts.items():
            archive.writestr(f"{key}.txt", text)
    return content.getvalue()


class History(RuleBasedStateMachine):
    """Meanwhile a thread checks a document that is always there, on the same object."""

    def __init__(self):
        super().__init__()
        self.home = Path(tempfile.mkdtemp()).resolve()
        self.folder = write(self.home / "in", {"always.txt": ALWAYS})
        self.store = echoline.open(self.home / "kept", create=True)
        self.store.index(self.folder, prefix="p")
        self.pool = ThreadPoolExecutor(1)

    def racing(self, change, *given, **options):
        checks = self.pool.submit(lambda: [self.store.check(ALWAYS).similarity for _ in range(3)])
        done = change(*given, **options)
        assert checks.result() == [1] * 3
        return done

    def index(self, **options):
        report = self.racing(
            self.store.index, self.folder, prefix="p", prune=True, accept_loss=True, **options
        )
        assert not report.failures

    @rule(
        files=st.dictionaries(names, texts, min_size=1, max_size=4),
        jobs=st.integers(1, 3),
        size=st.sampled_from([900, 10**6]),
    )
    def add_or_edit(self, files, jobs, size):
        self.store.policy = MergePolicy(segment_chars=size)
        write(self.folder, files)
        self.index(jobs=jobs, restore=[f"p/{name}" for name in files])

    @rule(
        kind=st.sampled_from(["class.zip", "rows.jsonl"]),
        parts=st.dictionaries(st.sampled_from("abc"), texts.filter(bool), max_size=3),
    )
    def send_or_withdraw(self, kind, parts):
        write(self.folder, {kind: packed(kind, parts)})
        if not parts:
            (self.folder / kind).unlink()
        self.index()

    @rule(text=texts)
    def clash(self, text):
        other = write(self.home / "other", {"always.txt": text})
        assert self.racing(self.store.index, other, prefix="p").failed == 1

    @rule(name=names)
    def remove(self, name):
        existed = (self.folder / name).exists()
        (self.folder / name).unlink(missing_ok=True)
        assert self.racing(self.store.remove, f"p/{name}").removed == existed

    @rule()
    def compact(self):
        self.racing(self.store.compact)
        assert self.store.compact().pinned_files == 0

    @rule(
        pattern=st.sampled_from(
            ["manifest-*", "segments/*/t*.parquet", "segments/*/[sv]*.parquet"]
        ),
        pick=st.randoms(),
    )
    def damage_and_repair(self, pattern, pick):
        self.store.close()
        self.store.remove()  # which sweeps, so that every file is in use
        file = pick.choice(sorted(self.store.root.glob(pattern)))
        file.write_bytes(file.read_bytes()[:-9] + bytes(9))
        assert [damage.is_lossless for damage in self.store.repair()] == [True]
        assert self.store.verify() == []

    def teardown(self):
        self.pool.shutdown()
        with self.store, echoline.temporary() as fresh:
            fresh.index(self.folder, prefix="p")
            assert answers(self.store) == answers(fresh)
        shutil.rmtree(self.home)


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(contents, "MOST_LOOSE", 3)
    monkeypatch.setattr(contents, "PAGE_SEGMENTS", 2)


TestHistory = History.TestCase
TestHistory.settings = settings(max_examples=30, stateful_step_count=10)
