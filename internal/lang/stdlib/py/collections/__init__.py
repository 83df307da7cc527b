"""Containers beside dict, list and tuple."""

import _collections
import sys as _sys
from _operator import itemgetter as _itemgetter


def __getattr__(name):
    # These need the abstract classes, which most programs do without.
    if name == "abc":
        import collections.abc as found
    elif name in ("ChainMap", "UserDict", "UserList"):
        from collections import _wrappers

        found = getattr(_wrappers, name)
    else:
        raise AttributeError(f"module 'collections' has no attribute '{name}'; numjit has only the commonly used parts of collections")
    return found


class defaultdict(dict):
    __slots__ = ("default_factory",)

    def __init__(self, default_factory=None, /, *args, **keywords):
        if default_factory is not None and not callable(default_factory):
            raise TypeError("first argument must be callable or None")
        self.default_factory = default_factory
        if args or keywords:
            dict.update(self, *args, **keywords)

    def __missing__(self, key):
        if self.default_factory is None:
            raise KeyError(key)
        self[key] = value = self.default_factory()
        return value

    def copy(self):
        return type(self)(self.default_factory, self)

    def __or__(self, other):
        return type(self)(self.default_factory, {**self, **other}) if isinstance(other, dict) else NotImplemented

    def __repr__(self):
        return f"{type(self).__name__}({self.default_factory!r}, {dict.__repr__(self)})"

    def __reduce__(self):
        return type(self), (self.default_factory,), None, None, iter(self.items())


class OrderedDict(dict):
    def __init__(self, other=(), /, **keywords):
        self.update(other, **keywords)

    def update(self, other=(), /, **keywords):
        for key, value in dict(other, **keywords).items():
            self[key] = value

    def move_to_end(self, key, last=True):
        _collections._move_to_end(self, key, last)

    def popitem(self, last=True):
        return dict.popitem(self) if last and self else _collections._pop_first(self)

    def copy(self):
        return type(self)(self)

    def __or__(self, other):
        return type(self)({**self, **other}) if isinstance(other, dict) else NotImplemented

    def __eq__(self, other):
        equal = dict.__eq__(self, other)
        return list(self) == list(other) if equal is True and isinstance(other, OrderedDict) else equal

    def __ne__(self, other):
        return not self == other

    def __repr__(self):
        return f"{type(self).__name__}({dict.__repr__(self) if self else ''})"

    def __reduce__(self):
        return type(self), (), dict(vars(self)) or None, None, iter(self.items())


def _counter_operator(combine, in_place=False):
    def method(self, other):
        if not in_place and not isinstance(other, Counter):
            return NotImplemented
        counts = {key: combine(self.get(key, 0), other.get(key, 0)) for key in {**self, **other}}
        result = self if in_place else Counter()
        result.clear()
        dict.update(result, {key: count for key, count in counts.items() if count > 0})
        return result

    return method


def _counter_comparison(holds, strict=False):
    def method(self, other):
        if not isinstance(other, Counter):
            return NotImplemented
        return all(holds(self[key], other[key]) for key in {**self, **other}) and not (strict and self == other)

    return method


