"""The protocols of typing."""

from abc import ABCMeta
from typing import Generic, runtime_checkable

_BOOKKEEPING = """__module__ __qualname__ __doc__ __slots__ __dict__ __annotations__ __abstractmethods__ __orig_bases__
    __firstlineno__ __static_attributes__ __init__ __type_params__ _abc_registry _abc_answers _is_runtime_protocol""".split()


class _ProtocolMeta(ABCMeta):
    def _satisfied_by(cls, x):
        if not getattr(cls, "_is_runtime_protocol", False):
            raise TypeError("Instance and class checks can only be used with @runtime_checkable protocols")
        protocols = [base for base in cls.__mro__ if Protocol in base.__bases__]
        names = [name for base in protocols for name in (*vars(base), *base.__annotations__)]
        return all(hasattr(x, name) for name in names if name not in _BOOKKEEPING)

    def __instancecheck__(cls, instance):
        return cls in type(instance).__mro__ or Protocol in cls.__bases__ and cls._satisfied_by(instance)

    def __subclasscheck__(cls, other):
        return cls in other.__mro__ or Protocol in cls.__bases__ and cls._satisfied_by(other)


class Protocol(Generic, metaclass=_ProtocolMeta):
    __module__ = "typing"
    __slots__ = ()


globals().update(
    ("Supports" + word, runtime_checkable(_ProtocolMeta("Supports" + word, (Protocol,), {f"__{word.lower()}__": None, "__module__": "typing"})))
    for word in ("Int", "Float", "Complex", "Index", "Abs", "Round", "Bytes")
)
