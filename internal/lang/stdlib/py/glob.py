"""The paths that match a pattern."""

import fnmatch as _fnmatch
import os as _os
import re as _re


def has_magic(s):
    return any(mark in s for mark in "*?[")


def escape(pathname):
    return _re.sub(r"[*?[]", r"[\g<0>]", pathname)


def _expand(root, found, parts, recursive, hidden):
    """Yields what lies below the path found so far, and matches the remaining parts."""
    where = _os.path.join(root, found) or "."
    if not parts:
        if found and _os.path.lexists(where):
            yield found
        return
    part, rest = parts[0], parts[1:]
    if not has_magic(part):
        yield from _expand(root, _os.path.join(found, part), rest, recursive, hidden)
        return
    try:
        names = [name for name in _os.listdir(where) if hidden or part[0] == "." or name[0] != "."]
    except OSError:
        return
    if part == "**" and recursive:
        yield from _expand(root, _os.path.join(found, ""), rest, recursive, hidden)
        for name in names:
            inner = _os.path.join(found, name)
            if not rest:
                yield inner
            if not _os.path.islink(_os.path.join(where, name)):
                yield from (path for path in _expand(root, inner, parts, recursive, hidden) if rest or path != inner + "/")
        return
    for name in _fnmatch.filter(names, part):
        yield from _expand(root, _os.path.join(found, name), rest, recursive, hidden)


def iglob(pathname, *, root_dir=None, recursive=False, include_hidden=False):
    pathname = _os.fspath(pathname)
    start = "/" * _os.path.isabs(pathname)
    return _expand(root_dir or "", start, pathname.lstrip("/").split("/"), recursive, include_hidden)


def glob(pathname, **options):
    return list(iglob(pathname, **options))
