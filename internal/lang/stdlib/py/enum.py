"""Enumerations."""

import sys as _sys


class auto:
    pass


class member:
    def __init__(self, value):
        self.value = value


class nonmember(member):
    pass


class _Body(dict):
    """The namespace of an enumeration's body. It notes the members, and numbers them as they come."""

    def __init__(self, base):
        self.base, self.members = base, {}

    def __setitem__(self, name, value):
        if name in self.members:
            raise TypeError(f"{name!r} already defined as {self.members[name]!r}")
        reserved = name[0] == name[-1] == "_" and len(name) > 2 or "__" in name and name[0] == "_"
        if isinstance(value, nonmember):
            value = value.value
        elif not (reserved or hasattr(type(value), "__get__") or name in self.get("_ignore_", "").split()):
            if isinstance(value, auto):
                following = self.get("_generate_next_value_") or self.base._generate_next_value_
                value = following(name, 1, len(self.members), list(self.members.values()))
            self.members[name] = value = value.value if isinstance(value, member) else value
        dict.__setitem__(self, name, value)


class EnumType(type):
    @classmethod
    def __prepare__(meta, name, bases, **keywords):
        for base in bases:
            if getattr(base, "_member_names_", None):
                raise TypeError(f"<enum {name!r}> cannot extend {base!r}")
        return _Body(bases[-1] if bases else None)

    def __new__(meta, name, bases, body, boundary=None, **keywords):
        namespace = {key: value for key, value in body.items() if key not in body.members}
        namespace.update(_member_names_=[], _member_map_={}, _value2member_map_={})
        if "__new__" in namespace:
            namespace["_new_member_"] = staticmethod(namespace.pop("__new__"))
        cls = super().__new__(meta, name, bases, namespace, **keywords)
        cls._member_type_ = next(base for base in cls.__mro__ if "__module__" not in vars(base))
        if cls._member_type_ is not object:
            cls._adopt_text()
        for key, value in body.members.items():
            cls._define(key, value)
        return cls

    def _adopt_text(cls):
        """A mixed-in type comes first among the bases, but members still print as an enumeration's."""
        kind = cls._member_type_
        for name in ("__repr__", "__str__", "__format__"):
            if getattr(cls, name) is getattr(kind, name):
                setattr(cls, name, next(vars(base)[name] for base in cls.__mro__ if isinstance(base, EnumType) and name in vars(base)))

    def _define(cls, name, value):
        args, kind = value if isinstance(value, tuple) and cls._member_type_ is not tuple else (value,), cls._member_type_
        if hasattr(cls, "_new_member_"):
            made = cls._new_member_(cls, *args)
        else:
            made = object.__new__(cls) if kind is object else kind.__new__(cls, *args)
        if not hasattr(made, "_value_"):
            made._value_ = value if kind is object else kind(*args)
        made._name_ = name
        if cls.__init__ is not kind.__init__:
            made.__init__(*args)
        earlier = cls._find(made._value_)
        if earlier is not None:
            made = earlier
        else:
            if cls._is_listed_(made._value_):
                cls._member_names_.append(name)
            if type(made._value_).__hash__ is not None:
                cls._value2member_map_[made._value_] = made
        if name not in ("name", "value"):
            setattr(cls, name, made)
        cls._member_map_[name] = made

    def _find(cls, value):
        try:
            return cls._value2member_map_.get(value)
        except TypeError:
            return next((each for each in cls._member_map_.values() if each._value_ == value), None)

    def __call__(cls, value, *names, module=None, qualname=None, type=None, start=1, **keywords):
        if not cls._member_map_ and (names or keywords):
            module = module or _sys._getframe(1).f_globals.get("__name__")
            return cls._derive(value, names[0] if names else keywords["names"], module, type, start)
        if names:
            value = (value, *names)
        found = value if isinstance(value, cls) else cls._find(value)
        if found is None:
            found = cls._missing_(value)
        if found is None:
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        return found

    def _derive(cls, name, members, module, kind, start):
        body = _Body(cls)
        if isinstance(members, str):
            members = members.replace(",", " ").split()
        for entry in members.items() if isinstance(members, dict) else members:
            if isinstance(entry, str):
                entry = entry, cls._generate_next_value_(entry, start, len(body.members), list(body.members.values()))
            body[entry[0]] = entry[1]
        body["__module__"] = module
        return type(cls)(name, (kind, cls) if kind else (cls,), body)

    def __getitem__(cls, name):
        return cls._member_map_[name]

    def __iter__(cls):
        return iter([cls._member_map_[name] for name in cls._member_names_])

    def __reversed__(cls):
        return reversed(list(cls))

    def __len__(cls):
        return len(cls._member_names_)

    def __bool__(cls):
        return True

    def __contains__(cls, value):
        return isinstance(value, cls) or cls._find(value) is not None

    def __repr__(cls):
        return f"<{'flag' if issubclass(cls, Flag) else 'enum'} {cls.__name__!r}>"

    def __setattr__(cls, name, value):
        if name in cls._member_map_:
            raise AttributeError(f"cannot reassign member {name!r}")
        super().__setattr__(name, value)

    @property
    def __members__(cls):
        from types import MappingProxyType

        return MappingProxyType(cls._member_map_)


