"""Queues. A script has one thread, so a call that would wait for another raises at once."""

import heapq as _heapq
from collections import deque as _deque


class Empty(Exception):
    pass


class Full(Exception):
    pass


def _waiting(method, block, timeout):
    return [f"Queue.{method} would wait for ever, since a script has one thread"] if block and timeout is None else []


class Queue:
    _container, _put, _get = _deque, staticmethod(_deque.append), staticmethod(_deque.popleft)

    def __init__(self, maxsize=0):
        self.maxsize, self.queue = maxsize, self._container()

    def __class_getitem__(cls, item):
        return cls

    def qsize(self):
        return len(self.queue)

    def empty(self):
        return not self.queue

    def full(self):
        return 0 < self.maxsize <= len(self.queue)

    def put(self, item, block=True, timeout=None):
        if self.full():
            raise Full(*_waiting("put", block, timeout))
        self._put(self.queue, item)

    def get(self, block=True, timeout=None):
        if not self.queue:
            raise Empty(*_waiting("get", block, timeout))
        return self._get(self.queue)

    def put_nowait(self, item):
        self.put(item, False)

    def get_nowait(self):
        return self.get(False)

    def task_done(self):
        pass

    def join(self):
        if self.queue:
            raise RuntimeError("Queue.join would wait for ever, since a script has one thread")


SimpleQueue = Queue


class LifoQueue(Queue):
    _container, _put, _get = list, staticmethod(list.append), staticmethod(list.pop)


class PriorityQueue(Queue):
    _container, _put, _get = list, staticmethod(_heapq.heappush), staticmethod(_heapq.heappop)
