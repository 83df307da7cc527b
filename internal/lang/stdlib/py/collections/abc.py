"""The abstract kinds of container."""

from _collections import deque as _deque
from abc import ABCMeta, abstractmethod
from types import GenericAlias, MappingProxyType

import numpy as np


def _required(name):
    def method(self, *args):
        raise NotImplementedError(name)

    method.__name__ = name
    return abstractmethod(method)


def _kind(name, bases, required, by_methods=""):
    """Makes an abstract class. Any class that has the methods by_methods counts as one."""

    def has_methods(cls, other):
        if cls is kind and by_methods and all(_defines(other, method) for method in by_methods.split()):
            return True
        return NotImplemented

    namespace = {method: _required(method) for method in required.split()}
    namespace.update(__slots__=(), __module__=__name__, __subclasshook__=classmethod(has_methods))
    kind = ABCMeta(name, bases, {**namespace, "__class_getitem__": classmethod(GenericAlias)})
    return kind


def _defines(cls, method):
    for base in cls.__mro__:
        if method in base.__dict__:
            return base.__dict__[method] is not None
    return False


Hashable = _kind("Hashable", (), "__hash__", "__hash__")
Sized = _kind("Sized", (), "__len__", "__len__")
Container = _kind("Container", (), "__contains__", "__contains__")
Callable = _kind("Callable", (), "__call__", "__call__")
Iterable = _kind("Iterable", (), "__iter__", "__iter__")
Iterator = _kind("Iterator", (Iterable,), "__next__", "__iter__ __next__")
Generator = _kind("Generator", (Iterator,), "send throw", "__iter__ __next__ send throw close")
Reversible = _kind("Reversible", (Iterable,), "__reversed__", "__iter__ __reversed__")
Collection = _kind("Collection", (Sized, Iterable, Container), "", "__len__ __iter__ __contains__")
Awaitable = _kind("Awaitable", (), "__await__", "__await__")
Coroutine = _kind("Coroutine", (Awaitable,), "send throw")
AsyncIterable = _kind("AsyncIterable", (), "__aiter__", "__aiter__")
AsyncIterator = _kind("AsyncIterator", (AsyncIterable,), "__anext__", "__aiter__ __anext__")
Buffer = _kind("Buffer", (), "__buffer__", "__buffer__")

Iterator.__iter__ = lambda self: self
Iterator.__abstractmethods__ = frozenset({"__next__"})
Generator.__next__ = lambda self: self.send(None)
Generator.__abstractmethods__ = frozenset({"send", "throw"})


class Sequence(Reversible, Collection):
    __slots__ = ()
    __getitem__ = _required("__getitem__")

    def __iter__(self):
        position = 0
        while True:
            try:
                item = self[position]
            except IndexError:
                return
            yield item
            position += 1

    def __reversed__(self):
        return (self[i] for i in range(len(self) - 1, -1, -1))

    def __contains__(self, value):
        return value in iter(self)

    def index(self, value, start=0, stop=None):
        return list(self).index(value, start, len(self) if stop is None else stop)

    def count(self, value):
        return list(self).count(value)


class MutableSequence(Sequence):
    __slots__ = ()
    __setitem__, __delitem__, insert = map(_required, ("__setitem__", "__delitem__", "insert"))

    def append(self, value):
        self.insert(len(self), value)

    def extend(self, values):
        for value in list(values):
            self.append(value)

    def __iadd__(self, values):
        self.extend(values)
        return self

    def pop(self, index=-1):
        value = self[index]
        del self[index]
        return value

    def remove(self, value):
        del self[self.index(value)]

    def clear(self):
        for _ in range(len(self)):
            self.pop()

    def reverse(self):
        for position, value in enumerate(list(reversed(self))):
            self[position] = value


def _with_sets(compare):
    return lambda self, other: compare(self, other) if isinstance(other, Set) else NotImplemented


def _with_iterables(items):
    def method(self, other):
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(items(self, other if isinstance(other, Set) else self._from_iterable(other)))

    return method


def _without(first, second):
    return [item for item in first if item not in second]


