"""Runs the examples in docstrings."""

import re as _re
import sys as _sys
import traceback as _traceback
from collections import namedtuple as _namedtuple
from io import StringIO as _StringIO
from textwrap import indent as _indent

DONT_ACCEPT_TRUE_FOR_1, DONT_ACCEPT_BLANKLINE, NORMALIZE_WHITESPACE, ELLIPSIS, SKIP, IGNORE_EXCEPTION_DETAIL = 1, 2, 4, 8, 16, 32
REPORT_ONLY_FIRST_FAILURE, FAIL_FAST = 512, 1024

_RULE = "*" * 70
_EXAMPLE = r"(?m)^( *)>>>(.*(?:\n *\.\.\.(?: .*)?$)*)\n?((?:(?! *$| *>>>).+\n?)*)"


class TestResults(_namedtuple("TestResults", "failed attempted")):
    def __new__(cls, failed, attempted, *, skipped=0):
        results = super().__new__(cls, failed, attempted)
        results.skipped = skipped
        return results


def _total(results):
    return TestResults(*map(sum, zip((0, 0), *results)), skipped=sum(result.skipped for result in results))


def _examples(text):
    """Yields the line, the source and the expected output of each example."""
    text = text.expandtabs()
    for match in _re.finditer(_EXAMPLE, text):
        source = _re.sub(r"\n *\.\.\. ?", "\n", match[2][1:]).rstrip("\n") + "\n"
        wanted = "".join(line[len(match[1]) :] + "\n" for line in match[3].splitlines())
        if not _re.fullmatch(r"\s*(#.*)?\n", source):
            yield text.count("\n", 0, match.start()), source, wanted


def _flags_of(source, flags):
    for directive in _re.findall(r"#\s*doctest:([^\n'\"]*)", source):
        for sign, name in _re.findall(r"([-+])(\w+)", directive):
            if name not in globals():
                raise ValueError(f"a doctest has an unknown option: {sign + name!r}")
            flags = flags | globals()[name] if sign == "+" else flags & ~globals()[name]
    return flags


def _agrees(wanted, got, flags):
    if not flags & DONT_ACCEPT_TRUE_FOR_1 and (got, wanted) in (("True\n", "1\n"), ("False\n", "0\n")):
        return True
    if not flags & DONT_ACCEPT_BLANKLINE:
        wanted, got = _re.sub(r"(?m)^<BLANKLINE> *$", "", wanted), _re.sub(r"(?m)^[ \t]+$", "", got)
    if flags & NORMALIZE_WHITESPACE:
        wanted, got = " ".join(wanted.split()), " ".join(got.split())
    if flags & ELLIPSIS and "..." in wanted:
        first, *middle, last = map(_re.escape, wanted.split("..."))
        return _re.fullmatch(first + "".join(f"(?>.*?{part})" for part in middle) + ".*" + last, got, _re.DOTALL) is not None
    return wanted == got


def _execute(source, name, scope):
    """Returns what an example prints, and what it raises."""
    saved, _sys.stdout, error = _sys.stdout, _StringIO(), None
    captured = _sys.stdout
    try:
        exec(compile(source, name, "single"), scope)
    except (Exception, SystemExit) as raised:
        error = raised
    finally:
        _sys.stdout = saved
    got = captured.getvalue()
    return got + "\n" * (got[-1:] not in "\n"), error


def _complaint(wanted, got, error, flags):
    if error is None and _agrees(wanted, got, flags):
        return None
    if error is not None:
        report = "".join(_traceback.format_exception(error))
        expected = _re.match(r"(?sm)Traceback \((?:most recent call|innermost) last\):\s*$.*?^(\w.*)", wanted)
        if not expected:
            return "Exception raised:\n" + _indent(report, "    ")
        pair = expected[1], "".join(_traceback.format_exception_only(error))
        if flags & IGNORE_EXCEPTION_DETAIL:
            pair = [text.partition(":")[0].strip().rpartition(".")[2] for text in pair]
        if _agrees(*pair, flags):
            return None
        got += report
    got = _re.sub(r"(?m)^ *(?=\n)", "<BLANKLINE>", got)
    return "".join(f"{label}:\n{_indent(text, '    ')}" if text else f"{label} nothing\n" for label, text in (("Expected", wanted), ("Got", got)))


def _run(name, text, scope, verbose, flags, place):
    failed = attempted = skipped = 0
    for line, source, wanted in _examples(text):
        options = _flags_of(source, flags)
        if options & SKIP:
            attempted, skipped = attempted + 1, skipped + 1
            continue
        if verbose:
            print(f"Trying:\n{_indent(source, '    ')}" + (f"Expecting:\n{_indent(wanted, '    ')}" if wanted else "Expecting nothing\n"), end="")
        complaint = _complaint(wanted, *_execute(source, f"<doctest {name}[{attempted}]>", scope), options)
        if complaint and not (failed and options & REPORT_ONLY_FIRST_FAILURE):
            print(f"{_RULE}\n{place(line)}, in {name}\nFailed example:\n{_indent(source, '    ')}{complaint}", end="")
        elif verbose and not complaint:
            print("ok")
        failed, attempted = failed + bool(complaint), attempted + 1
        if failed and options & FAIL_FAST:
            break
    return TestResults(failed, attempted, skipped=skipped)


