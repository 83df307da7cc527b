"""The types of Numba's signatures."""

import numba as _numba

globals().update((name, value) for name, value in vars(_numba).items() if isinstance(value, _numba._Type))
Array = Tuple = UniTuple = ListType = DictType = unicode_type = string = _numba.void
