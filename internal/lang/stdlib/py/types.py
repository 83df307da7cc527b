"""Names for the built-in types that have none."""

import sys as _sys


class SimpleNamespace:
    def __init__(self, mapping_or_iterable=(), /, **keywords):
        for name, value in dict(mapping_or_iterable, **keywords).items():
            object.__setattr__(self, name, value)

    def __repr__(self):
        name = "namespace" if type(self) is SimpleNamespace else type(self).__name__
        return f"{name}({', '.join(f'{key}={value!r}' for key, value in vars(self).items())})"

    def __eq__(self, other):
        return dict(vars(self)) == dict(vars(other)) if isinstance(other, SimpleNamespace) else NotImplemented

    def __replace__(self, /, **changes):
        return type(self)(vars(self), **changes)


def _reading(name):
    return lambda self, *args: getattr(self._mapping, name)(*args)


class mappingproxy:
    __module__ = "builtins"
    __slots__ = ("_mapping",)
    __getitem__, __iter__, __len__, __contains__ = map(_reading, ("__getitem__", "__iter__", "__len__", "__contains__"))
    get, keys, values, items, copy, __str__ = map(_reading, ("get", "keys", "values", "items", "copy", "__str__"))

    def __init__(self, mapping):
        self._mapping = mapping

    def __eq__(self, other):
        return self._mapping == other

    def __repr__(self):
        return f"mappingproxy({self._mapping!r})"


MappingProxyType = mappingproxy
NoneType, EllipsisType, NotImplementedType = type(None), type(...), type(NotImplemented)
FunctionType = LambdaType = type(_reading)
BuiltinFunctionType = BuiltinMethodType = type(len)
MethodType = type(SimpleNamespace().__repr__)
GeneratorType = type(item for item in ())
CodeType, FrameType, ModuleType = type(_reading.__code__), type(_sys._getframe()), type(_sys)
GenericAlias, UnionType = type(list[int]), type(int | str)
MemberDescriptorType = type(mappingproxy._mapping)


def new_class(name, bases=(), kwds=None, exec_body=None):
    keywords, namespace = dict(kwds or {}), {}
    if exec_body:
        exec_body(namespace)
    entries = [base.__mro_entries__(bases) if not isinstance(base, type) else (base,) for base in bases]
    return keywords.pop("metaclass", type)(name, sum(entries, ()), namespace, **keywords)
