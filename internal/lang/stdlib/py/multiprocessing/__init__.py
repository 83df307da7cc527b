"""A stand-in. The calls run one after another in the script's own process."""

import os as _os
import queue as _queue
import sys as _sys
import threading as _threading
import types as _types
from concurrent.futures import Future as _Future
from concurrent.futures import ProcessPoolExecutor as _Executor
from concurrent.futures import ThreadPoolExecutor as _ThreadExecutor

cpu_count = _os.cpu_count


def _shared(kind, **more):
    """Returns a subclass whose instances are not copied on their way to a process."""
    return type(kind.__name__, (kind,), {"__deepcopy__": lambda self, memo: self, **more})


Lock, RLock, Event = map(_shared, (_threading.Lock, _threading.RLock, _threading.Event))
Queue = JoinableQueue = SimpleQueue = _shared(_queue.Queue, close=lambda self: None)


class Manager:
    list, dict, Queue, Lock = _shared(list), _shared(dict), Queue, Lock

    def __enter__(self):
        return self

    def shutdown(self, *exception):
        pass

    __exit__ = shutdown


class Process(_threading.Thread):
    def start(self):
        from copy import deepcopy

        _threading.Thread.start(deepcopy(self))

    terminate = close = _threading.Thread.join


def Value(typecode_or_type, value=0, *, lock=True):
    return _shared(_types.SimpleNamespace, get_lock=lambda self: RLock())(value=Array(typecode_or_type, [value])[0])


def Array(typecode_or_type, size_or_initializer, *, lock=True):
    from array import array

    items = [0] * size_or_initializer if isinstance(size_or_initializer, int) else size_or_initializer
    return _shared(list, get_lock=lambda self: RLock())(array(typecode_or_type, items))


def get_context(method=None):
    return _sys.modules[__name__]


def current_process():
    return _types.SimpleNamespace(name="MainProcess", pid=_os.getpid())


def freeze_support():
    pass


def set_start_method(method, force=False):
    pass


class _Result:
    def __init__(self, future, callback=None, error_callback=None):
        self.get, self.wait = future.result, future.exception
        self.ready, self.successful = future.done, lambda: future.exception() is None
        if callback and self.successful():
            callback(self.get())
        elif error_callback and not self.successful():
            error_callback(future.exception())


class Pool:
    _Executor = _Executor

    def __init__(self, processes=None, initializer=None, initargs=(), maxtasksperchild=None):
        self._executor = self._Executor(processes, None, initializer, initargs)

    def __enter__(self):
        return self

    def close(self, *exception):
        pass

    join = terminate = __exit__ = close

    def apply_async(self, func, args=(), kwds=None, callback=None, error_callback=None):
        return _Result(self._executor.submit(func, *args, **kwds or {}), callback, error_callback)

    def apply(self, func, args=(), kwds=None):
        return self.apply_async(func, args, kwds).get()

    def imap(self, func, iterable, chunksize=1):
        return self._executor.map(func, iterable)

    imap_unordered = imap

    def map(self, func, iterable, chunksize=None):
        return list(self.imap(func, iterable))

    def starmap(self, func, iterable, chunksize=None):
        return [self.apply(func, tuple(args)) for args in iterable]

    def map_async(self, func, iterable, chunksize=None, callback=None):
        return _Result(_Future(self.map, (func, iterable), {}), callback)

    def starmap_async(self, func, iterable, chunksize=None, callback=None):
        return _Result(_Future(self.starmap, (func, iterable), {}), callback)


class ThreadPool(Pool):
    _Executor = _ThreadExecutor
