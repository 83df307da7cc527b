"""np.memmap: an array whose elements lie in a file."""

import numpy as np
from numpy._arrays import is_mapped, map_file

_MODES = {"readonly": "r", "copyonwrite": "c", "readwrite": "r+", "write": "w+"}


class memmap(np.ndarray):
    __module__ = "numpy"
    __array_priority__ = -100.0
    __array_decays__ = True  # what is computed from a map is a plain array, and stays fused

    _mmap = filename = offset = mode = None

    def __new__(cls, filename, dtype=np.uint8, mode="r+", offset=0, shape=None, order="C"):
        mapped = map_file(filename, dtype, mode, offset, shape, order)
        return mapped if cls is memmap else mapped.view(cls)

    def __array_finalize__(self, obj):
        if isinstance(obj, memmap) and is_mapped(self):
            self._mmap, self.filename, self.offset, self.mode = obj._mmap, obj.filename, obj.offset, obj.mode

    def flush(self):
        if self._mmap is not None:
            self._mmap.flush()


def _describe(array, file, filename, offset, mode):
    if isinstance(filename, str) and not filename.startswith("/"):
        import os

        filename = os.path.abspath(filename)
    mapped = array.view(memmap)
    mapped._mmap, mapped.filename, mapped.offset, mapped.mode = file, filename, offset, _MODES.get(mode, mode)
    return mapped