class Set(Collection):
    __slots__ = ()
    __le__ = _with_sets(lambda a, b: not _without(a, b))
    __ge__ = _with_sets(lambda a, b: not _without(b, a))
    __lt__ = _with_sets(lambda a, b: len(a) < len(b) and not _without(a, b))
    __gt__ = _with_sets(lambda a, b: len(a) > len(b) and not _without(b, a))
    __eq__ = _with_sets(lambda a, b: len(a) == len(b) and not _without(a, b))
    __and__ = __rand__ = _with_iterables(lambda a, b: [item for item in b if item in a])
    __or__ = __ror__ = _with_iterables(lambda a, b: [*a, *b])
    __xor__ = __rxor__ = _with_iterables(lambda a, b: _without(a, b) + _without(b, a))
    __sub__ = _with_iterables(_without)
    __rsub__ = _with_iterables(lambda a, b: _without(b, a))

    @classmethod
    def _from_iterable(cls, items):
        return cls(items)

    def isdisjoint(self, other):
        return not any(item in self for item in other)

    def _hash(self):
        return hash(frozenset(self))


class MutableSet(Set):
    __slots__ = ()
    add, discard = _required("add"), _required("discard")

    def remove(self, value):
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def pop(self):
        for value in self:
            self.discard(value)
            return value
        raise KeyError

    def clear(self):
        self._change((), list(self))

    def _change(self, added, removed):
        for value in added:
            self.add(value)
        for value in removed:
            self.discard(value)
        return self

    def __ior__(self, other):
        return self._change(list(other), ())

    def __isub__(self, other):
        return self._change((), list(other))

    def __iand__(self, other):
        return self._change((), self - other)

    def __ixor__(self, other):
        other = list(other)
        return self._change(_without(other, self), self & other)


class MappingView(Sized):
    __slots__ = ("_mapping",)

    def __init__(self, mapping):
        self._mapping = mapping

    def __len__(self):
        return len(self._mapping)

    def __repr__(self):
        return f"{type(self).__name__}({self._mapping!r})"


class KeysView(MappingView, Set):
    __slots__ = ()
    _from_iterable = set

    def __iter__(self):
        return iter(self._mapping)

    def __contains__(self, key):
        return key in self._mapping


class ItemsView(MappingView, Set):
    __slots__ = ()
    _from_iterable = set

    def __iter__(self):
        return ((key, self._mapping[key]) for key in self._mapping)

    def __contains__(self, item):
        key, value = item
        return key in self._mapping and value in (self._mapping[key],)


class ValuesView(MappingView, Collection):
    __slots__ = ()

    def __iter__(self):
        return (self._mapping[key] for key in self._mapping)

    def __contains__(self, value):
        return value in iter(self)


_nothing = object()


class Mapping(Collection):
    __slots__ = ()
    __getitem__ = _required("__getitem__")
    __reversed__ = None

    def get(self, key, default=None):
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key):
        return Mapping.get(self, key, _nothing) is not _nothing

    def keys(self):
        return KeysView(self)

    def items(self):
        return ItemsView(self)

    def values(self):
        return ValuesView(self)

    def __eq__(self, other):
        return dict(self.items()) == dict(other.items()) if isinstance(other, Mapping) else NotImplemented


class MutableMapping(Mapping):
    __slots__ = ()
    __setitem__, __delitem__ = _required("__setitem__"), _required("__delitem__")

    def pop(self, key, default=_nothing):
        value = Mapping.get(self, key, _nothing)
        if value is not _nothing:
            del self[key]
            return value
        if default is _nothing:
            raise KeyError(key)
        return default

    def popitem(self):
        for key in self:
            return key, self.pop(key)
        raise KeyError

    def clear(self):
        for key in list(self):
            del self[key]

    def update(self, other=(), /, **keywords):
        for key, value in dict(other, **keywords).items():
            self[key] = value

    def setdefault(self, key, default=None):
        value = Mapping.get(self, key, _nothing)
        if value is _nothing:
            self[key] = value = default
        return value


for _abstract, _classes in {
    Sequence: (tuple, str, bytes, range, memoryview),
    MutableSequence: (list, bytearray, _deque),
    Set: (frozenset,),
    MutableSet: (set,),
    Mapping: (MappingProxyType,),
    MutableMapping: (dict,),
    Reversible: (dict,),
    KeysView: (type({}.keys()),),
    ItemsView: (type({}.items()),),
    ValuesView: (type({}.values()),),
    Buffer: (bytes, bytearray, memoryview, np.ndarray),
}.items():
    for _class in _classes:
        _abstract.register(_class)
