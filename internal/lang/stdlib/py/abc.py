"""Abstract base classes."""

_registrations = 0


def abstractmethod(function):
    function.__isabstractmethod__ = True
    return function


def abstractproperty(function):
    return property(abstractmethod(function))


def abstractclassmethod(function):
    return classmethod(abstractmethod(function))


def abstractstaticmethod(function):
    return staticmethod(abstractmethod(function))


def get_cache_token():
    return _registrations


def _is_abstract(member):
    return getattr(member, "__isabstractmethod__", False)


def update_abstractmethods(cls):
    names = {name for name, member in cls.__dict__.items() if _is_abstract(member)}
    for base in cls.__bases__:
        for name in getattr(base, "__abstractmethods__", ()):
            if _is_abstract(getattr(cls, name, None)):
                names.add(name)
    cls.__abstractmethods__ = frozenset(names)
    return cls


class ABCMeta(type):
    def __new__(meta, name, bases, namespace, /, **keywords):
        namespace = {**namespace, "_abc_registry": [], "_abc_answers": {}}
        return update_abstractmethods(super().__new__(meta, name, bases, namespace, **keywords))

    def register(cls, subclass):
        global _registrations
        if not isinstance(subclass, type):
            raise TypeError("Can only register classes")
        cls._abc_registry.append(subclass)
        _registrations += 1
        return subclass

    def __instancecheck__(cls, instance):
        return cls.__subclasscheck__(type(instance))

    def __subclasscheck__(cls, subclass):
        known = cls._abc_answers.get(subclass)
        if known is not None and known[0] == _registrations:
            return known[1]
        if not isinstance(subclass, type):
            raise TypeError("issubclass() arg 1 must be a class")
        answer = cls.__subclasshook__(subclass)
        if answer is NotImplemented:
            answer = cls in subclass.__mro__ or issubclass(subclass, (*cls._abc_registry, *cls.__subclasses__()))
        cls._abc_answers[subclass] = _registrations, answer
        return answer


class ABC(metaclass=ABCMeta):
    __slots__ = ()
