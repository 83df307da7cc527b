"""Lines of text files, by number."""

import os as _os

_files = {}


def getlines(filename, module_globals=None):
    name = _os.fspath(filename)
    if name not in _files:
        try:
            with open(name, encoding="utf-8-sig") as file:
                _files[name] = [line.removesuffix("\n") + "\n" for line in file]
        except (OSError, UnicodeDecodeError):
            return []
    return _files[name]


def getline(filename, lineno, module_globals=None):
    lines = getlines(filename)
    return lines[lineno - 1] if 0 < lineno <= len(lines) else ""


def clearcache():
    _files.clear()


def checkcache(filename=None):
    """Forgets all files, changed or not."""
    clearcache()
