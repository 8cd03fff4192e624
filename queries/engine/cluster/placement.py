"""Which worker holds which segment."""

from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import blake2b

_MOST_OVER_MEAN = 1.2  # of a worker's tokens


def owners(sizes: Mapping[str, int], workers: Sequence[str]) -> dict[str, str]:
    """Rendezvous hashing, so that a worker that comes or goes moves only its own share.

    A segment passes over a worker that is far fuller than the mean, as chance makes one among few.
    """
    most, loads, found = _MOST_OVER_MEAN * sum(sizes.values()) / len(workers), Counter[str](), {}
    for segment, size in sorted(sizes.items(), key=lambda one: (-one[1], one[0])):
        ranked = sorted(workers, key=lambda name: blake2b(f"{segment} {name}".encode()).digest())
        has_room = (name for name in ranked if loads[name] + size <= most)
        found[segment] = next(has_room, None) or min(ranked, key=loads.__getitem__)
        loads[found[segment]] += size
    return found
