"""Classes whose methods follow from their annotations. The methods are compiled from text, so the tracer sees plain code."""

import sys as _sys


class FrozenInstanceError(AttributeError):
    pass


class _Marker:
    def __init__(self, name):
        self._name = name

    def __repr__(self):
        return self._name


MISSING, KW_ONLY, _FACTORY = _Marker("MISSING"), _Marker("KW_ONLY"), _Marker("<factory>")


class InitVar:
    def __init__(self, type):
        self.type = type

    def __class_getitem__(cls, type):
        return cls(type)


class Field:
    name = type = None
    _only_init = False

    def __init__(self, default, default_factory, init, repr, hash, compare, metadata, kw_only):
        self.default, self.default_factory, self.metadata, self.kw_only = default, default_factory, metadata or {}, kw_only
        self.init, self.repr, self.hash, self.compare = init, repr, hash, compare

    def __repr__(self):
        return f"Field({','.join(f'{key}={value!r}' for key, value in vars(self).items())})"


def field(*, default=MISSING, default_factory=MISSING, init=True, repr=True, hash=None, compare=True, metadata=None, kw_only=MISSING):
    if default is not MISSING and default_factory is not MISSING:
        raise ValueError("cannot specify both default and default_factory")
    return Field(default, default_factory, init, repr, hash, compare, metadata, kw_only)


def _special_hint(hint):
    """Returns the last name of a hint before any bracket, whether or not it was evaluated."""
    if isinstance(hint, InitVar) or hint is InitVar:
        return "InitVar"
    if isinstance(hint, (str, _Marker)) or type(hint).__module__ == "typing":
        return str(hint).partition("[")[0].rpartition(".")[2]
    return None


def _collect(cls, kw_only):
    found = {}
    for base in cls.__mro__[:0:-1]:
        found.update(base.__dict__.get("__dataclass_fields__", ()))
    for name, hint in cls.__annotations__.items():
        special = _special_hint(hint)
        if special in ("ClassVar", "KW_ONLY"):
            kw_only = kw_only or special == "KW_ONLY"
            found.pop(name, None)
            continue
        f = getattr(cls, name, MISSING)
        if type(f).__name__ == "member_descriptor":
            f = field()
        elif not isinstance(f, Field):
            f = field(default=f)
        elif f.default is MISSING:
            delattr(cls, name)
        else:
            setattr(cls, name, f.default)
        f.name, f.type, f._only_init = name, hint, special == "InitVar"
        if f.kw_only is MISSING:
            f.kw_only = kw_only
        if not f._only_init and type(f.default).__hash__ is None:
            raise ValueError(f"mutable default {type(f.default)} for field {name} is not allowed: use default_factory")
        found[name] = f
    for name, value in cls.__dict__.items():
        if isinstance(value, Field):
            raise TypeError(f"{name!r} is a field but has no type annotation")
    return found


def _init_source(cls, declared, frozen, slots, scope):
    positional, named, body, last_default = ["_self"], [], [], None
    for f in declared:
        param = value = f.name
        if f.default_factory is not MISSING:
            scope["_factory_" + f.name] = f.default_factory
            param, value = f"{f.name}=_FACTORY", f"_factory_{f.name}()" + (f" if {f.name} is _FACTORY else {f.name}" if f.init else "")
        elif f.default is not MISSING:
            scope["_default_" + f.name] = f.default
            param, value = f"{f.name}=_default_{f.name}", f.name if f.init else slots and "_default_" + f.name
        elif not f.init:
            value = None
        if f.init and f.kw_only:
            named.append(param)
        elif f.init:
            if param == f.name and last_default:
                raise TypeError(f"non-default argument {f.name!r} follows default argument {last_default!r}")
            last_default = f.name if param != f.name else None
            positional.append(param)
        if value and not f._only_init:
            body.append(f"_set(_self, {f.name!r}, {value})" if frozen else f"_self.{f.name} = {value}")
    if hasattr(cls, "__post_init__"):
        body.append(f"_self.__post_init__({', '.join(f.name for f in declared if f._only_init)})")
    return f"def __init__({', '.join(positional + ['*'] * bool(named) + named)}):\n " + "\n ".join(body or ["pass"])


def _tuple_source(owner, names):
    return f"({''.join(f'{owner}.{name},' for name in names)})"


def _comparison_source(word, test):
    return f"def __{word}__(self, other):\n return ({test}) if other.__class__ is self.__class__ else NotImplemented"


_printing = set()


def _repr(self):
    if id(self) in _printing:
        return "..."
    _printing.add(id(self))
    try:
        return f"{type(self).__qualname__}({', '.join(f'{f.name}={getattr(self, f.name)!r}' for f in fields(self) if f.repr)})"
    finally:
        _printing.discard(id(self))


def _freeze(cls, names):
    def guard(verb, method):
        def refuse(self, name, *value):
            if type(self) is cls or name in names:
                raise FrozenInstanceError(f"cannot {verb} field {name!r}")
            method(self, name, *value)

        return refuse

    cls.__setattr__, cls.__delattr__ = guard("assign to", object.__setattr__), guard("delete", object.__delattr__)


