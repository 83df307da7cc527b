"""The interpreter. The version is that of the Python whose results numjit gives."""

import _sys

_sys._watch_stdout(globals())


def exit(status=None, /):
    raise SystemExit if status is None else SystemExit(status)


def exc_info():
    error = _sys.exception()
    return (None, None, None) if error is None else (type(error), error, error.__traceback__)


def intern(string, /):
    return string


def getdefaultencoding():
    return "utf-8"


getfilesystemencoding = getdefaultencoding


def excepthook(kind, value, traceback):
    import traceback as module

    module.print_exception(value)


dont_write_bytecode, float_repr_style, prefix, base_prefix, exec_prefix = True, "short", "", "", ""
