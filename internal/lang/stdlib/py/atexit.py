"""Functions to call when the program ends, the last first."""

_calls = []


def register(func, /, *args, **keywords):
    _calls.append((func, args, keywords))
    return func


def unregister(func):
    _calls[:] = [call for call in _calls if call[0] != func]


def _run_exitfuncs():
    while _calls:
        func, args, keywords = _calls.pop()
        func(*args, **keywords)
