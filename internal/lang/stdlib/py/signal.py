"""A stand-in. Handlers can be set, and are never called."""

import enum as _enum

Signals = _enum.IntEnum("Signals", {"SIGHUP": 1, "SIGINT": 2, "SIGQUIT": 3, "SIGABRT": 6, "SIGKILL": 9, "SIGUSR1": 10, "SIGUSR2": 12, "SIGPIPE": 13, "SIGALRM": 14, "SIGTERM": 15})
Handlers = _enum.IntEnum("Handlers", {"SIG_DFL": 0, "SIG_IGN": 1})
globals().update({**Signals.__members__, **Handlers.__members__})


def default_int_handler(signalnum, frame):
    raise KeyboardInterrupt


_handlers = {Signals.SIGINT: default_int_handler}


def getsignal(signalnum):
    return _handlers.get(signalnum, Handlers.SIG_DFL)


def signal(signalnum, handler):
    before, _handlers[signalnum] = getsignal(signalnum), handler
    return before
