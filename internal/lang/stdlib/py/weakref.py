"""References that are strong after all: nothing that they refer to is ever collected."""


class ref:
    __slots__ = ("_target",)

    def __init__(self, target, callback=None):
        self._target = target

    def __call__(self):
        return self._target

    def __eq__(self, other):
        return self._target == other._target if isinstance(other, ref) else NotImplemented

    def __hash__(self):
        return hash(self._target)


def proxy(target, callback=None):
    return target


ReferenceType, WeakKeyDictionary, WeakValueDictionary, WeakSet = ref, dict, dict, set
