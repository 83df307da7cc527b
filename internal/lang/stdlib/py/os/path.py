"""Paths, with / between their parts."""

import _os
import sys as _sys
from _os import fspath as _text

sep, curdir, pardir, extsep, pathsep, altsep = "/", ".", "..", ".", ":", None


def isabs(s):
    return _text(s).startswith("/")


def join(a, *parts):
    path = _text(a)
    for part in map(_text, parts):
        path = part if isabs(part) or not path else path.removesuffix("/") + "/" + part
    return path


def split(p):
    head, slash, tail = _text(p).rpartition("/")
    return head.rstrip("/") or head + slash, tail


def dirname(p):
    return split(p)[0]


def basename(p):
    return split(p)[1]


def splitext(p):
    p = _text(p)
    if "." not in basename(p).lstrip("."):
        return p, ""
    return p[: p.rindex(".")], p[p.rindex(".") :]


def splitdrive(p):
    return "", _text(p)


def normcase(s):
    return _text(s)


def _root(path):
    slashes = len(path) - len(path.lstrip("/"))
    return "//" if slashes == 2 else "/" * bool(slashes)


def _parts(path):
    return [part for part in path.split("/") if part and part != "."]


def normpath(path):
    path = _text(path)
    root, kept = _root(path), []
    for part in _parts(path):
        if part == ".." and kept and kept[-1] != "..":
            kept.pop()
        elif part != ".." or not root:
            kept.append(part)
    return root + "/".join(kept) or "."


def abspath(path):
    return normpath(join(_os.getcwd(), path))


def realpath(filename, *, strict=False):
    if strict:
        _os.stat(filename)
    whole = join(_os.getcwd(), filename)
    done, waiting, links = _root(whole)[:1] or ".", _parts(whole), 0
    while waiting:
        step = normpath(join(done, waiting.pop(0)))
        if links < 40 and islink(step):
            target, links = _os.readlink(step), links + 1
            done, waiting = "/" if isabs(target) else done, _parts(target) + waiting
        else:
            done = step
    return done


def commonprefix(m):
    if not m:
        return ""
    first, last = min(m), max(m)
    return first[: next((i for i, (a, b) in enumerate(zip(first, last)) if a != b), len(first))]


def commonpath(paths):
    paths = [_text(path) for path in paths]
    if len(set(map(isabs, paths))) != 1:
        raise ValueError("Can't mix absolute and relative paths" if paths else "commonpath() arg is an empty sequence")
    return "/" * isabs(paths[0]) + "/".join(commonprefix([_parts(path) for path in paths]))


def relpath(path, start=None):
    to, origin = _parts(abspath(path)), _parts(abspath(start or "."))
    shared = len(commonprefix([to, origin]))
    return "/".join([".."] * (len(origin) - shared) + to[shared:]) or "."


def expanduser(path):
    first, slash, rest = _text(path).partition("/")
    home = _sys.modules["os"].getenv("HOME")
    return (home.rstrip("/") + slash + rest or "/") if first == "~" and home else _text(path)


def expandvars(path):
    import re

    return re.sub(r"\$(\w+)|\$\{([^}]*)\}", lambda match: _sys.modules["os"].getenv(match[1] or match[2], match[0]), _text(path))


def _kind(path, stat=_os.stat):
    try:
        return stat(path).st_mode & 0o170000
    except (OSError, ValueError):
        return None


def exists(path):
    return _kind(path) is not None


def lexists(path):
    return _kind(path, _os.lstat) is not None


def isfile(path):
    return _kind(path) == 0o100000


def isdir(s):
    return _kind(s) == 0o040000


def islink(path):
    return _kind(path, _os.lstat) == 0o120000


def samefile(f1, f2):
    return realpath(f1, strict=True) == realpath(f2, strict=True)


def getsize(filename):
    return _os.stat(filename).st_size


def getmtime(filename):
    return _os.stat(filename).st_mtime


getatime = getctime = getmtime
