"""Signatures, and questions about functions and classes."""

import enum as _enum
import sys as _sys
import types as _types
from collections import namedtuple as _namedtuple

import _inspect

CO_VARARGS, CO_VARKEYWORDS, CO_GENERATOR = 4, 8, 32


def isclass(x):
    return isinstance(x, type)


def ismodule(x):
    return isinstance(x, _types.ModuleType)


def isfunction(x):
    return isinstance(x, _types.FunctionType)


def ismethod(x):
    return isinstance(x, _types.MethodType)


def isbuiltin(x):
    return isinstance(x, _types.BuiltinFunctionType)


def isroutine(x):
    return isfunction(x) or ismethod(x) or isbuiltin(x) or type(x) is type(str.join)


def isgenerator(x):
    return isinstance(x, _types.GeneratorType)


def isgeneratorfunction(x):
    x = getattr(x, "__func__", x)
    return isfunction(x) and bool(x.__code__.co_flags & CO_GENERATOR)


def iscoroutinefunction(x):
    return False


def isabstract(x):
    return isclass(x) and bool(getattr(x, "__abstractmethods__", None))


def getmro(cls):
    return cls.__mro__


def getmodule(x):
    return x if ismodule(x) else _sys.modules.get(getattr(x, "__module__", None))


def getmembers(x, predicate=None):
    members = [(name, getattr(x, name)) for name in dir(x) if hasattr(x, name)]
    return [member for member in members if not predicate or predicate(member[1])]


def currentframe():
    return _sys._getframe(1)


def cleandoc(doc):
    import textwrap

    first, _, rest = doc.expandtabs().partition("\n")
    return (first.lstrip() + "\n" + textwrap.dedent(rest)).strip("\n")


def getdoc(x):
    doc = getattr(x, "__doc__", None)
    return cleandoc(doc) if isinstance(doc, str) else None


def unwrap(func):
    for _ in range(_sys.getrecursionlimit()):
        if isclass(func) or not hasattr(func, "__wrapped__"):
            return func
        func = func.__wrapped__
    raise ValueError(f"wrapper loop when unwrapping {func!r}")


class _empty:
    pass


class _ParameterKind(_enum.IntEnum):
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = range(5)

    def __str__(self):
        return self.name


_BY_POSITION, _EITHER, _REST, _BY_NAME, _EXTRA = _ParameterKind


def _hint(x):
    return (x.__qualname__ if x.__module__ == "builtins" else f"{x.__module__}.{x.__qualname__}") if isclass(x) else repr(x).replace("typing.", "")


class Parameter:
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = _ParameterKind
    empty = _empty

    def __init__(self, name, kind, *, default=_empty, annotation=_empty):
        self.name, self.kind, self.default, self.annotation = name, _ParameterKind(kind), default, annotation

    def replace(self, **changes):
        return type(self)(**vars(self) | changes)

    def __eq__(self, other):
        return isinstance(other, Parameter) and vars(self) == vars(other)

    def __hash__(self):
        return hash((self.name, self.kind))

    def __str__(self):
        text, hinted = {_REST: "*", _EXTRA: "**"}.get(self.kind, "") + self.name, self.annotation is not _empty
        if hinted:
            text += ": " + _hint(self.annotation)
        return text if self.default is _empty else f"{text}{' = ' if hinted else '='}{self.default!r}"

    def __repr__(self):
        return f'<Parameter "{self}">'


class BoundArguments:
    def __init__(self, signature, arguments):
        self.signature, self.arguments = signature, arguments

    def _split(self):
        args, kwargs, by_position = [], {}, True
        for name, p in self.signature.parameters.items():
            if name not in self.arguments:
                by_position = False
            elif by_position and p.kind <= _REST:
                args += self.arguments[name] if p.kind == _REST else [self.arguments[name]]
            else:
                kwargs |= self.arguments[name] if p.kind == _EXTRA else {name: self.arguments[name]}
        return tuple(args), kwargs

    args = property(lambda self: self._split()[0])
    kwargs = property(lambda self: self._split()[1])

    def apply_defaults(self):
        usual = {name: {_REST: (), _EXTRA: {}}.get(p.kind, p.default) for name, p in self.signature.parameters.items()}
        self.arguments = {name: value for name, value in (usual | self.arguments).items() if value is not _empty}

    def __repr__(self):
        return f"<BoundArguments ({', '.join(f'{name}={value!r}' for name, value in self.arguments.items())})>"


class Signature:
    empty = _empty

    def __init__(self, parameters=None, *, return_annotation=_empty):
        self.parameters, self.return_annotation = _types.MappingProxyType({p.name: p for p in parameters or ()}), return_annotation

    def replace(self, **changes):
        return type(self)(**{"parameters": self.parameters.values(), "return_annotation": self.return_annotation} | changes)

    def _bind(self, args, kwargs, partial):
        arguments, args = {}, list(args)
        for name, p in self.parameters.items():
            if p.kind == _REST and args:
                arguments[name], args = tuple(args), []
            elif p.kind == _EXTRA and kwargs:
                arguments[name], kwargs = kwargs, {}
            elif p.kind <= _EITHER and args:
                if p.kind == _EITHER and name in kwargs:
                    raise TypeError(f"multiple values for argument {name!r}")
                arguments[name] = args.pop(0)
            elif p.kind in (_EITHER, _BY_NAME) and name in kwargs:
                arguments[name] = kwargs.pop(name)
            elif p.kind not in (_REST, _EXTRA) and p.default is _empty and not partial:
                raise TypeError(f"missing a required argument: {name!r}")
        if args or kwargs:
            raise TypeError("too many positional arguments" if args else f"got an unexpected keyword argument {next(iter(kwargs))!r}")
        return BoundArguments(self, arguments)

    def bind(self, /, *args, **kwargs):
        return self._bind(args, kwargs, False)

    def bind_partial(self, /, *args, **kwargs):
        return self._bind(args, kwargs, True)

    def __eq__(self, other):
        return isinstance(other, Signature) and [*self.parameters.values(), self.return_annotation] == [*other.parameters.values(), other.return_annotation]

    def __hash__(self):
        return hash(tuple(self.parameters))

    def __str__(self):
        kinds, parts = [p.kind for p in self.parameters.values()], [str(p) for p in self.parameters.values()]
        if _BY_NAME in kinds and _REST not in kinds:
            parts.insert(kinds.index(_BY_NAME), "*")
        if _BY_POSITION in kinds:
            parts.insert(kinds.count(_BY_POSITION), "/")
        return f"({', '.join(parts)})" + ("" if self.return_annotation is _empty else " -> " + _hint(self.return_annotation))

    def __repr__(self):
        return f"<Signature {self}>"


