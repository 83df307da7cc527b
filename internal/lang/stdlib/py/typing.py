"""Hints. They are kept for scripts to read, and never checked."""

import sys as _sys

TYPE_CHECKING = False
_NoneType, _Alias, _Union = type(None), type(list[int]), type(int | str)


def _spell(hint):
    if isinstance(hint, list):
        return f"[{', '.join(map(_spell, hint))}]"
    if isinstance(hint, type):
        return hint.__qualname__ if hint.__module__ == "builtins" else f"{hint.__module__}.{hint.__qualname__}"
    return "..." if hint is ... else repr(hint)


def _as_hint(x):
    return _NoneType if x is None else ForwardRef(x) if isinstance(x, str) else x


class _Hint:
    def __or__(self, other):
        return Union[self, other]

    def __ror__(self, other):
        return Union[other, self]


class _Form(_Hint):
    """A name of this module. Some stand for a class, which is imported only when it is needed."""

    def __init__(self, name, home=None):
        self.__name__ = self._name = name
        self._home = home

    @property
    def __origin__(self):
        if self._home is None:
            return self
        module, _, name = self._home.rpartition(".")
        __import__(module)
        return getattr(_sys.modules[module], name)

    def __repr__(self):
        return "typing." + self._name

    def __getitem__(self, args):
        args = args if isinstance(args, tuple) else (args,)
        if self is Literal:
            return _Applied(self, args)
        if self is Annotated:
            return _Applied(self, (_as_hint(args[0]), *args[1:]))
        if self is Optional:
            return Union[args[0], None]
        args = tuple(map(_as_hint, args))
        if self is not Union:
            return _Applied(self, args)
        members = []
        for arg in args:
            for member in arg.__args__ if get_origin(arg) in (Union, _Union) else (arg,):
                if member not in members:
                    members.append(member)
        return members[0] if len(members) == 1 else _Applied(self, tuple(members))

    def __mro_entries__(self, bases):
        return (self.__origin__,) if self._home else ()

    def __instancecheck__(self, instance):
        return self.__subclasscheck__(type(instance))

    def __subclasscheck__(self, cls):
        if self._home is None:
            raise TypeError(f"{self} cannot be used with isinstance() or issubclass()")
        return issubclass(cls, self.__origin__)

    def __call__(self, *args, **keywords):
        raise TypeError(f"Cannot instantiate {self}")


class _Applied(_Hint):
    """A form or a generic class, with its arguments."""

    def __init__(self, form, args):
        self._form, self.__args__ = form, args

    @property
    def __origin__(self):
        return self._form.__origin__ if isinstance(self._form, _Form) else self._form

    @property
    def __metadata__(self):
        return self.__args__[1:]

    def __repr__(self):
        args = self.__args__
        if self._form is Union and len(args) == 2 and _NoneType in args:
            return f"typing.Optional[{_spell(args[args[0] is _NoneType])}]"
        return _spell(self._form) + _spell(list(args))

    def __eq__(self, other):
        if Union is self._form and get_origin(other) in (Union, _Union):
            return set(self.__args__) == set(other.__args__)
        return isinstance(other, _Applied) and (self._form, self.__args__) == (other._form, other.__args__)

    def __hash__(self):
        return hash(self._form)

    def __getitem__(self, args):
        variables = dict.fromkeys(arg for arg in self.__args__ if isinstance(arg, TypeVar))
        chosen = dict(zip(variables, args if isinstance(args, tuple) else (args,)))
        return self._form[tuple(chosen.get(arg, arg) if isinstance(arg, TypeVar) else arg for arg in self.__args__)]

    def __call__(self, *args, **keywords):
        return self._form(*args, **keywords)

    def __mro_entries__(self, bases):
        others = [base for base in bases if base is not self]
        if self._form is Generic and any(_is_generic(getattr(base, "_form", base)) for base in others):
            return ()
        return (self.__origin__,)

    def __subclasscheck__(self, cls):
        if self._form is not Union:
            raise TypeError("Subscripted generics cannot be used with class and instance checks")
        return issubclass(cls, self.__args__)

    __instancecheck__ = _Form.__instancecheck__


def _is_generic(base):
    return isinstance(base, type) and Generic in base.__mro__


def _forms(names, module=None):
    return [_Form(name, module and f"{module}.{name}") for name in names.split()]


Any, Union, Optional, Literal, Annotated, ClassVar, Final = _forms("Any Union Optional Literal Annotated ClassVar Final")
globals().update(
    (form._name, form)
    for form in _forms("""NoReturn Never Self LiteralString TypeAlias TypeGuard TypeIs Concatenate Unpack Required
        NotRequired ReadOnly IO TextIO BinaryIO""")
    + _forms("ChainMap Counter OrderedDict", "collections")
    + _forms("Pattern Match", "re")
    + _forms(
        """AsyncIterable AsyncIterator Awaitable Callable Collection Container Coroutine Generator Hashable ItemsView
        Iterable Iterator KeysView Mapping MutableMapping MutableSequence MutableSet Reversible Sequence Sized ValuesView""",
        "collections.abc",
    )
    + [_Form(name, "builtins." + name.lower()) for name in ("List", "Tuple", "Dict", "Set", "FrozenSet", "Type")]
)
DefaultDict, Deque = _Form("DefaultDict", "collections.defaultdict"), _Form("Deque", "collections.deque")
AbstractSet = _Form("AbstractSet", "collections.abc.Set")
ContextManager = _Form("ContextManager", "contextlib.AbstractContextManager")
Text = str


