"""Test cases, and a main that runs those of a module."""

import operator as _operator
import sys as _sys
import time as _time
from contextlib import contextmanager as _contextmanager


class SkipTest(Exception):
    pass


def skipIf(condition, reason):
    def mark(target):
        if condition:
            target._skipped_because = reason
        return target

    return mark


def skip(reason):
    return skipIf(True, "")(reason) if callable(reason) else skipIf(True, reason)


def skipUnless(condition, reason):
    return skipIf(not condition, reason)


def expectedFailure(test):
    def inverted(self):
        try:
            test(self)
        except SkipTest:
            raise
        except Exception:
            return
        self.fail("unexpected success")

    return inverted


def _assertion(holds, complaint):
    """Makes a method for as many values as the complaint shows."""
    count = complaint.count("{")

    def method(self, *args, msg=None):
        if not holds(*args[:count]):
            self._refuse(complaint.format(*args), args[count] if args[count:] else msg)

    return method


def _nearly_equal(first, second, places, delta):
    return first == second or (round(abs(first - second), 7 if places is None else places) == 0 if delta is None else abs(first - second) <= delta)


def _search(text, pattern):
    import re

    return re.search(pattern, text)


def _same_items(first, second):
    first, second = list(first), list(second)
    return len(first) == len(second) and all(first.count(item) == second.count(item) for item in first)


class _Expectation:
    def __init__(self, case, expected, pattern, msg):
        self._case, self._expected, self._pattern, self._msg = case, expected, pattern, msg

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        if error is None:
            self._case._refuse(f"{getattr(self._expected, '__name__', self._expected)} not raised", self._msg)
        if not isinstance(error, self._expected):
            return False
        self.exception = error
        self._case.assertRegex(str(error), self._pattern, self._msg)
        return True


class TestCase:
    failureException, maxDiff = AssertionError, None

    def __init__(self, methodName="runTest"):
        self._testMethodName, self._cleanups = methodName, []

    def __str__(self):
        return f"{self._testMethodName} ({self.id()})"

    def id(self):
        return f"{type(self).__module__}.{type(self).__qualname__}.{self._testMethodName}"

    def setUp(self):
        pass

    tearDown = setUp
    setUpClass = tearDownClass = classmethod(setUp)

    def addCleanup(self, function, /, *args, **keywords):
        self._cleanups.append(lambda: function(*args, **keywords))

    def skipTest(self, reason):
        raise SkipTest(reason)

    def fail(self, msg=None):
        raise self.failureException(msg)

    def _refuse(self, complaint, msg):
        self.fail(complaint if msg is None else f"{complaint} : {msg}")

    @_contextmanager
    def subTest(self, msg=None, **params):
        """The first failure ends the test, with a note of its parameters."""
        try:
            yield
        except Exception as error:
            error.add_note(f"in the subtest {msg or params}")
            raise

    assertTrue, assertFalse = _assertion(bool, "{!r} is not true"), _assertion(_operator.not_, "{!r} is not false")
    assertEqual, assertNotEqual = _assertion(_operator.eq, "{!r} != {!r}"), _assertion(_operator.ne, "{!r} == {!r}")
    assertListEqual = assertTupleEqual = assertDictEqual = assertSetEqual = assertMultiLineEqual = assertEqual
    assertSequenceEqual = _assertion(lambda a, b: list(a) == list(b), "Sequences differ: {!r} != {!r}")
    assertCountEqual = _assertion(_same_items, "Element counts were not equal: {!r} and {!r}")
    assertIs, assertIsNot = _assertion(_operator.is_, "{!r} is not {!r}"), _assertion(_operator.is_not, "{!r} is {!r}")
    assertIsNone = _assertion(lambda x: x is None, "{!r} is not None")
    assertIsNotNone = _assertion(lambda x: x is not None, "unexpectedly {!r}")
    assertIn = _assertion(lambda a, b: a in b, "{!r} not found in {!r}")
    assertNotIn = _assertion(lambda a, b: a not in b, "{!r} unexpectedly found in {!r}")
    assertIsInstance = _assertion(isinstance, "{!r} is not an instance of {!r}")
    assertNotIsInstance = _assertion(lambda a, b: not isinstance(a, b), "{!r} is an instance of {!r}")
    assertLess = _assertion(_operator.lt, "{!r} not less than {!r}")
    assertLessEqual = _assertion(_operator.le, "{!r} not less than or equal to {!r}")
    assertGreater = _assertion(_operator.gt, "{!r} not greater than {!r}")
    assertGreaterEqual = _assertion(_operator.ge, "{!r} not greater than or equal to {!r}")
    assertRegex = _assertion(_search, "{!r} does not match {!r}")

    def assertAlmostEqual(self, first, second, places=None, msg=None, delta=None):
        if not _nearly_equal(first, second, places, delta):
            within = f"{7 if places is None else places} places" if delta is None else f"{delta!r} delta"
            self._refuse(f"{first!r} != {second!r} within {within} ({abs(first - second)!r} difference)", msg)

    def assertNotAlmostEqual(self, first, second, places=None, msg=None, delta=None):
        if _nearly_equal(first, second, places, delta):
            self._refuse(f"{first!r} is nearly {second!r}", msg)

    def assertRaises(self, expected, /, *call, **keywords):
        return self.assertRaisesRegex(expected, "", *call, **keywords)

    def assertRaisesRegex(self, expected, pattern, /, *call, **keywords):
        if not call:
            return _Expectation(self, expected, pattern, keywords.get("msg"))
        with _Expectation(self, expected, pattern, None):
            call[0](*call[1:], **keywords)
        return None


