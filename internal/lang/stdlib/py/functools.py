"""Functions on functions."""

import _functools

WRAPPER_ASSIGNMENTS = ("__module__", "__name__", "__qualname__", "__doc__", "__annotations__", "__type_params__")
WRAPPER_UPDATES = ("__dict__",)


def update_wrapper(wrapper, wrapped, assigned=WRAPPER_ASSIGNMENTS, updated=WRAPPER_UPDATES):
    for name in assigned:
        if hasattr(wrapped, name):
            setattr(wrapper, name, getattr(wrapped, name))
    for name in updated:
        getattr(wrapper, name).update(getattr(wrapped, name, ()))
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped, assigned=WRAPPER_ASSIGNMENTS, updated=WRAPPER_UPDATES):
    return lambda wrapper: update_wrapper(wrapper, wrapped, assigned, updated)


def lru_cache(maxsize=128, typed=False):
    if callable(maxsize):
        return lru_cache(typed=typed)(maxsize)
    return lambda function: update_wrapper(_functools._lru_cache_wrapper(function, maxsize, typed), function)


def cache(function, /):
    return lru_cache(None)(function)


class cached_property:
    def __init__(self, func):
        self.func, self.attrname, self.__doc__ = func, func.__name__, func.__doc__

    def __set_name__(self, owner, name):
        self.attrname = name

    def __get__(self, instance, owner=None):
        if instance is None:
            return self
        value = self.func(instance)
        object.__setattr__(instance, self.attrname, value)  # which leaves its fields where they are, unlike __dict__
        return value


class partial:
    __slots__ = ("__dict__", "args", "func", "keywords")

    def __init__(self, func, /, *args, **keywords):
        if not callable(func):
            raise TypeError("the first argument must be callable")
        if type(func) is partial and not func.__dict__:
            func, args, keywords = func.func, func.args + args, func.keywords | keywords
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, /, *args, **keywords):
        if keywords:
            return self.func(*self.args, *args, **(self.keywords | keywords))
        if self.keywords:
            return self.func(*self.args, *args, **self.keywords)
        return self.func(*self.args, *args)

    def __repr__(self):
        parts = [*map(repr, (self.func, *self.args)), *(f"{name}={x!r}" for name, x in self.keywords.items())]
        return f"{type(self).__module__}.{type(self).__qualname__}({', '.join(parts)})"


class partialmethod:
    def __init__(self, func, /, *args, **keywords):
        self.func, self.args, self.keywords = func, args, keywords

    def __get__(self, instance, owner=None):
        if instance is None:
            return lambda first, *args, **keywords: self.__get__(first)(*args, **keywords)
        return partial(self.func, instance, *self.args, **self.keywords)


def cmp_to_key(mycmp):
    class Key:
        __slots__ = ("obj",)

        def __init__(self, obj):
            self.obj = obj

        def __lt__(self, other):
            return mycmp(self.obj, other.obj) < 0

        def __le__(self, other):
            return mycmp(self.obj, other.obj) <= 0

        def __eq__(self, other):
            return mycmp(self.obj, other.obj) == 0

    return Key


def total_ordering(cls):
    names = ("__lt__", "__le__", "__gt__", "__ge__")
    given = [name for name in names if getattr(cls, name, None) is not getattr(object, name)]
    if not given:
        raise ValueError("must define at least one ordering operation: < > <= >=")

    def derive(name, known):
        def method(self, other):
            answer = getattr(self, known)(other)
            if answer is NotImplemented:
                return answer
            includes_equal = known[3] == "e"
            if name[2] != known[2]:
                answer, includes_equal = not answer, not includes_equal
            if includes_equal == (name[3] == "e"):
                return answer
            return answer and self != other if includes_equal else answer or self == other

        method.__name__ = name
        return method

    for name in names:
        if name not in given:
            setattr(cls, name, derive(name, given[0]))
    return cls


def singledispatch(func):
    registry = {object: func}

    def dispatch(cls):
        if cls in registry:
            return registry[cls]
        # An abstract class comes just after the last ancestor that counts as one.
        order = cls.__mro__
        rank = {
            kind: (max(i for i, base in enumerate(order) if issubclass(base, kind)), kind not in order, -len(kind.__mro__))
            for kind in registry
            if kind is not object and issubclass(cls, kind)
        }
        return registry[min(rank, key=rank.get, default=object)]

    def register(cls, func=None):
        if func is None and hasattr(cls, "__code__"):
            import typing

            hints = typing.get_type_hints(cls)
            if not hints:
                raise TypeError(f"Invalid first argument to `register()`: {cls!r}")
            cls, func = next(iter(hints.values())), cls
        if func is None:
            return lambda func: register(cls, func)
        registry.update(dict.fromkeys(getattr(cls, "__args__", (cls,)), func))
        return func

    def call(first, /, *args, **keywords):
        return dispatch(type(first))(first, *args, **keywords)

    call.register, call.dispatch, call.registry = register, dispatch, registry
    return update_wrapper(call, func)


class singledispatchmethod:
    def __init__(self, func):
        self.dispatcher = singledispatch(func)
        self.register = self.dispatcher.register

    def __get__(self, instance, owner=None):
        def call(first, /, *args, **keywords):
            return self.dispatcher.dispatch(type(first)).__get__(instance, owner)(first, *args, **keywords)

        return call