EnumMeta = EnumType


class _Attribute:
    """The name or the value of a member. On the class, it is the member of that name, if there is one."""

    def __init__(self, name):
        self.name, self.stored = name, f"_{name}_"

    def __get__(self, instance, owner):
        if instance is not None:
            return getattr(instance, self.stored)
        if self.name not in owner._member_map_:
            raise AttributeError(f"{owner!r} has no attribute {self.name!r}")
        return owner._member_map_[self.name]

    def __set__(self, instance, value):
        raise AttributeError(f"<enum 'Enum'> cannot set attribute {self.name!r}")


class Enum(metaclass=EnumType):
    name, value = _Attribute("name"), _Attribute("value")

    @staticmethod
    def _generate_next_value_(name, start, count, last_values):
        return max(last_values) + 1 if last_values else start

    @staticmethod
    def _is_listed_(value):
        return True

    @classmethod
    def _missing_(cls, value):
        return None

    def __repr__(self):
        return f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"

    def __str__(self):
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, spec):
        return format(str(self), spec)

    def __reduce_ex__(self, protocol):
        return type(self), (self._value_,)

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self


class ReprEnum(Enum):
    def __str__(self):
        return str(self._value_)

    def __format__(self, spec):
        return format(self._value_, spec)


class IntEnum(int, ReprEnum):
    pass


class StrEnum(str, ReprEnum):
    @staticmethod
    def _generate_next_value_(name, start, count, last_values):
        return name.lower()


def _bitwise(combine):
    def method(self, other):
        if isinstance(other, type(self)):
            return type(self)(combine(self._value_, other._value_))
        return type(self)(combine(self._value_, other)) if isinstance(self, int) and isinstance(other, int) else NotImplemented

    return method


class Flag(Enum):
    __or__ = __ror__ = _bitwise(lambda a, b: a | b)
    __and__ = __rand__ = _bitwise(lambda a, b: a & b)
    __xor__ = __rxor__ = _bitwise(lambda a, b: a ^ b)

    @staticmethod
    def _generate_next_value_(name, start, count, last_values):
        return 1 << max(last_values).bit_length() if last_values else start

    @staticmethod
    def _is_listed_(value):
        return value > 0 and value & (value - 1) == 0

    @classmethod
    def _missing_(cls, value):
        if not isinstance(value, int):
            return None
        known = sum(each._value_ for each in cls)
        if value < 0:
            return cls(value & known)
        unknown = value & ~known
        if unknown and not issubclass(cls, int):
            return None
        made = int.__new__(cls, value) if issubclass(cls, int) else object.__new__(cls)
        made._value_ = value
        names = [each._name_ for each in made]
        made._name_ = "|".join(names + [str(unknown)] * bool(unknown)) if names else None
        cls._value2member_map_[value] = made
        return made

    def __invert__(self):
        return type(self)(~self._value_)

    def __iter__(self):
        return iter([each for each in type(self) if each._value_ & self._value_])

    def __len__(self):
        return self._value_.bit_count()

    def __bool__(self):
        return self._value_ != 0

    def __contains__(self, other):
        return other._value_ & ~self._value_ == 0

    def __repr__(self):
        return Enum.__repr__(self) if self._name_ else f"<{type(self).__name__}: {self._value_}>"

    def __str__(self):
        return Enum.__str__(self) if self._name_ else f"{type(self).__name__}({self._value_})"


class IntFlag(int, ReprEnum, Flag):
    __or__, __and__, __xor__, __invert__ = Flag.__or__, Flag.__and__, Flag.__xor__, Flag.__invert__
    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__


def unique(cls):
    aliases = [f"{name} -> {each._name_}" for name, each in cls._member_map_.items() if name != each._name_]
    if aliases:
        raise ValueError(f"duplicate values found in {cls!r}: {', '.join(aliases)}")
    return cls
