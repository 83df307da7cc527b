"""Temporary files and folders. Those of the classes are removed when the program ends."""

import _os as _system
import atexit as _atexit
import os as _os

tempdir = None


def gettempdir():
    return tempdir or _system._temporary_folder()


def mktemp(suffix=None, prefix=None, dir=None):
    name = ("tmp" if prefix is None else prefix) + _os.urandom(6).hex() + (suffix or "")
    return _os.path.abspath(_os.path.join(gettempdir() if dir is None else dir, name))


def mkdtemp(suffix=None, prefix=None, dir=None):
    name = mktemp(suffix, prefix, dir)
    _os.mkdir(name, 0o700)
    return name


def mkstemp(suffix=None, prefix=None, dir=None, text=False):
    name = mktemp(suffix, prefix, dir)
    _system._create_private(name)
    return _system._open_descriptor(name), name


class TemporaryDirectory:
    def __init__(self, suffix=None, prefix=None, dir=None, ignore_cleanup_errors=False, *, delete=True):
        self.name, self._delete, self._lenient = mkdtemp(suffix, prefix, dir), delete, ignore_cleanup_errors
        _atexit.register(self.__exit__)

    def __enter__(self):
        return self.name

    def __exit__(self, *exception):
        if self._delete:
            self.cleanup()

    def cleanup(self):
        from shutil import rmtree

        _atexit.unregister(self.__exit__)
        if _os.path.exists(self.name):
            rmtree(self.name, self._lenient)


class NamedTemporaryFile:
    def __init__(self, mode="w+b", buffering=-1, encoding=None, newline=None, suffix=None, prefix=None, dir=None,
                 delete=True, *, errors=None, delete_on_close=True):
        self.name, self.delete, self._on_close = mktemp(suffix, prefix, dir), delete, delete_on_close
        _system._create_private(self.name)
        self.file = self._wrapped_file = open(self.name, mode.replace("x", "w"), buffering, encoding, errors, newline)
        _atexit.register(self.__exit__)

    def __getattr__(self, name):
        return getattr(self.file, name)

    def __iter__(self):
        return iter(self.file)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.file.close()
        _atexit.unregister(self.__exit__)
        if self.delete and _os.path.exists(self.name):
            _os.remove(self.name)

    def close(self):
        self.file.close()
        if self._on_close:
            self.__exit__()


TemporaryFile = NamedTemporaryFile


def SpooledTemporaryFile(max_size=0, *args, **keywords):
    return TemporaryFile(*args, **keywords)
