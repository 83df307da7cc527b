"""Numba's compiled classes, as plain ones."""


def jitclass(cls_or_spec=None, spec=None):
    return cls_or_spec if isinstance(cls_or_spec, type) else lambda cls: cls
