"""Helpers for the with statement."""

import sys as _sys
from functools import wraps as _wraps


class AbstractContextManager:
    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        return None

    def __class_getitem__(cls, item):
        return cls


class ContextDecorator:
    def _fresh(self):
        return self

    def __call__(self, function):
        @_wraps(function)
        def within(*args, **keywords):
            with self._fresh():
                return function(*args, **keywords)

        return within


class _FromGenerator(ContextDecorator):
    def __init__(self, function, args, keywords):
        self.func, self.args, self.kwds, self.gen = function, args, keywords, function(*args, **keywords)

    def _fresh(self):
        return _FromGenerator(self.func, self.args, self.kwds)

    def __enter__(self):
        value = next(self.gen, _FromGenerator)
        if value is _FromGenerator:
            raise RuntimeError("generator didn't yield")
        return value

    def __exit__(self, kind, error, traceback):
        try:
            if error is not None:
                self.gen.throw(error)
            elif next(self.gen, _FromGenerator) is _FromGenerator:
                return False
        except StopIteration as stop:
            return error is not None and stop is not error
        except BaseException as raised:
            if raised is error or isinstance(error, StopIteration) and raised.__cause__ is error:
                return False
            raise
        raise RuntimeError("generator didn't stop")


def contextmanager(function):
    return _wraps(function)(lambda *args, **keywords: _FromGenerator(function, args, keywords))


class nullcontext(AbstractContextManager):
    def __init__(self, enter_result=None):
        self.enter_result = enter_result

    def __enter__(self):
        return self.enter_result


class closing(nullcontext):
    def __exit__(self, *exception):
        self.enter_result.close()


class suppress(nullcontext):
    def __init__(self, *exceptions):
        self.enter_result, self._exceptions = None, exceptions

    def __exit__(self, kind, error, traceback):
        return isinstance(error, self._exceptions)


class redirect_stdout:
    _stream = "stdout"

    def __init__(self, new_target):
        self._target, self._saved = new_target, []

    def __enter__(self):
        self._saved.append(getattr(_sys, self._stream))
        setattr(_sys, self._stream, self._target)
        return self._target

    def __exit__(self, *exception):
        setattr(_sys, self._stream, self._saved.pop())


class redirect_stderr(redirect_stdout):
    _stream = "stderr"


@contextmanager
def chdir(path):
    import _os

    before = _os._folder()
    _os.chdir(path)
    try:
        yield
    finally:
        _os._folder(before)


class ExitStack(AbstractContextManager):
    def __init__(self):
        self._exits = []

    def enter_context(self, manager):
        entered = manager.__enter__()
        self._exits.append(manager.__exit__)
        return entered

    def push(self, exit):
        self._exits.append(getattr(exit, "__exit__", exit))
        return exit

    def callback(self, function, /, *args, **keywords):
        def call(*exception):
            function(*args, **keywords)

        self._exits.append(call)
        return function

    def pop_all(self):
        other = type(self)()
        other._exits, self._exits = self._exits, []
        return other

    def close(self):
        self.__exit__(None, None, None)

    def __exit__(self, kind, error, traceback):
        current = error
        while self._exits:
            details = (None, None, None) if current is None else (type(current), current, current.__traceback__)
            try:
                if self._exits.pop()(*details):
                    current = None
            except BaseException as raised:
                current = raised
        if current is not None and current is not error:
            raise current
        return current is None
