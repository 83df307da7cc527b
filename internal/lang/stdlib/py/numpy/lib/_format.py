"""The parts of an .npy file, one at a time."""

import io

import numpy as np
from numpy.lib import _npy

MAGIC_PREFIX, MAGIC_LEN, ARRAY_ALIGN, BUFFER_SIZE, GROWTH_AXIS_MAX_DIGITS = b"\x93NUMPY", 8, 64, 2**18, 21
EXPECTED_KEYS = {"descr", "fortran_order", "shape"}
_HEADER_LIMIT = 10000


def magic(major, minor):
    if not (0 <= major <= 255 and 0 <= minor <= 255):
        raise ValueError("the parts of a version must be from 0 to 255")
    return MAGIC_PREFIX + bytes([major, minor])


def _read(fp, size, what):
    data = b""
    while len(data) < size:
        if not (more := fp.read(size - len(data))):
            raise ValueError(f"EOF: reading {what}, expected {size} bytes got {len(data)}")
        data += more
    return data


def read_magic(fp):
    start = _read(fp, MAGIC_LEN, "magic string")
    if start[:-2] != MAGIC_PREFIX:
        raise ValueError(f"the magic string is not correct; expected {MAGIC_PREFIX!r}, got {start[:-2]!r}")
    return start[-2], start[-1]


def _length_size(major):
    return 2 if major == 1 else 4


def _read_header(fp, major, limit):
    length = _read(fp, _length_size(major), "array header length")
    size = int.from_bytes(length, "little")
    if size > limit:
        raise ValueError(f"the header is {size} bytes long, above the limit of {limit} (max_header_size)")
    return _npy.decode(magic(major, 0) + length + _read(fp, size, "array header"), limit)


def read_array_header_1_0(fp, max_header_size=_HEADER_LIMIT):
    return _read_header(fp, 1, max_header_size)


def read_array_header_2_0(fp, max_header_size=_HEADER_LIMIT):
    return _read_header(fp, 2, max_header_size)


def read_array(fp, allow_pickle=False, pickle_kwargs=None, *, max_header_size=_HEADER_LIMIT):
    try:
        array = np.load(fp, allow_pickle=allow_pickle, max_header_size=2**31 if allow_pickle else max_header_size, **pickle_kwargs or {})
    except EOFError as error:
        raise ValueError(f"EOF: {error}") from None
    if not isinstance(array, np.ndarray):
        raise ValueError("the magic string is not correct: this is no .npy file")
    return array


def drop_metadata(dtype, /):
    plain = np.empty(0, dtype).dtype
    return np.dtype((plain, dtype.shape)) if dtype.shape else plain


def header_data_from_array_1_0(array):
    return {"shape": array.shape, "fortran_order": array.flags.fnc, "descr": np.lib.format.dtype_to_descr(array.dtype)}


def _reframed(file, major):
    """Reads a header from a file, and returns it in the given version."""
    written, _ = read_magic(file)
    text = file.read(int.from_bytes(file.read(_length_size(written)), "little"))
    if written != major:
        text = text.decode("utf-8" if written == 3 else "latin1").encode("utf-8" if major == 3 else "latin1")
        text = text.rstrip() + b" " * (GROWTH_AXIS_MAX_DIGITS - 1)
        text += b" " * (-(MAGIC_LEN + _length_size(major) + len(text) + 1) % ARRAY_ALIGN) + b"\n"
    if len(text) >> 8 * _length_size(major):
        raise ValueError(f"Header length {len(text)} too big for version={major, 0}")
    return magic(major, 0) + len(text).to_bytes(_length_size(major), "little") + text


def _write_header(fp, d, major):
    if missing := EXPECTED_KEYS - d.keys():
        raise ValueError(f"the header lacks {sorted(missing)}")
    fp.write(_reframed(io.BytesIO(_npy.encode(np.lib.format.descr_to_dtype(d["descr"]), d["shape"], d["fortran_order"])), major))


def write_array_header_1_0(fp, d):
    _write_header(fp, d, 1)


def write_array_header_2_0(fp, d):
    _write_header(fp, d, 2)


def write_array(fp, array, version=None, allow_pickle=True, pickle_kwargs=None):
    if version is None:
        np.save(fp, array, allow_pickle)
        return
    if version not in ((1, 0), (2, 0), (3, 0)):
        raise ValueError(f"we only support format version (1,0), (2,0), and (3,0), not {version}")
    file = io.BytesIO()
    np.save(file, array, allow_pickle)
    file.seek(0)
    fp.write(_reframed(file, version[0]))
    fp.write(file.read())