class TestResult:
    def __init__(self):
        self.testsRun, self.failures, self.errors, self.skipped = 0, [], [], []

    def wasSuccessful(self):
        return not self.failures and not self.errors

    def _attempt(self, test, function):
        """Returns None if the function succeeds, and else the word for its outcome."""
        from traceback import format_exc

        try:
            function()
        except SkipTest as reason:
            self.skipped.append((test, str(reason)))
            return f"skipped {str(reason)!r}"
        except AssertionError:
            self.failures.append((test, format_exc()))
            return "FAIL"
        except Exception:
            self.errors.append((test, format_exc()))
            return "ERROR"
        return None

    def _run(self, test):
        method = getattr(test, test._testMethodName)

        def start():
            for marked in (test, method):
                if hasattr(marked, "_skipped_because"):
                    raise SkipTest(marked._skipped_because)
            test.setUp()

        self.testsRun += 1
        refusal = self._attempt(test, start)
        outcomes = [refusal] if refusal else [self._attempt(test, method), self._attempt(test, test.tearDown)]
        outcomes += [self._attempt(test, cleanup) for cleanup in test._cleanups[::-1]]
        return next(filter(None, outcomes), "ok")

    def _report(self, seconds):
        lines = [""]
        for word, entries in (("ERROR", self.errors), ("FAIL", self.failures)):
            for test, text in entries:
                lines += ["=" * 70, f"{word}: {test}", "-" * 70, text]
        counts = {"failures": self.failures, "errors": self.errors, "skipped": self.skipped}
        details = ", ".join(f"{name}={len(entries)}" for name, entries in counts.items() if entries)
        verdict = "FAILED" if not self.wasSuccessful() else "OK" if self.testsRun else "NO TESTS RAN"
        lines += ["-" * 70, f"Ran {self.testsRun} test{'s' * (self.testsRun != 1)} in {seconds:.3f}s", "", verdict + (details and f" ({details})")]
        return "\n".join(lines) + "\n"


class TestSuite(list):
    def addTest(self, test):
        self.extend(test if isinstance(test, list) else [test])

    def addTests(self, tests):
        for test in tests:
            self.addTest(test)

    def __init__(self, tests=()):
        self.addTests(tests)

    countTestCases = list.__len__


class TestLoader:
    def loadTestsFromTestCase(self, cls):
        return TestSuite(cls(method) for method in dir(cls) if method.startswith("test") and callable(getattr(cls, method)))

    def loadTestsFromModule(self, module):
        return TestSuite(self.loadTestsFromTestCase(cls) for _, cls in sorted(vars(module).items()) if isinstance(cls, type) and issubclass(cls, TestCase))


defaultTestLoader = TestLoader()


class main:
    def __init__(self, module="__main__", *, argv=None, exit=True, verbosity=1):
        args = (_sys.argv if argv is None else argv)[1:]
        wanted, tests = {arg for arg in args if arg[:1] != "-"}, defaultTestLoader.loadTestsFromModule(_sys.modules[module] if isinstance(module, str) else module)
        tests = [test for test in tests if not wanted or wanted & {type(test).__name__, f"{type(test).__name__}.{test._testMethodName}"}]
        self.result = TextTestRunner(verbosity=2 if "-v" in args else verbosity).run(tests)
        if exit:
            raise SystemExit(1 if not self.result.wasSuccessful() else 0 if self.result.testsRun else 5)


class TextTestRunner:
    def __init__(self, stream=None, descriptions=True, verbosity=1):
        self.stream, self.verbosity = stream or _sys.stderr, verbosity

    def run(self, test):
        from itertools import groupby

        self.result, started = TestResult(), _time.perf_counter()
        for cls, tests in groupby(TestSuite([test]), type):
            self._run_class(cls, tests)
        self.stream.write(self.result._report(_time.perf_counter() - started))
        return self.result

    def _run_class(self, cls, tests):
        active = not hasattr(cls, "_skipped_because")
        if active and self.result._attempt(f"setUpClass ({cls.__name__})", cls.setUpClass):
            return
        for test in tests:
            outcome = self.result._run(test)
            self.stream.write(f"{test} ... {outcome}\n" if self.verbosity > 1 else outcome[0].replace("o", ".") * self.verbosity)
        if active:
            self.result._attempt(f"tearDownClass ({cls.__name__})", cls.tearDownClass)
