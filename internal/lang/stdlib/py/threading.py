"""A stand-in. A thread runs to its end as it starts, so nothing can wait for another."""

from itertools import count as _count

_numbers = _count(1)


class Thread:
    def __init__(self, group=None, target=None, name=None, args=(), kwargs=None, *, daemon=None):
        self._call, self.name, self.daemon = (target, args, kwargs or {}), name, bool(daemon)
        if name is None:
            self.name = f"Thread-{next(_numbers)}" + (f" ({target.__name__})" if hasattr(target, "__name__") else "")

    def run(self):
        target, args, keywords = self._call
        if target:
            target(*args, **keywords)

    def start(self):
        if self.daemon:
            raise NotImplementedError("a daemon thread runs beside the script, which has one thread")
        _running.append(self)
        try:
            self.run()
        except SystemExit:  # which ends only the thread
            pass
        finally:
            _running.pop()

    def join(self, timeout=None):
        pass

    def is_alive(self):
        return self in _running


_running = [Thread(name="MainThread")]


class local:
    """Has other attributes in each thread."""

    def __new__(cls, *args, **keywords):
        made = object.__new__(cls)
        vars(made).update(_arguments=(args, keywords), _threads={current_thread(): {}})
        return made

    def _own(self):
        if current_thread() not in self._threads:
            self._threads[current_thread()] = {}
            if type(self).__init__ is not object.__init__:
                self.__init__(*self._arguments[0], **self._arguments[1])
        return self._threads[current_thread()]

    def __getattribute__(self, name):
        if name in ("_own", "_threads", "_arguments", "__dict__", "__init__") or name not in self._own():
            return object.__getattribute__(self, name)
        return self._own()[name]

    def __setattr__(self, name, value):
        self._own()[name] = value

    def __delattr__(self, name):
        if name not in self._own():
            raise AttributeError(name)
        del self._own()[name]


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


class Semaphore:
    def __init__(self, value=1):
        self._value = value

    def acquire(self, blocking=True, timeout=None):
        if not self._value and blocking and timeout is None:
            raise RuntimeError("Semaphore.acquire would wait for ever, since a script has one thread")
        free = self._value > 0
        self._value -= free
        return free

    def release(self, n=1):
        self._value += n

    __enter__ = acquire

    def __exit__(self, *exception):
        self.release()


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
    return _running[-1]


def get_ident():
    return id(current_thread())


def active_count():
    return len(_running)


def main_thread():
    return _running[0]
