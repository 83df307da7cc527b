"""A stand-in. The code runs, and nothing is measured."""

import sys as _sys


class Profile:
    def __init__(self, *args, **settings):
        pass

    enable = disable = create_stats = __exit__ = __init__

    def __enter__(self):
        return self

    def print_stats(self, *args, **settings):
        print("warning: numjit's cProfile measures nothing; use numjit --profile", file=_sys.stderr)
        return self

    dump_stats = print_stats

    def runcall(self, func, /, *args, **keywords):
        return func(*args, **keywords)

    def runctx(self, cmd, globals, locals):
        exec(cmd, globals, locals)
        return self

    def run(self, cmd):
        return self.runctx(cmd, *[vars(_sys.modules["__main__"])] * 2)


def run(statement, filename=None, sort=-1):
    Profile().run(statement).print_stats()


def runctx(statement, globals, locals, filename=None, sort=-1):
    Profile().runctx(statement, globals, locals).print_stats()