def _of_function(f):
    code, hints = f.__code__, f.__annotations__
    names, count = code.co_varnames, code.co_argcount
    defaults = dict(zip(reversed(names[:count]), reversed(f.__defaults__ or ()))) | (f.__kwdefaults__ or {})
    kinds = [_BY_POSITION] * code.co_posonlyargcount + [_EITHER] * (count - code.co_posonlyargcount) + [_BY_NAME] * code.co_kwonlyargcount
    kinds += [kind for kind, flag in ((_REST, CO_VARARGS), (_EXTRA, CO_VARKEYWORDS)) if code.co_flags & flag]
    parameters = [Parameter(name, kind, default=defaults.get(name, _empty), annotation=hints.get(name, _empty)) for name, kind in zip(names, kinds)]
    return Signature(sorted(parameters, key=lambda p: p.kind), return_annotation=hints.get("return", _empty))


def _without_first(whole):
    parameters = list(whole.parameters.values())
    return whole.replace(parameters=parameters[1:] if parameters and parameters[0].kind != _REST else parameters)


def _of_partial(f):
    whole = signature(f.func)
    given, parameters, by_name = whole.bind_partial(*f.args).arguments, [], False
    for name, p in whole.parameters.items():
        by_name = by_name or name in f.keywords and p.kind == _EITHER
        if p.kind == _EXTRA or (not by_name if p.kind == _REST else name not in given):
            parameters.append(p.replace(default=f.keywords.get(name, p.default), kind=_BY_NAME if by_name and p.kind == _EITHER else p.kind))
    return whole.replace(parameters=parameters)


def _of_declared(parameters):
    import numpy

    return _of_function(eval(f"lambda {parameters[1:-1]}: 0", {"_": numpy._NoValue}))


def _as_method(whole):
    """The receiver of a method in Go is given by position, whatever its row calls it."""
    first, *rest = whole.parameters.values()
    return whole if first.kind == _REST else whole.replace(parameters=[Parameter("self", _BY_POSITION), *rest])


def signature(obj, *, follow_wrapped=True, **_):
    if not callable(obj):
        raise TypeError(f"{obj!r} is not a callable object")
    if ismethod(obj):
        return _without_first(signature(obj.__func__))
    if isinstance(getattr(obj, "__signature__", None), Signature):
        return obj.__signature__
    obj = unwrap(obj) if follow_wrapped else obj
    if isfunction(obj):
        return _of_function(obj)
    declared, bound = _inspect._declared(obj)
    if declared:
        whole = _of_declared(declared)
        whole = _as_method(whole) if hasattr(obj, "__objclass__") and whole.parameters else whole
        return _without_first(whole) if bound else whole
    if type(obj).__name__ == "partial":
        return _of_partial(obj)
    for method in (obj.__init__, obj.__new__) if isclass(obj) else (type(obj).__call__,):
        if isfunction(method):
            return _without_first(signature(method))
    if isclass(obj) and obj.__init__ is object.__init__ and all("__module__" in vars(base) for base in obj.__mro__[:-1]):
        return Signature()
    raise ValueError(f"no signature found for {obj!r}")


def getfullargspec(func):
    whole = signature(getattr(func, "__func__", func), follow_wrapped=False)
    args, rest, named, extra = ([p for p in whole.parameters.values() if p.kind in kinds] for kinds in ((_BY_POSITION, _EITHER), [_REST], [_BY_NAME], [_EXTRA]))
    return _namedtuple("FullArgSpec", "args varargs varkw defaults kwonlyargs kwonlydefaults annotations")(
        [p.name for p in args],
        rest[0].name if rest else None,
        extra[0].name if extra else None,
        tuple(p.default for p in args if p.default is not _empty) or None,
        [p.name for p in named],
        {p.name: p.default for p in named if p.default is not _empty} or None,
        dict(getattr(func, "__annotations__", {})),
    )


def getfile(x):
    code = getattr(x, "f_code", None) or getattr(x, "__code__", None)
    if name := code.co_filename if code else getattr(getmodule(x), "__file__", None):
        return name
    raise TypeError(f"{x!r} is built in, and has no file")


getsourcefile = getfile
FrameInfo = _namedtuple("FrameInfo", "frame filename lineno function code_context index")
Traceback = _namedtuple("Traceback", FrameInfo._fields[1:])


def getframeinfo(frame, context=1):
    return Traceback(frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name, None, None)


def stack(context=1):
    frame, found = _sys._getframe(1), []
    while frame:
        found.append(FrameInfo(frame, *getframeinfo(frame)))
        frame = frame.f_back
    return found
