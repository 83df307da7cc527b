"""The containers of collections that are made of others."""

import operator
from collections.abc import MutableMapping, MutableSequence


class ChainMap(MutableMapping):
    __module__ = "collections"

    def __init__(self, *maps):
        self.maps = list(maps or [{}])

    def __missing__(self, key):
        raise KeyError(key)

    def __getitem__(self, key):
        for mapping in self.maps:
            try:
                return mapping[key]
            except KeyError:
                continue
        return self.__missing__(key)

    def __setitem__(self, key, value):
        self.maps[0][key] = value

    def __delitem__(self, key):
        if key not in self.maps[0]:
            raise KeyError(f"Key not found in the first mapping: {key!r}")
        del self.maps[0][key]

    def __iter__(self):
        return iter({key: None for mapping in self.maps[::-1] for key in mapping})

    def __len__(self):
        return len(list(iter(self)))

    def __repr__(self):
        return f"{type(self).__name__}({repr(self.maps)[1:-1]})"

    def clear(self):
        self.maps[0].clear()

    def copy(self):
        return self.parents.new_child(self.maps[0].copy()) if self.maps[1:] else type(self)(self.maps[0].copy())

    def new_child(self, m=None, **keywords):
        first = {} if m is None else m
        first.update(keywords)
        return type(self)(first, *self.maps)

    @property
    def parents(self):
        return type(self)(*self.maps[1:])


def _forwarded(name):
    return lambda self, *args, **keywords: getattr(self.data, name)(*args, **keywords)


def _content(x):
    return x.data if isinstance(x, (UserDict, UserList)) else x


def _compared(compare):
    return lambda self, other: compare(self.data, _content(other))


class UserDict(MutableMapping):
    __module__ = "collections"
    __len__, __iter__, __contains__ = map(_forwarded, ("__len__", "__iter__", "__contains__"))
    __setitem__, __delitem__, __repr__ = map(_forwarded, ("__setitem__", "__delitem__", "__repr__"))

    def __init__(self, dict=None, /, **keywords):
        self.data = {}
        self.update(dict or (), **keywords)

    def __getitem__(self, key):
        if key not in self.data and hasattr(self, "__missing__"):
            return self.__missing__(key)
        return self.data[key]

    def get(self, key, default=None):
        return self[key] if key in self else default  # noqa: SIM401

    def __or__(self, other):
        return type(self)(self.data | _content(other))

    def copy(self):
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), data=self.data.copy())
        return twin

    __copy__ = copy


class UserList(MutableSequence):
    __module__ = "collections"
    __len__, __setitem__, __delitem__, __repr__ = map(_forwarded, ("__len__", "__setitem__", "__delitem__", "__repr__"))
    insert, append, pop, sort, reverse, clear = map(_forwarded, ("insert", "append", "pop", "sort", "reverse", "clear"))
    __eq__, __lt__, __le__, __gt__, __ge__ = map(_compared, (operator.eq, operator.lt, operator.le, operator.gt, operator.ge))
    copy = __copy__ = UserDict.copy

    def __init__(self, initlist=None):
        self.data = [] if initlist is None else list(initlist)

    def __getitem__(self, index):
        return type(self)(self.data[index]) if isinstance(index, slice) else self.data[index]

    def __add__(self, other):
        return type(self)([*self.data, *other])

    def __radd__(self, other):
        return type(self)([*other, *self.data])

    def __mul__(self, times):
        return type(self)(self.data * times)

    __rmul__ = __mul__
