"""The parts of numpy.testing that watch a call or a block: for exceptions, warnings, files and time."""

__all__ = """IgnoreException KnownFailureException assert_no_warnings assert_raises assert_raises_regex assert_warns break_cycles
    clear_and_catch_warnings measure run_threaded runstring suppress_warnings tempdir temppath""".split()


class IgnoreException(Exception):
    pass


class KnownFailureException(Exception):
    pass


def _around(context, call, keywords):
    """Returns the context, or if there is a call, makes it there."""
    if not call:
        return context
    with context:
        return call[0](*call[1:], **keywords)


class _Raises:
    def __init__(self, expected, pattern=None):
        self.expected, self._pattern = expected, pattern

    def __enter__(self):
        return self

    def __exit__(self, kind, exception, traceback):
        if kind is None:
            raise AssertionError(f"{getattr(self.expected, '__name__', self.expected)} not raised")
        if not issubclass(kind, self.expected):
            return False
        if self._pattern is not None:
            import re

            if not re.search(self._pattern, str(exception)):
                raise AssertionError(f'"{getattr(self._pattern, "pattern", self._pattern)}" does not match "{exception}"')
        self.exception = exception
        return True


def assert_raises(exception_class, /, *args, **kwargs):
    return _around(_Raises(exception_class), args, kwargs)


def assert_raises_regex(exception_class, expected_regexp, *args, **kwargs):
    return _around(_Raises(exception_class, expected_regexp), args, kwargs)


class clear_and_catch_warnings:
    class_modules = ()

    def __init__(self, record=False, modules=()):
        import warnings

        self._catcher, self.modules = warnings.catch_warnings(record=record), {*modules, *self.class_modules}

    def __enter__(self):
        return self._catcher.__enter__()

    def __exit__(self, *exception):
        self._catcher.__exit__(*exception)


class _Warns:
    """Records the warnings of a block, and then hands them to a check."""

    def __init__(self, check):
        import warnings

        self._catcher, self._check = warnings.catch_warnings(record=True, action="always"), check

    def __enter__(self):
        self._log = self._catcher.__enter__()
        return self._log

    def __exit__(self, *exception):
        self._catcher.__exit__(*exception)
        if exception[0] is None:
            self._check(self._log)


def assert_warns(warning_class, *args, **kwargs):
    def check(log):
        if not any(issubclass(w.category, warning_class) for w in log):
            raise AssertionError("No warning raised")

    return _around(_Warns(check), args, kwargs)


def assert_no_warnings(*args, **kwargs):
    def check(log):
        if log:
            raise AssertionError(f"Got warnings: {[w.message for w in log]}")

    return _around(_Warns(check), args, kwargs)


class suppress_warnings:
    """Hides or records the warnings that match a rule, and passes the others on."""

    def __init__(self, forwarding_rule="always"):
        if forwarding_rule not in ("always", "module", "once", "location"):
            raise ValueError("unsupported forwarding rule.")
        self._rules, self._catcher, self.log = [], None, []

    def filter(self, category=Warning, message="", module=None):
        self._add(category, message, None)

    def record(self, category=Warning, message="", module=None):
        return self._add(category, message, [])

    def _add(self, category, message, log):
        import warnings

        self._rules.append((category, message, log))
        if self._catcher:
            warnings.filterwarnings("always", message, category)
        return log

    def _show(self, message, category, *details):
        import re
        import warnings

        for kind, pattern, log in reversed(self._rules):
            if issubclass(category, kind) and re.match(pattern, str(message), re.IGNORECASE):
                if log is not None:
                    log.append(warnings.WarningMessage(message, category, *details))
                    self.log.append(log[-1])
                return
        self._outer(message, category, *details)

    def __enter__(self):
        import warnings

        if self._catcher:
            raise RuntimeError("cannot enter suppress_warnings twice.")
        self._catcher, self._kept, self.log = warnings.catch_warnings(), len(self._rules), []
        self._catcher.__enter__()
        self._outer, warnings.showwarning = warnings.showwarning, self._show
        for category, message, log in self._rules:
            warnings.filterwarnings("always", message, category)
            if log:
                log.clear()
        return self

    def __exit__(self, *exception):
        self._catcher.__exit__(*exception)
        self._catcher, self._rules = None, self._rules[: self._kept]

    def __call__(self, func):
        from functools import wraps

        return wraps(func)(lambda *args, **kwargs: _around(self, (func, *args), kwargs))


def tempdir(*args, **kwargs):
    import tempfile

    return tempfile.TemporaryDirectory(*args, **kwargs)


class temppath:
    """Gives the name of a new, empty file, and removes that afterwards."""

    def __init__(self, suffix=None, prefix=None, dir=None, text=False):
        self._where = {"suffix": suffix, "prefix": prefix, "dir": dir}

    def __enter__(self):
        import tempfile

        with tempfile.NamedTemporaryFile(delete=False, **self._where) as file:
            self._path = file.name
        return self._path

    def __exit__(self, *exception):
        import os

        os.remove(self._path)


def break_cycles():
    """Cycles are left to the collector, which scripts do not control."""


def runstring(astr, dict):
    exec(astr, dict)


def measure(code_str, times=1, label=None):
    import sys
    import time

    frame, code = sys._getframe(1), compile(code_str, f"Test name: {label} ", "exec")
    start = time.process_time()
    for _ in range(times):
        exec(code, frame.f_globals, getattr(frame, "f_locals", None))
    return time.process_time() - start


def run_threaded(func, max_workers=8, pass_count=False, pass_barrier=False, outer_iterations=1, prepare_args=None):
    """Scripts have one thread, so the calls are made in turn."""
    if pass_barrier:
        raise NotImplementedError("run_threaded: scripts have one thread, which a barrier would stop for good")
    for _ in range(outer_iterations):
        args = prepare_args() if prepare_args else []
        for i in range(max_workers):
            func(*[i] * bool(pass_count), *args)
