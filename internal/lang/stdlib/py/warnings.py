"""Warnings, and the filters that decide what becomes of them."""

import sys as _sys

from numpy._errstate import heed_warnings as _heed_warnings

filters = []
_shown = set()
_ACTIONS = ("error", "ignore", "always", "all", "default", "module", "once")


def _changed():
    """NumPy's functions look for the causes of warnings only if a program has shown that it waits for them."""
    _shown.clear()
    awaited = [kind for action, _, kind, _, _ in filters if action in ("error", "always", "all")]
    _heed_warnings(any(issubclass(RuntimeWarning, kind) for kind in awaited), bool(awaited))


def filterwarnings(action, message="", category=Warning, module="", lineno=0, append=False):
    if action not in _ACTIONS:
        raise ValueError(f"invalid action: {action!r}")
    entry = action, message, category or Warning, module, lineno
    if entry in filters and not append:
        filters.remove(entry)
    if entry not in filters:
        filters.insert(len(filters) if append else 0, entry)
    _changed()


def simplefilter(action, category=Warning, lineno=0, append=False):
    filterwarnings(action, "", category, "", lineno, append)


def resetwarnings():
    filters.clear()
    _changed()


def _starts(pattern, text):
    if not pattern:
        return True
    import re

    return re.match(pattern, text, re.IGNORECASE)


def _action(text, category, module, lineno):
    for action, message, kind, place, line in filters:
        if issubclass(category, kind) and line in (0, lineno) and _starts(message, text) and _starts(place, module):
            return action
    if issubclass(category, DeprecationWarning) and module != "__main__":
        return "ignore"
    return "ignore" if issubclass(category, (PendingDeprecationWarning, ImportWarning, ResourceWarning)) else "default"


def warn(message, category=None, stacklevel=1, source=None, *, skip_file_prefixes=()):
    frame = _sys._getframe(1)
    for _ in range(stacklevel - 1):
        frame = frame.f_back or frame
    module = frame.f_globals.get("__name__", "<string>")
    warn_explicit(message, category, frame.f_code.co_filename, frame.f_lineno, module, line=frame.f_line)


def warn_explicit(message, category, filename, lineno, module=None, registry=None, module_globals=None, source=None, *, line=None):
    if not isinstance(message, Warning):
        if not issubclass(category or UserWarning, Warning):
            raise TypeError(f"category must be a Warning subclass, not '{type(category).__name__}'")
        message = (category or UserWarning)(message)
    text, category = str(message), type(message)
    action = _action(text, category, module or filename, lineno)
    if action == "error":
        raise message
    key = text, category, {"default": (module, lineno), "module": module}.get(action)
    if action in ("always", "all") or action != "ignore" and key not in _shown:
        _shown.add(key)
        showwarning(message, category, filename, lineno, None, line)


def formatwarning(message, category, filename, lineno, line=None):
    return f"{filename}:{lineno}: {category.__name__}: {message}\n" + (f"  {line.strip()}\n" if line else "")


def showwarning(message, category, filename, lineno, file=None, line=None):
    (file or _sys.stderr).write(formatwarning(message, category, filename, lineno, line))


class WarningMessage:
    def __init__(self, message, category, filename, lineno, file=None, line=None):
        self.message, self.category, self.filename, self.lineno, self.file, self.line = message, category, filename, lineno, file, line


class catch_warnings:
    def __init__(self, *, record=False, module=None, action=None, category=Warning, lineno=0, append=False):
        self._log, self._filter = [] if record else None, action and (action, category, lineno, append)

    def __enter__(self):
        global showwarning
        self._saved = filters[:], showwarning
        _shown.clear()
        if self._filter:
            simplefilter(*self._filter)
        if self._log is not None:
            showwarning = self._record
        return self._log

    def _record(self, *details):
        self._log.append(WarningMessage(*details))

    def __exit__(self, *exception):
        global showwarning
        filters[:], showwarning = self._saved
        _changed()


def deprecated(message, /, *, category=DeprecationWarning, stacklevel=1):
    from functools import wraps

    def decorate(target):
        function = target.__init__ if isinstance(target, type) else target

        @wraps(function)
        def warning(*args, **keywords):
            warn(message, category, stacklevel + 1)
            return function(*args, **keywords)

        if function is target:
            return warning
        target.__init__ = warning
        return target

    return decorate
