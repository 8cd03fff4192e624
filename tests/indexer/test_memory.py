import subprocess
import sys

import numpy as np
import pytest

import echoline
from echoline.indexer import batching
from echoline.indexer.batching import COSTS, Budget, MemoryCosts, evened
from echoline.indexer.measuring import estimate_words
from echoline.warehouse.merge_policy import MergePolicy
from support import prose, write

MB = 10**6


def han(seed, letters):
    points = 0x4E00 + np.random.default_rng(seed).zipf(1.2, letters) % 6000
    return points.astype("<u4").tobytes().decode("utf-32le")


@pytest.mark.parametrize("limit", [520 * MB, 1000 * MB, 4000 * MB, 10**6 * MB])
@pytest.mark.parametrize("asked", [1, 2, 64])
@pytest.mark.parametrize("documents", [0, 30_000])
def test_the_builds_and_the_list_of_documents_fit_together(limit, asked, documents):
    budget = Budget.within(limit, MergePolicy(), asked)
    jobs, chars = budget.jobs, budget.beside(documents).segment_chars
    assert 1 <= jobs <= asked and chars <= MergePolicy().segment_chars
    assert COSTS.base + jobs * chars * COSTS.per_char + documents * COSTS.per_document <= limit


def test_a_limit_too_small_is_refused_with_one_that_will_do():
    with pytest.raises(echoline.UsageError, match=r"at least \d+MB") as refusal:
        Budget.within(100 * MB, MergePolicy(), None)
    needed = int(str(refusal.value).split()[-1].removesuffix("MB."))
    assert Budget.within(needed * MB, MergePolicy(), None).jobs == 1


def test_short_words_weigh_more_than_their_characters():
    english = prose(0, 5000)
    assert estimate_words("") == 0 and estimate_words(english) == pytest.approx(5000, rel=0.1)
    assert estimate_words(han(0, 10_000)) == estimate_words("1," * 10_000) == 10_000
    assert MergePolicy().weight(10_000, 10_000, 0) == 50_000


@pytest.mark.parametrize(("chars", "segments"), [(0, 0), (10 * MB, 1), (162 * MB, 4), (70 * MB, 2)])
def test_two_cores_get_like_shares_of_a_run(chars, segments):
    size = evened(MergePolicy(), chars, 2).segment_chars
    assert -(-chars // size) == segments
    assert segments < 2 or chars % size > size / 2


def test_merging_does_not_undo_the_smaller_segments(store):
    store.policy = MergePolicy(segment_chars=6000)
    store.index(write("in", {f"{n}.txt": han(n, 1000) for n in range(6)}), language="zh")
    store.compact()
    assert store.status().segments == 6


def test_a_run_says_when_its_documents_alone_pass_the_limit(monkeypatch):
    monkeypatch.setattr(batching, "COSTS", MemoryCosts(per_document=100 * MB))
    write("in", {f"{n}.txt": prose(n) for n in range(3)})
    with echoline.open(create=True, memory_limit="600MB") as store:
        report = store.index("in", language="en")
    assert report.added == 3
    assert report.notes[0].startswith("3 documents need a memory limit of at least")


@pytest.mark.skipif(sys.platform != "linux", reason="the costs were measured on Linux")
def test_the_limit_holds_for_a_process():
    """With no limit, these texts take over 600 MB."""
    write("in", {f"{n}.txt": han(n, 100_000) for n in range(40)})
    # getrusage would count the peak of the process that started this one.
    script = (
        "import echoline; echoline.open(create=True, memory_limit='520MB').index('in');"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    peak = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert int(peak) * 1024 <= 520 * MB
