"""A stand-in. A thread runs to its end as it starts, so nothing can wait for another."""

from types import SimpleNamespace as local  # noqa: F401


class Thread:
    def __init__(self, group=None, target=None, name=None, args=(), kwargs=None, *, daemon=None):
        self._call, self.name, self.daemon = (target, args, kwargs or {}), name or "Thread", bool(daemon)

    def run(self):
        target, args, keywords = self._call
        if target:
            target(*args, **keywords)

    def start(self):
        if self.daemon:
            raise NotImplementedError("a daemon thread runs beside the script, which has one thread")
        self.run()

    def join(self, timeout=None):
        pass

    def is_alive(self):
        return False


class RLock:
    _held = 0

    def acquire(self, blocking=True, timeout=-1):
        self._held += 1
        return True

    def release(self, *exception):
        if not self._held:
            raise RuntimeError("release unlocked lock")
        self._held -= 1

    def locked(self):
        return self._held > 0

    __enter__, __exit__ = acquire, release


class Lock(RLock):
    def acquire(self, blocking=True, timeout=-1):
        if self._held and blocking and timeout < 0:
            raise RuntimeError("Lock.acquire would wait for ever, since a script has one thread")
        return not self._held and super().acquire()

    __enter__ = acquire


class Event:
    _set = False

    def is_set(self):
        return self._set

    def set(self):
        self._set = True

    def clear(self):
        self._set = False

    def wait(self, timeout=None):
        if timeout is None and not self._set:
            raise RuntimeError("Event.wait would wait for ever, since a script has one thread")
        return self._set


def current_thread():
    return Thread(name="MainThread")