class Counter(dict):
    def __init__(self, iterable=None, /, **keywords):
        self.update(iterable, **keywords)

    def __missing__(self, key):
        return 0

    def __delitem__(self, key):
        self.pop(key, None)

    def _add(self, counts, sign):
        if hasattr(counts, "keys"):
            for key, n in counts.items():
                self[key] = self.get(key, 0) + sign * n
        elif counts is not None:
            _collections._count(self, counts, sign)

    def update(self, iterable=None, /, **keywords):
        self._add(iterable, 1)
        self._add(keywords or None, 1)

    def subtract(self, iterable=None, /, **keywords):
        self._add(iterable, -1)
        self._add(keywords or None, -1)

    def total(self):
        return sum(self.values())

    def most_common(self, n=None):
        if n == 1 and self:
            return [max(self.items(), key=_itemgetter(1))]
        ranked = sorted(self.items(), key=_itemgetter(1), reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    def elements(self):
        return (key for key, count in self.items() for _ in range(count))

    def copy(self):
        return type(self)(self)

    def __reduce__(self):
        return type(self), (dict(self),)

    def __repr__(self):
        try:
            ranked = dict(self.most_common())
        except TypeError:
            ranked = dict(self)
        return f"{type(self).__name__}({ranked or ''})"

    __add__, __iadd__ = (_counter_operator(lambda a, b: a + b, place) for place in (False, True))
    __sub__, __isub__ = (_counter_operator(lambda a, b: a - b, place) for place in (False, True))
    __or__, __ior__ = _counter_operator(max), _counter_operator(max, True)
    __and__, __iand__ = _counter_operator(min), _counter_operator(min, True)
    __le__, __lt__ = (_counter_comparison(lambda a, b: a <= b, strict) for strict in (False, True))
    __ge__, __gt__ = (_counter_comparison(lambda a, b: a >= b, strict) for strict in (False, True))
    __eq__ = _counter_comparison(lambda a, b: a == b)

    def __ne__(self, other):
        return not self == other

    def __pos__(self):
        return self + Counter()

    def __neg__(self):
        return Counter() - self


def _tuple_make(cls, iterable):
    made = tuple.__new__(cls, iterable)
    if len(made) != len(cls._fields):
        raise TypeError(f"Expected {len(cls._fields)} arguments, got {len(made)}")
    return made


def _tuple_replace(self, /, **changes):
    made = self._make([changes.pop(name, item) for name, item in zip(self._fields, self)])
    if changes:
        raise TypeError(f"Got unexpected field names: {list(changes)}")
    return made


def _tuple_repr(self):
    return f"{type(self).__name__}({', '.join(f'{name}={item!r}' for name, item in zip(self._fields, self))})"


def _field_names(names, rename):
    from keyword import iskeyword

    names = names.replace(",", " ").split() if isinstance(names, str) else [str(name) for name in names]
    for position, name in enumerate(names):
        if not name.isidentifier():
            complaint = "Type names and field names must be valid identifiers"
        elif iskeyword(name):
            complaint = "Type names and field names cannot be a keyword"
        elif name.startswith("_"):
            complaint = "Field names cannot start with an underscore"
        elif name in names[:position]:
            complaint = "Encountered duplicate field name"
        else:
            continue
        if not rename:
            raise ValueError(f"{complaint}: {name!r}")
        names[position] = f"_{position}"
    return tuple(names)


def _field(position):
    return property(lambda self: self[position])


def namedtuple(typename, field_names, *, rename=False, defaults=None, module=None):
    fields, defaults = _field_names(field_names, rename), tuple(defaults or ())
    if len(defaults) > len(fields):
        raise TypeError("Got more default values than field names")
    first_default = len(fields) - len(defaults)
    params = [name if i < first_default else f"{name}=_defaults[{i - first_default}]" for i, name in enumerate(fields)]
    scope = {"_new": tuple.__new__, "_defaults": defaults}
    exec(f"def __new__(_cls, {', '.join(params)}): return _new(_cls, ({''.join(name + ',' for name in fields)}))", scope)
    scope["__new__"].__qualname__ = typename + ".__new__"
    namespace = {
        "__doc__": f"{typename}({', '.join(fields)})",
        "__module__": module or _sys._getframe(1).f_globals.get("__name__", "__main__"),
        "__slots__": (),
        "__match_args__": fields,
        "__new__": scope["__new__"],
        "__repr__": _tuple_repr,
        "__replace__": _tuple_replace,
        "__getnewargs__": lambda self: tuple(self),
        "_fields": fields,
        "_field_defaults": dict(zip(fields[first_default:], defaults)),
        "_make": classmethod(_tuple_make),
        "_replace": _tuple_replace,
        "_asdict": lambda self: dict(zip(fields, self)),
    }
    namespace.update((name, _field(i)) for i, name in enumerate(fields))
    return type(typename, (tuple,), namespace)


__all__ = "ChainMap Counter OrderedDict UserDict UserList defaultdict deque namedtuple".split()
