"""Copying, moving and removing files and folders."""

import os as _os
from collections import namedtuple as _namedtuple
from os import path as _path


class SameFileError(OSError):
    pass


def copyfileobj(fsrc, fdst, length=1 << 20):
    while block := fsrc.read(length):
        fdst.write(block)


def copyfile(src, dst):
    if _path.exists(dst) and _path.samefile(src, dst):
        raise SameFileError(f"{src!r} and {dst!r} are the same file")
    with open(src, "rb") as source, open(dst, "wb") as target:
        copyfileobj(source, target)
    return dst


def _inside(src, dst):
    return _path.join(dst, _path.basename(_os.fspath(src).rstrip("/"))) if _path.isdir(dst) else dst


def copy(src, dst):
    return copyfile(src, _inside(src, dst))


copy2 = copy


def copytree(src, dst, *, dirs_exist_ok=False):
    entries = list(_os.scandir(src))
    _os.makedirs(dst, exist_ok=dirs_exist_ok)
    for entry in entries:
        if entry.is_dir():
            copytree(entry, _path.join(dst, entry.name), dirs_exist_ok=dirs_exist_ok)
        else:
            copyfile(entry, _path.join(dst, entry.name))
    return dst


def rmtree(path, ignore_errors=False):
    try:
        if _path.islink(path):
            raise OSError("Cannot call rmtree on a symbolic link")
        for entry in _os.scandir(path):
            if entry.is_dir(follow_symlinks=False):
                rmtree(entry, ignore_errors)
            else:
                _os.remove(entry)
        _os.rmdir(path)
    except OSError:
        if not ignore_errors:
            raise


def move(src, dst):
    dst = _inside(src, dst)
    try:
        _os.rename(src, dst)
    except OSError as failure:
        if failure.errno != 18:  # the two lie on different devices
            raise
        copy_to, remove = (copytree, rmtree) if _path.isdir(src) else (copyfile, _os.remove)
        copy_to(src, dst)
        remove(src)
    return dst


_Size = _namedtuple("terminal_size", "columns lines")


def get_terminal_size(fallback=(80, 24)):
    return _Size(int(_os.getenv("COLUMNS") or fallback[0]), int(_os.getenv("LINES") or fallback[1]))


def which(cmd, mode=None, path=None):
    """Scripts can run no other program, so none is found."""
