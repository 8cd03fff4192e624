"""Connected components."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def components(links: Iterable[tuple[Node, Node]]) -> list[set[Node]]:
    from scipy.cluster.hierarchy import DisjointSet  # slow to import, and seldom needed

    linked = DisjointSet()
    for a, b in links:
        linked.add(a)
        linked.add(b)
        linked.merge(a, b)
    return list(linked.subsets())
