"""Heaps in lists."""

import _heapq


def nsmallest(n, iterable, key=None):
    return sorted(iterable, key=key)[: max(n, 0)]


def nlargest(n, iterable, key=None):
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


class _Reversed:
    __slots__ = ("key",)

    def __init__(self, key):
        self.key = key

    def __lt__(self, other):
        return other.key < self.key

    def __eq__(self, other):
        return self.key == other.key


def merge(*iterables, key=None, reverse=False):
    heap = []

    def offer(rank, source):
        for item in source:
            order = item if key is None else key(item)
            _heapq.heappush(heap, (_Reversed(order) if reverse else order, rank, item, source))
            return

    for rank, iterable in enumerate(iterables):
        offer(rank, iter(iterable))
    while heap:
        _, rank, item, source = _heapq.heappop(heap)
        yield item
        offer(rank, source)
