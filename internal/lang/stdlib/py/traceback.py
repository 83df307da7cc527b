"""Tracebacks as text."""

import sys as _sys


def _entry(frame, lineno):
    line = frame.f_line.strip()
    return f'  File "{frame.f_code.co_filename}", line {lineno}, in {frame.f_code.co_name}\n' + (f"    {line}\n" if line else "")


def format_tb(tb, limit=None):
    entries = []
    while tb is not None:
        entries.append(_entry(tb.tb_frame, tb.tb_lineno))
        tb = tb.tb_next
    return entries[limit:] if limit and limit < 0 else entries[:limit]


def format_stack(f=None, limit=None):
    frame, entries = f or _sys._getframe(1), []
    while frame is not None:
        entries.append(_entry(frame, frame.f_lineno))
        frame = frame.f_back
    return entries[:limit][::-1]


def format_exception_only(exc, /, value=None):
    error = exc if value is None else value
    kind = type(error)
    name = kind.__qualname__ if kind.__module__ in ("builtins", "__main__") else f"{kind.__module__}.{kind.__qualname__}"
    return [f"{name}: {error}\n" if str(error) else name + "\n", *[note + "\n" for note in getattr(error, "__notes__", ())]]


def format_exception(exc, /, value=None, tb=None, limit=None, chain=True):
    error, lines, seen = exc if value is None else value, [], []
    if error is None:
        return format_exception_only(None)
    while True:
        seen.append(error)
        entries = format_tb(error.__traceback__, limit)
        lines[:0] = ["Traceback (most recent call last):\n"] * bool(entries) + entries + format_exception_only(error)
        if error.__cause__ is not None:
            error, link = error.__cause__, "The above exception was the direct cause of the following exception:"
        else:
            error = None if error.__suppress_context__ else error.__context__
            link = "During handling of the above exception, another exception occurred:"
        if not chain or error is None or error in seen:
            return lines
        lines.insert(0, f"\n{link}\n\n")


def format_exc(limit=None, chain=True):
    return "".join(format_exception(_sys.exception(), limit=limit, chain=chain))


def _write(lines, file):
    (file or _sys.stderr).write("".join(lines))


def print_exception(exc, /, value=None, tb=None, limit=None, file=None, chain=True):
    _write(format_exception(exc, value, tb, limit, chain), file)


def print_exc(limit=None, file=None, chain=True):
    _write(format_exc(limit, chain), file)


def print_tb(tb, limit=None, file=None):
    _write(format_tb(tb, limit), file)


def print_stack(f=None, limit=None, file=None):
    _write(format_stack(f or _sys._getframe(1), limit), file)
