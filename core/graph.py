"""Connected components."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

import numpy as np

from .kernel import Ints, kernel

Node = TypeVar("Node", bound=Hashable)


def components(links: Iterable[tuple[Node, Node]]) -> list[set[Node]]:
    numbers: dict[Node, int] = {}
    ends = [numbers.setdefault(node, len(numbers)) for link in links for node in link]
    found: dict[int, set[Node]] = {}
    firsts = first_linked(len(numbers), np.array(ends, np.int64).reshape(-1, 2))
    for node, first in zip(numbers, firsts.tolist(), strict=True):
        found.setdefault(first, set()).add(node)
    return list(found.values())


@kernel
def first_linked(nodes: int, links: Ints) -> Ints:
    """For each node, the least in its component. Importing scipy would take longer."""
    parents = np.arange(nodes)
    for link in range(len(links)):
        a, b = links[link, 0], links[link, 1]
        while parents[a] != parents[b]:  # Rem's algorithm
            if parents[a] < parents[b]:
                a, b = b, a
            parents[a], a = parents[b], parents[a]
    for node in range(nodes):
        parents[node] = parents[parents[node]]
    return parents
