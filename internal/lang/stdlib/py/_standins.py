"""The attributes of modules that have no text of their own."""

import sys


class _Lacking(type):
    def __call__(cls, *args, **keywords):
        raise NotImplementedError(cls._refusal)

    def __getattr__(cls, name):
        if name.startswith("_"):
            raise AttributeError(name)
        raise NotImplementedError(cls._refusal)


def lacking(module, why):
    """Editors add imports that a program never uses. So each name can be imported, derived from and caught, and fails when it is used."""

    def attribute(name):
        if name == "__all__":
            raise ImportError(f"cannot import * from {module!r}: {why}")
        if name.startswith("__"):
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        made = _Lacking(name, (Exception,), {"__module__": module, "_refusal": f"{module}.{name}: {why}"})
        setattr(sys.modules[module], name, made)
        return made

    return attribute


def forwarding(module, home):
    def attribute(name):
        for whole in (f"{module}.{name}", home):
            try:
                __import__(whole)
            except ModuleNotFoundError:
                continue
            found = sys.modules[whole]
            if whole != home:
                return found
            if name == "__all__":
                return getattr(found, name, [one for one in dir(found) if one[0] != "_"])
            if hasattr(found, name):
                return getattr(found, name)
        raise AttributeError(f"module {module!r} has no attribute {name!r}: in numjit it has only the names of {home}")

    return attribute