def _documented(x, name, module, found):
    if any(x is seen for seen in found.values()):
        return
    found[name] = x
    for key, member in list(vars(x).items()) if x is module or isinstance(x, type) else ():
        member = getattr(member, "__func__", member)
        defined = member.fget if isinstance(member, property) else member
        is_definition = isinstance(defined, type) or hasattr(defined, "__code__") or hasattr(defined, "__wrapped__")
        if is_definition and getattr(defined, "__module__", None) == module.__name__:
            _documented(member, f"{name}.{key}", module, found)


def _place(x, file):
    """Returns a function from a line of the docstring to its place, which is found in the text of the file."""

    def place(line):
        code = getattr(getattr(x, "__wrapped__", x), "__code__", None)
        try:
            with open(file, errors="replace") as source:
                lines = source.read().splitlines()
        except OSError:
            lines = []
        start = code.co_firstlineno if code else 0
        if isinstance(x, type):
            start = next((i for i, text in enumerate(lines) if _re.match(rf"\s*class {x.__name__}\b", text)), len(lines))
        first = next((i for i in range(start, len(lines)) if _re.match(r"\s*\w*['\"]", lines[i])), None)
        return f'File "{file}", line {"?" if first is None else first + 1 + line}'

    return place


def _plural(count, noun):
    return f"{count} {noun}{'s' * (count != 1)}"


def _summarize(results, verbose):
    empty = sorted(name for name, result in results.items() if not result.attempted)
    passed = sorted(name for name, result in results.items() if result.attempted and not result.failed)
    broken = sorted(name for name, result in results.items() if result.failed)
    failed, attempted = total = _total(results.values())
    if verbose and empty:
        print(f"{_plural(len(empty), 'item')} had no tests:", *empty, sep="\n    ")
    if verbose and passed:
        print(f"{_plural(len(passed), 'item')} passed all tests:")
        for name in passed:
            print(f" {results[name].attempted:3} test{'s' * (results[name].attempted != 1)} in {name}")
    if broken:
        print(f"{_RULE}\n{_plural(len(broken), 'item')} had failures:")
        for name in broken:
            print(f" {results[name].failed:3} of {results[name].attempted:3} in {name}")
    if verbose:
        print(f"{_plural(attempted, 'test')} in {_plural(len(results), 'item')}.")
        print(f"{attempted - failed} passed{f' and {failed} failed' if failed else ''}.")
    if failed or verbose:
        skips = f" and {_plural(total.skipped, 'skipped test')}" if total.skipped else ""
        print(f"***Test Failed*** {_plural(failed, 'failure')}{skips}." if failed else "Test passed.")


def _run_all(tests, scope, verbose, report, flags):
    verbose = "-v" in _sys.argv if verbose is None else verbose
    results = {name: _run(name, text, dict(scope), verbose, flags, place) for name, (text, place) in sorted(tests.items())}
    if report:
        _summarize(results, verbose)
    return _total(results.values())


def testmod(m=None, name=None, globs=None, verbose=None, report=True, optionflags=0, extraglobs=None, exclude_empty=False):
    module, found = m or _sys.modules["__main__"], {}
    _documented(module, name or module.__name__, module, found)
    file = getattr(module, "__file__", module.__name__)
    tests = {key: (str(x.__doc__ or ""), _place(x, file)) for key, x in found.items() if x.__doc__ or not exclude_empty}
    return _run_all(tests, {**(vars(module) if globs is None else globs), **(extraglobs or {})}, verbose, report, optionflags)


def testfile(filename, module_relative=True, name=None, globs=None, verbose=None, report=True, optionflags=0, encoding=None):
    from os import path

    if module_relative:
        filename = path.join(path.dirname(_sys._getframe(1).f_globals.get("__file__", "")), filename)
    with open(filename, encoding=encoding) as file:
        tests = {name or path.basename(filename): (file.read(), lambda line: f'File "{filename}", line {line + 1}')}
    return _run_all(tests, {"__name__": "__main__", **(globs or {})}, verbose, report, optionflags)


def run_docstring_examples(f, globs, verbose=False, name="NoName", compileflags=None, optionflags=0):
    if verbose:
        print(f"Finding tests in {name}")
    _run(name, f if isinstance(f, str) else f.__doc__ or "", dict(globs), verbose, optionflags, _place(f, globs.get("__file__", name)))
