"""The functions that NumPy's pickles of generators name."""

import numpy as np

_KINDS = {name: getattr(np.random, name) for name in ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")}


def __bit_generator_ctor(bit_generator="MT19937"):
    kind = _KINDS.get(bit_generator, bit_generator)
    if kind not in _KINDS.values():
        raise ValueError(f"{bit_generator} is not a known BitGenerator module.")
    return kind()


def _bits(given):
    return given if isinstance(given, np.random.BitGenerator) else __bit_generator_ctor(given)


def __generator_ctor(bit_generator_name="MT19937", bit_generator_ctor=None):
    return np.random.Generator(_bits(bit_generator_name))


def __randomstate_ctor(bit_generator_name="MT19937", bit_generator_ctor=None):
    return np.random.RandomState(_bits(bit_generator_name))


def __pyx_unpickle_SeedSequence(kind, checksum, state):
    sequence = np.random.SeedSequence(0)
    if state is not None:
        sequence.__setstate__(state)
    return sequence
