"""Paths as objects."""

import operator as _operator
import os as _os
from os import path as _path


def _comparison(compare):
    return lambda self, other: compare(self.parts, other.parts) if isinstance(other, PurePath) else NotImplemented


class PurePath:
    drive = ""

    def __new__(cls, *segments):
        return object.__new__({PurePath: PurePosixPath, Path: PosixPath}.get(cls, cls))

    def __init__(self, *segments):
        text = _path.join("", *segments)
        self.root = self.anchor = _path._root(text)
        self._tail = tuple(_path._parts(text))

    def __str__(self):
        return self.root + "/".join(self._tail) or "."

    __fspath__ = as_posix = __str__

    def __repr__(self):
        return f"{type(self).__name__}({str(self)!r})"

    def __reduce__(self):
        return type(self), (str(self),)

    __eq__, __lt__, __le__ = _comparison(_operator.eq), _comparison(_operator.lt), _comparison(_operator.le)
    __gt__, __ge__ = _comparison(_operator.gt), _comparison(_operator.ge)

    def __hash__(self):
        return hash(str(self))

    def joinpath(self, *segments):
        return type(self)(self, *segments)

    def __truediv__(self, other):
        return self.joinpath(other) if isinstance(other, (str, _os.PathLike)) else NotImplemented

    def __rtruediv__(self, other):
        return type(self)(other, self) if isinstance(other, (str, _os.PathLike)) else NotImplemented

    @property
    def parts(self):
        return (self.root, *self._tail) if self.root else self._tail

    @property
    def name(self):
        return self._tail[-1] if self._tail else ""

    @property
    def suffix(self):
        stem, dot, ending = self.name.rpartition(".")
        return dot + ending if stem and ending else ""

    @property
    def suffixes(self):
        return ["." + ending for ending in self.name.lstrip(".").split(".")[1:]] if self.suffix else []

    @property
    def stem(self):
        return self.name.removesuffix(self.suffix)

    @property
    def parent(self):
        return type(self)(self.root, *self._tail[:-1])

    @property
    def parents(self):
        return tuple(type(self)(self.root, *self._tail[:size]) for size in reversed(range(len(self._tail))))

    def with_name(self, name):
        if not self.name:
            raise ValueError(f"{self!r} has an empty name")
        if name in ("", ".") or "/" in name:
            raise ValueError(f"Invalid name {name!r}")
        return self.parent / name

    def with_stem(self, stem):
        return self.with_name(stem + self.suffix)

    def with_suffix(self, suffix):
        if suffix == "." or suffix and suffix[0] != ".":
            raise ValueError(f"Invalid suffix {suffix!r}")
        return self.with_name(self.stem + suffix)

    def is_absolute(self):
        return bool(self.root)

    def is_relative_to(self, other):
        other = type(self)(other)
        return self.root == other.root and self._tail[: len(other._tail)] == other._tail

    def relative_to(self, other, *, walk_up=False):
        other = type(self)(other)
        if not self.is_relative_to(other) and not (walk_up and self.root == other.root):
            raise ValueError(f"{str(self)!r} is not in the subpath of {str(other)!r}")
        shared = len(_path.commonprefix([self._tail, other._tail]))
        return type(self)(*[".."] * (len(other._tail) - shared), *self._tail[shared:])

    def match(self, pattern):
        from fnmatch import fnmatchcase

        wanted = type(self)(pattern)
        fits = len(wanted.parts) == len(self.parts) if wanted.root else len(wanted.parts) <= len(self.parts)
        return fits and all(map(fnmatchcase, self.parts[::-1], wanted.parts[::-1]))


class PurePosixPath(PurePath):
    pass


def _asking(function):
    return lambda self: function(self)


class Path(PurePath):
    exists, is_file, is_dir, is_symlink = map(_asking, (_path.exists, _path.isfile, _path.isdir, _path.islink))
    stat, lstat, rmdir = map(_asking, (_os.stat, _os.lstat, _os.rmdir))
    samefile = _path.samefile

    @classmethod
    def cwd(cls):
        return cls(_os.getcwd())

    @classmethod
    def home(cls):
        return cls("~").expanduser()

    def expanduser(self):
        return type(self)(_path.expanduser(self))

    def absolute(self):
        return self.cwd() / self

    def resolve(self, strict=False):
        return type(self)(_path.realpath(self, strict=strict))

    def open(self, mode="r", buffering=-1, encoding=None, errors=None, newline=None):
        return open(self, mode, buffering, encoding, errors, newline)

    def read_bytes(self):
        with open(self, "rb") as file:
            return file.read()

    def read_text(self, encoding=None, errors=None, newline=None):
        with open(self, "r", -1, encoding, errors, newline) as file:
            return file.read()

    def write_bytes(self, data):
        data = memoryview(data)  # before the file is emptied
        with open(self, "wb") as file:
            return file.write(data)

    def write_text(self, data, encoding=None, errors=None, newline=None):
        if not isinstance(data, str):
            raise TypeError(f"data must be str, not {type(data).__name__}")
        with open(self, "w", -1, encoding, errors, newline) as file:
            return file.write(data)

    def touch(self, mode=0o666, exist_ok=True):
        open(self, "ab" if exist_ok else "xb").close()

    def mkdir(self, mode=0o777, parents=False, exist_ok=False):
        if parents:
            _os.makedirs(self, mode, exist_ok)
        elif not (exist_ok and self.is_dir()):
            _os.mkdir(self, mode)

    def unlink(self, missing_ok=False):
        if not missing_ok or _path.lexists(self):
            _os.remove(self)

    def rename(self, target):
        _os.rename(self, target)
        return type(self)(target)

    replace = rename

    def iterdir(self):
        return iter([self / name for name in _os.listdir(self)])

    def glob(self, pattern):
        from glob import iglob

        return (self / found for found in iglob(pattern, root_dir=self, recursive=True, include_hidden=True))

    def rglob(self, pattern):
        return self.glob(f"**/{pattern}")

    def walk(self, top_down=True, on_error=None, follow_symlinks=False):
        for top, folders, files in _os.walk(self, top_down, on_error, follow_symlinks):
            yield type(self)(top), folders, files


class PosixPath(Path, PurePosixPath):
    pass
