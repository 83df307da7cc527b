"""Files, folders and the environment, as far as the run has been granted them."""

import _os
import os.path as path

name, sep, altsep, extsep, pathsep, linesep = "posix", "/", None, ".", ":", "\n"
curdir, pardir, devnull = ".", "..", "/dev/null"
SEEK_SET, SEEK_CUR, SEEK_END = 0, 1, 2
F_OK, X_OK, W_OK, R_OK = 0, 1, 2, 4
error = OSError


class _Environ(dict):
    def __setitem__(self, key, value):
        for text in (key, value):
            if not isinstance(text, str):
                raise TypeError(f"str expected, not {type(text).__name__}")
        dict.__setitem__(self, key, value)

    def __repr__(self):
        return f"environ({dict.__repr__(self)})"


environ = _Environ(_os._environment())


def getenv(key, default=None):
    return environ.get(key, default)


def putenv(key, value):
    environ[key] = value


class _PathLikeMeta(type):
    def __instancecheck__(cls, instance):
        return cls in type(instance).__mro__ or cls is PathLike and hasattr(type(instance), "__fspath__")


class PathLike(metaclass=_PathLikeMeta):
    def __class_getitem__(cls, item):
        return cls


def fsencode(filename):
    filename = _os.fspath(filename)
    return filename.encode() if isinstance(filename, str) else filename


def fsdecode(filename):
    filename = _os.fspath(filename)
    return filename if isinstance(filename, str) else filename.decode()


def fdopen(fd, *args, **keywords):
    return open(fd.__index__(), *args, **keywords)


def access(file, mode):
    return path.exists(file) and _os.stat(file).st_mode >> 6 & mode == mode


def makedirs(name, mode=0o777, exist_ok=False):
    parent = path.dirname(fsdecode(name).rstrip("/"))
    if parent and not path.exists(parent):
        makedirs(parent, exist_ok=True)
    try:
        _os.mkdir(name, mode)
    except FileExistsError:
        if not (exist_ok and path.isdir(name)):
            raise


def removedirs(name):
    _os.rmdir(name)
    parent = path.dirname(fsdecode(name).rstrip("/"))
    if parent.strip("/.") and not _os.listdir(parent):
        removedirs(parent)


class DirEntry:
    def __init__(self, folder, name):
        self.name, self.path = name, path.join(folder, name)

    def __fspath__(self):
        return self.path

    def __repr__(self):
        return f"<DirEntry {self.name!r}>"

    def is_symlink(self):
        return path.islink(self.path)

    def is_dir(self, *, follow_symlinks=True):
        return path.isdir(self.path) and (follow_symlinks or not self.is_symlink())

    def is_file(self, *, follow_symlinks=True):
        return path.isfile(self.path) and (follow_symlinks or not self.is_symlink())

    def stat(self, *, follow_symlinks=True):
        return _os.stat(self.path) if follow_symlinks else _os.lstat(self.path)


class scandir:
    def __init__(self, path="."):
        self._entries = iter([DirEntry(path, name) for name in _os.listdir(path)])

    def __iter__(self):
        return self

    def __next__(self):
        return next(self._entries)

    def close(self, *exception):
        self._entries = iter(())

    __enter__, __exit__ = __iter__, close


def walk(top, topdown=True, onerror=None, followlinks=False):
    top, folders, files = _os.fspath(top), [], []
    try:
        for entry in scandir(top):
            (folders if entry.is_dir() else files).append(entry.name)
    except OSError as failure:
        if onerror:
            onerror(failure)
        return
    if topdown:
        yield top, folders, files
    for folder in folders:
        if followlinks or not path.islink(path.join(top, folder)):
            yield from walk(path.join(top, folder), topdown, onerror, followlinks)
    if not topdown:
        yield top, folders, files


def get_terminal_size(fd=1):
    raise OSError(25, "Inappropriate ioctl for device")


def system(command):
    """Programs clear the screen or wait for a key in this way, which does nothing here."""
    if command.strip().lower() in ("", "cls", "clear", "pause", "color"):
        return 0
    raise NotImplementedError(f"os.system({command!r}): scripts cannot run other programs")
