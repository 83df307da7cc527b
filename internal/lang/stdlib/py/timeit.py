"""Timing small pieces of code."""

import time as _time

default_number, default_repeat, default_timer = 1000000, 5, _time.perf_counter


class Timer:
    def __init__(self, stmt="pass", setup="pass", timer=default_timer, globals=None):
        from textwrap import dedent, indent

        def block(code, name, depth):
            if not callable(code) and not isinstance(code, str):
                raise ValueError(f"{name[1:]} is neither a string nor callable")
            return indent(f"{name}()" if callable(code) else dedent(code).strip() or "pass", " " * depth)

        found = {}
        source = f"def inner(_number, _timer, _stmt, _setup):\n{block(setup, '_setup', 1)}\n _start = _timer()\n"
        source += f" for _i in range(_number):\n{block(stmt, '_stmt', 2)}\n return _timer() - _start"
        exec(compile(source, "<timeit-src>", "exec"), {} if globals is None else globals, found)
        self.timer, self._inner, self._code = timer, found["inner"], (stmt, setup)

    def timeit(self, number=default_number):
        return self._inner(number, self.timer, *self._code)

    def repeat(self, repeat=default_repeat, number=default_number):
        return [self.timeit(number) for _ in range(repeat)]

    def autorange(self, callback=None):
        # A compiled loop may have no work left in it, so the count is bounded.
        for number in [digit * 10**power for power in range(10) for digit in (1, 2, 5)]:
            seconds = self.timeit(number)
            if callback:
                callback(number, seconds)
            if seconds >= 0.2:
                break
        return number, seconds


def timeit(stmt="pass", setup="pass", timer=default_timer, number=default_number, globals=None):
    return Timer(stmt, setup, timer, globals).timeit(number)


def repeat(stmt="pass", setup="pass", timer=default_timer, repeat=default_repeat, number=default_number, globals=None):
    return Timer(stmt, setup, timer, globals).repeat(repeat, number)