def _with_slots(cls, names):
    inherited = {name for base in cls.__mro__[1:] for name in base.__dict__.get("__slots__", ())}
    namespace = {key: value for key, value in cls.__dict__.items() if key not in names}
    namespace.update(__slots__=tuple(name for name in names if name not in inherited), __qualname__=cls.__qualname__)
    return type(cls)(cls.__name__, cls.__bases__, namespace)


def dataclass(cls=None, /, *, init=True, repr=True, eq=True, order=False, unsafe_hash=False, frozen=False,
              match_args=True, kw_only=False, slots=False, weakref_slot=False):
    def build(cls):
        if order and not eq:
            raise ValueError("eq must be true if order is true")
        own_hash = cls.__dict__.get("__hash__") is not None or "__hash__" in cls.__dict__ and "__eq__" not in cls.__dict__
        cls.__dataclass_fields__ = declared = _collect(cls, kw_only)
        stored = fields(cls)
        names, compared = [f.name for f in stored], [f.name for f in stored if f.compare]
        scope = {"_FACTORY": _FACTORY, "_set": object.__setattr__, "__name__": cls.__module__}
        sources = [_init_source(cls, declared.values(), frozen, slots, scope)] if init else []
        if eq:
            equal = " and ".join(f"self.{name} == other.{name}" for name in compared) or "True"
            sources.append(_comparison_source("eq", f"self is other or {equal}"))
        for word, symbol in (("lt", "<"), ("le", "<="), ("gt", ">"), ("ge", ">=")) if order else ():
            sources.append(_comparison_source(word, _tuple_source("self", compared) + symbol + _tuple_source("other", compared)))
        hashed = [f.name for f in stored if f.hash or f.hash is None and f.compare]
        sources.append(f"def __hash__(self): return hash({_tuple_source('self', hashed)})")
        methods = {"__replace__": replace, "__repr__": _repr} if repr else {"__replace__": replace}
        exec("\n".join(sources), scope, methods)
        hash_method = methods.pop("__hash__")
        if not own_hash and (eq or unsafe_hash):
            cls.__hash__ = hash_method if frozen or unsafe_hash else None
        if init:
            methods["__init__"].__qualname__ = cls.__qualname__ + ".__init__"
        if match_args:
            methods["__match_args__"] = tuple(f.name for f in declared.values() if f.init and not f.kw_only)
        for name, method in methods.items():
            if name not in cls.__dict__:
                setattr(cls, name, method)
        if slots:
            cls = _with_slots(cls, names)
        if frozen:
            _freeze(cls, names)
        if hasattr(cls, "_abc_registry"):
            _sys.modules["abc"].update_abstractmethods(cls)
        return cls

    return build if cls is None else build(cls)


def is_dataclass(obj):
    return hasattr(obj if isinstance(obj, type) else type(obj), "__dataclass_fields__")


def fields(class_or_instance):
    if not is_dataclass(class_or_instance):
        raise TypeError("must be called with a dataclass type or instance")
    return tuple(f for f in class_or_instance.__dataclass_fields__.values() if not f._only_init)


def _need_instance(obj, function):
    if isinstance(obj, type) or not is_dataclass(obj):
        raise TypeError(f"{function}() should be called on dataclass instances")


def _taken_apart(x, assemble):
    if is_dataclass(x) and not isinstance(x, type):
        return assemble([(f.name, _taken_apart(getattr(x, f.name), assemble)) for f in fields(x)])
    if isinstance(x, (list, tuple)):
        return getattr(x, "_make", type(x))([_taken_apart(item, assemble) for item in x])
    if isinstance(x, dict):
        twin = x.copy()
        for key, value in x.items():
            twin[key] = _taken_apart(value, assemble)
        return twin
    from copy import deepcopy

    return deepcopy(x)


def asdict(obj, *, dict_factory=dict):
    _need_instance(obj, "asdict")
    return _taken_apart(obj, dict_factory)


def astuple(obj, *, tuple_factory=tuple):
    _need_instance(obj, "astuple")
    return _taken_apart(obj, lambda pairs: tuple_factory([value for _, value in pairs]))


def replace(obj, /, **changes):
    _need_instance(obj, "replace")
    for f in fields(obj):
        if not f.init and f.name in changes:
            raise TypeError(f"field {f.name} is declared with init=False, it cannot be specified with replace()")
        if f.init and f.name not in changes:
            changes[f.name] = getattr(obj, f.name)
    return type(obj)(**changes)


def make_dataclass(cls_name, fields, *, bases=(), namespace=None, module=None, **options):
    specs = [(spec, "typing.Any") if isinstance(spec, str) else spec for spec in fields]
    namespace = {**(namespace or {}), **{spec[0]: spec[2] for spec in specs if len(spec) > 2}}
    namespace["__annotations__"] = {spec[0]: spec[1] for spec in specs}
    namespace["__module__"] = module or _sys._getframe(1).f_globals.get("__name__")
    return dataclass(type(cls_name, bases, namespace), **options)