class ForwardRef(_Hint):
    def __init__(self, arg):
        self.__forward_arg__ = arg

    def __repr__(self):
        return f"ForwardRef({self.__forward_arg__!r})"

    def __eq__(self, other):
        return repr(self) == repr(other)

    def __hash__(self):
        return hash(self.__forward_arg__)


class TypeVar(_Hint):
    def __init__(self, name, *constraints, bound=None, covariant=False, contravariant=False, default=None, infer_variance=False):
        self.__name__, self.__constraints__, self.__bound__ = name, constraints, bound
        self.__covariant__, self.__contravariant__ = covariant, contravariant

    def __repr__(self):
        return ("+" if self.__covariant__ else "-" if self.__contravariant__ else "~") + self.__name__


class ParamSpec(TypeVar):
    args = kwargs = Any


class TypeVarTuple(TypeVar):
    def __iter__(self):
        yield self


AnyStr = TypeVar("AnyStr", bytes, str)


class NewType(_Hint):
    def __init__(self, name, tp):
        self.__name__, self.__supertype__ = name, tp

    def __call__(self, x):
        return x


class Generic:
    __slots__ = ()

    def __class_getitem__(cls, args):
        return _Applied(cls, tuple(map(_as_hint, args if isinstance(args, tuple) else (args,))))


def _rewritten_class(name, bases, namespace):
    namespace = {key: value for key, value in namespace.items() if key not in ("__orig_bases__", "__classcell__")}
    if _TypedDictBase in bases or any(map(is_typeddict, bases)):
        fields = {}
        for source in (*map(vars, bases), namespace):
            fields.update(source.get("__annotations__", {}))
        namespace.update(__annotations__=fields, __new__=lambda cls, *args, **keywords: dict(*args, **keywords))
        return type.__new__(_Rewriter, name, (dict,), namespace)
    from collections import namedtuple

    fields = namespace.get("__annotations__", {})
    defaults = [namespace[field] for field in fields if field in namespace]
    if any(field not in namespace for field in list(fields)[len(fields) - len(defaults) :]):
        raise TypeError("Non-default namedtuple field cannot follow default field")
    cls = namedtuple(name, fields, defaults=defaults, module=namespace["__module__"])
    for key, value in namespace.items():
        if key not in fields:
            setattr(cls, key, value)
    return cls


class _Rewriter(type):
    """The metaclass of what NamedTuple and TypedDict stand for among bases."""

    def __new__(meta, name, bases, namespace, total=True):
        return _rewritten_class(name, bases, namespace) if bases else super().__new__(meta, name, bases, namespace)

    def __init__(cls, *args, total=True):
        cls.__total__ = total


_NamedTupleBase, _TypedDictBase = _Rewriter("NamedTuple", (), {}), _Rewriter("TypedDict", (), {})


def _class_maker(base):
    def make(typename, fields=(), /, *, total=True, **keywords):
        module = _sys._getframe(1).f_globals.get("__name__")
        return _Rewriter(typename, (base,), {"__annotations__": dict(fields, **keywords), "__module__": module}, total=total)

    make.__name__, make.__mro_entries__ = base.__name__, lambda bases: (base,)
    return make


NamedTuple, TypedDict = _class_maker(_NamedTupleBase), _class_maker(_TypedDictBase)


def is_typeddict(tp):
    return isinstance(tp, _Rewriter) and issubclass(tp, dict)


def runtime_checkable(cls):
    cls._is_runtime_protocol = True
    return cls


def __getattr__(name):
    # Protocols need abc, which most programs do without.
    if name == "Protocol" or name.startswith("Supports"):
        import _protocols

        if hasattr(_protocols, name):
            return getattr(_protocols, name)
    raise AttributeError(f"module 'typing' has no attribute '{name}'; numjit has only the commonly used parts of typing")


def get_origin(tp):
    if isinstance(tp, _Union):
        return _Union
    if isinstance(tp, (_Applied, _Alias)) or isinstance(tp, _Form) and tp._home:
        return tp.__origin__
    return None


def get_args(tp):
    return tp.__args__ if isinstance(tp, (_Applied, _Alias, _Union)) else ()


def _resolved(hint, scope, local, extras):
    if isinstance(hint, (str, ForwardRef)):
        return _resolved(eval(getattr(hint, "__forward_arg__", hint), scope, local), scope, local, extras)
    if not isinstance(hint, _Applied) or hint._form is Literal or hint._form is Annotated and extras:
        return _as_hint(hint)
    if hint._form is Annotated:
        return _resolved(hint.__args__[0], scope, local, extras)
    return hint._form[tuple(_resolved(arg, scope, local, extras) for arg in hint.__args__)]


def get_type_hints(obj, globalns=None, localns=None, include_extras=False):
    hints = {}
    for owner in obj.__mro__[::-1] if isinstance(obj, type) else (obj,):
        module = _sys.modules.get(getattr(owner, "__module__", None))
        scope = globalns or getattr(owner, "__globals__", None) or (vars(module) if module else {})
        for name, hint in getattr(owner, "__annotations__", {}).items():
            hints[name] = _resolved(hint, scope, localns, include_extras)
    return hints


def cast(typ, val):
    return val


def final(f):
    return f


overload = override = no_type_check = reveal_type = final


def assert_type(val, typ):
    return val


def assert_never(arg):
    raise AssertionError(f"Expected code to be unreachable, but got: {arg!r}")


__all__ = [name for name in globals() if name[0] != "_"]
__all__ += ["Protocol", *["Supports" + word for word in ("Int", "Float", "Complex", "Index", "Abs", "Round", "Bytes")]]
