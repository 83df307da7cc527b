"""A stand-in for executors. Each call runs as it is submitted, on the script's one thread."""

from builtins import TimeoutError  # noqa: F401

FIRST_COMPLETED, FIRST_EXCEPTION, ALL_COMPLETED = "FIRST_COMPLETED", "FIRST_EXCEPTION", "ALL_COMPLETED"


class Future:
    def __init__(self, function, args, keywords):
        self._result = self._error = None
        try:
            self._result = function(*args, **keywords)
        except Exception as error:
            self._error = error

    def result(self, timeout=None):
        if self._error is not None:
            raise self._error
        return self._result

    def exception(self, timeout=None):
        return self._error

    def done(self):
        return True

    def cancel(self):
        return False

    cancelled = running = cancel

    def add_done_callback(self, fn):
        fn(self)


class Executor:
    def __init__(self, max_workers=None, thread_name_prefix="", initializer=None, initargs=()):
        if initializer:
            initializer(*initargs)

    def __enter__(self):
        return self

    def shutdown(self, *args, **keywords):
        pass

    __exit__ = shutdown

    def submit(self, fn, /, *args, **keywords):
        return Future(fn, args, keywords)

    def map(self, fn, *iterables, timeout=None, chunksize=1):
        return (future.result() for future in [self.submit(fn, *args) for args in zip(*iterables)])


class ThreadPoolExecutor(Executor):
    pass


class ProcessPoolExecutor(Executor):
    """Arguments and results are copied, as they would be between processes. Global variables are shared."""

    def __init__(self, max_workers=None, mp_context=None, initializer=None, initargs=()):
        super().__init__(max_workers, "", initializer, initargs)

    def submit(self, fn, /, *args, **keywords):
        from copy import deepcopy

        return Future(lambda: deepcopy(fn(*deepcopy(args), **deepcopy(keywords))), (), {})


def as_completed(fs, timeout=None):
    return iter(dict.fromkeys(fs))


def wait(fs, timeout=None, return_when=None):
    return set(fs), set()
