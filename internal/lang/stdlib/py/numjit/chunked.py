"""Lazy arrays that are larger than memory, with NumPy's syntax. See docs/reference/chunked.md."""

import math
import operator

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from numjit import _chunked

__all__ = ["Array", "compute", "from_array", "map_blocks", "open", "plan", "to_zarr"]

_SMALL = 32 << 20  # the most bytes that become an ordinary array without being asked to
_NUMBERS = (int, float, complex)


def open(path):
    """The array in a Zarr folder or an .npy file. Only its metadata is read."""
    return Array(_chunked.open(path))


def from_array(a, chunks=None):
    """An ordinary or mapped array as a chunked one. It is not copied, so it must not change."""
    a = a if isinstance(a, Array) else Array(_chunked.from_array(_plain(a)))
    return a if chunks is None else a.rechunk(chunks)


def compute(*arrays, memory=None, workers=None):
    """The values of several arrays, which are computed together."""
    return _chunked.compute([_node(a) for a in arrays], memory, workers)


def plan(*arrays, memory=None, workers=None):
    """The stages that compute() would run, as text."""
    return _chunked.plan([_node(a) for a in arrays], memory, workers)


def to_zarr(a, path, *, memory=None, workers=None, **keywords):
    """Saves an array, or a list of them to a list of paths, in one plan."""
    arrays, paths = (a, path) if isinstance(path, (list, tuple)) else ([a], [path])
    nodes = [from_array(a)._node for a, _ in zip(arrays, paths, strict=True)]
    _chunked.save(nodes, paths, memory, workers, **keywords)


def map_blocks(f, *arrays, halo=0, mode="none", constant_values=None, dtype=None):
    """The array whose chunks f makes from those of the arrays, each with a margin of halo."""
    if not callable(f):
        raise TypeError(f"'{type(f).__name__}' object is not callable")
    nodes = [_node(a) for a in arrays]
    return Array(_chunked.map_blocks(f, nodes, halo=halo, mode=mode, constant_values=constant_values, dtype=dtype))


def _refuse(what):
    raise NotImplementedError(f"{what} has no chunked form. If the array, or a slice of it, fits in memory, load it first with .compute()")


def _plain(a):
    if isinstance(a, np.ndarray) and type(a) not in (np.ndarray, np.memmap):
        _refuse(f"an operand of the class {type(a).__name__}")
    return np.asarray(a)


def _node(x):
    """An ordinary operand is copied, as it may change before anything is computed."""
    if isinstance(x, Array):
        return x._node
    a = _plain(x)
    return _chunked.from_array(a if isinstance(x, np.memmap) and not a.flags.writeable else a.copy())


def _unwrapped(x):
    return x._node if isinstance(x, Array) else None


def _operand(x):
    return x if x is None or type(x) in _NUMBERS else _node(x)


def _array(x):
    return Array(_node(x))


def _options(keywords):
    return {name: x._node if isinstance(x, Array) else x for name, x in keywords.items()}


def _deliver(result, out, casting="same_kind"):
    if out is None:
        return result
    if isinstance(out, Array):
        raise TypeError("a chunked array cannot be written to; give the result a name, or save it with to_zarr()")
    np.copyto(out, _broadcast_to(result, out.shape).compute(), casting=casting)
    return out


def _replaced(x, by):
    if isinstance(x, Array):
        return by(x)
    if type(x) in (tuple, list):
        return type(x)(_replaced(item, by) for item in x)
    return {key: _replaced(item, by) for key, item in x.items()} if type(x) is dict else x


def _found(x):
    found = []
    _replaced(x, found.append)
    return found


def _computed(x):
    values = iter(compute(*_found(x)))
    return _replaced(x, lambda _: next(values))


class Array(NDArrayOperatorsMixin):
    """An expression over stored arrays, which is computed a chunk at a time when its value is needed."""

    __slots__ = ("_node",)

    def __init__(self, node):
        if not isinstance(node, _chunked.Node):
            raise TypeError("chunked arrays are made by chunked.open() and chunked.from_array()")
        self._node = node

    shape = property(lambda self: self._node.shape)
    dtype = property(lambda self: self._node.dtype)
    chunks = property(lambda self: self._node.chunks)
    ndim = property(lambda self: len(self.shape))
    size = property(lambda self: math.prod(self.shape))
    itemsize = property(lambda self: self.dtype.itemsize)
    nbytes = property(lambda self: self.size * self.itemsize)
    real = property(lambda self: Array(self._node.real))
    imag = property(lambda self: Array(self._node.imag))
    T = property(lambda self: self.transpose())
    mT = property(lambda self: self.swapaxes(-1, -2))

    def compute(self, *, memory=None, workers=None):
        """The value, as an ordinary array or a scalar."""
        return compute(self, memory=memory, workers=workers)[0]

    def plan(self, *, memory=None, workers=None):
        return plan(self, memory=memory, workers=workers)

    to_zarr = to_zarr

    def map_blocks(self, f, *others, **keywords):
        return map_blocks(f, self, *others, **keywords)

    def rechunk(self, *chunks):
        """With other chunks: a length for all axes, one for each, or a dict by axis. -1 is a whole axis."""
        chunks = chunks[0] if len(chunks) == 1 else chunks
        if isinstance(chunks, dict):
            changes, chunks = chunks, list(self.chunks)
            for axis, length in changes.items():
                chunks[_axis(axis, self.ndim)] = length
        return Array(self._node.rechunk(chunks if np.iterable(chunks) else [chunks] * self.ndim))

    def __array__(self, dtype=None, copy=None):
        if self.nbytes > _SMALL:
            raise NotImplementedError(
                f"this has no chunked form: it needs all {self.nbytes / 1e6:,.0f} MB of a chunked array in memory. "
                "Take a slice, or load it first with .compute()"
            )
        return np.asarray(self.compute(), dtype)

    def _scalar(self):
        if self.size != 1:
            raise TypeError("only a chunked array of one element can be converted to a Python scalar")
        return self.compute()

    def __bool__(self):
        if self.size != 1:
            raise ValueError("The truth value of an array with more or less than one element is ambiguous. Use a.any() or a.all()")
        return bool(self.compute())

    def __int__(self):
        return int(self._scalar())

    def __float__(self):
        return float(self._scalar())

    def __complex__(self):
        return complex(self._scalar())

    def __index__(self):
        if self.ndim or self.dtype.kind not in "iu":
            raise TypeError("only integer scalar arrays can be converted to a scalar index")
        return int(self)

    def __round__(self, ndigits=None):
        return round(self._scalar(), ndigits)

    def item(self):
        return self._scalar().item()

    def tolist(self):
        return np.asarray(self).tolist()

    def __format__(self, spec):
        return format(self._scalar(), spec) if spec else str(self)

    def __repr__(self):
        return f"chunked.Array(shape={self.shape}, dtype={self.dtype}, chunks={self.chunks})"

    def __str__(self):
        """As NumPy prints it, for which only the corners of a large array are computed."""
        options = np.get_printoptions()
        if self.size <= options["threshold"]:
            return str(self.compute())
        corners, edge = self, options["edgeitems"]
        for axis, n in enumerate(self.shape):
            if n > 2 * edge + 1:
                corners = _concatenate([corners._along(axis, slice(edge + 1)), corners._along(axis, slice(n - edge, n))], axis)
        return np.array2string(corners.compute(), threshold=0)

    def __len__(self):
        if not self.shape:
            raise TypeError("len() of unsized object")
        return self.shape[0]

    def __iter__(self):
        return iter(self.compute()) if self.nbytes <= _SMALL else (self[i] for i in range(len(self)))

    def __contains__(self, x):
        return bool((self == x).any())

    def __getitem__(self, index):
        parts = index if isinstance(index, tuple) else (index,)
        if any(isinstance(x, Array) and (x.ndim or x.dtype == bool) for x in parts):
            _refuse("indexing by a mask or an array")
        return Array(self._node.index(index))

    def __setitem__(self, index, value):
        raise TypeError("a chunked array cannot be written to; make a new one, as with np.where(mask, value, a)")

    def _along(self, axis, index):
        return self[(slice(None),) * axis + (index,)]

    def __getattr__(self, name):
        if not name.startswith("_") and hasattr(np.ndarray, name):
            raise AttributeError(f"{name} has no chunked form. If the array, or a slice of it, fits in memory, load it first with .compute()")
        raise AttributeError(f"a chunked array has no attribute '{name}'")

    def __array_function__(self, func, types, args, kwargs):
        if not all(issubclass(t, (Array, np.ndarray)) for t in types):
            return NotImplemented
        name = f"{func.__module__}.{func.__name__}".removeprefix("numpy.")
        if name not in _FUNCTIONS:
            _refuse("np." + name)
        return _FUNCTIONS[name](*args, **kwargs)

    def __array_ufunc__(self, ufunc, method, *inputs, out=None, **keywords):
        name = ufunc.__name__ + ("" if method == "__call__" else "." + method)
        if any(hasattr(x, "__array_ufunc__") and not isinstance(x, (Array, np.ndarray)) for x in inputs):
            return NotImplemented
        if name == "matmul" and not keywords:
            results = [_node(inputs[0]).matmul(_node(inputs[1]))]
        elif not _chunked.is_compiled(ufunc) or method not in ("__call__", "outer", "reduce"):
            _refuse(name)
        elif method == "reduce":
            if keywords.setdefault("axis", 0) is None:
                keywords["axis"] = tuple(range(np.ndim(inputs[0])))
            results = [_chunked.reduce(ufunc, _node(inputs[0]), **_options(keywords))]
        else:
            for keyword in keywords.keys() - {"dtype", "casting"}:
                _refuse(f"{name} with {keyword}=")
            if method == "outer":
                inputs = [_array(inputs[0])[(...,) + (None,) * np.ndim(inputs[1])], _array(inputs[1])]
            results = _chunked.apply(ufunc, [_operand(x) for x in inputs], **keywords)[: ufunc.nout]
        results = [Array(node) for node in results]
        if out is not None:
            results = [_deliver(result, to, keywords.get("casting", "same_kind")) for result, to in zip(results, out)]
        return results[0] if len(results) == 1 else tuple(results)

    def astype(self, dtype, order="K", casting="unsafe", subok=True, copy=True):
        return Array(self._node.astype(dtype, casting))

    def copy(self, order="C"):
        return self

    def conj(self):
        return np.conjugate(self) if self.dtype.kind == "c" else self

    conjugate = conj

    def clip(self, min=None, max=None, out=None):
        return _deliver(Array(self._node.clip(_operand(min), _operand(max))), out)

    def round(self, decimals=0, out=None):
        return _deliver(Array(self._node.round(decimals)), out)

    def dot(self, b, out=None):
        if self.ndim == 0 or np.ndim(b) == 0:
            return _deliver(self * _array(b), out)
        if np.ndim(b) > 2:
            _refuse("dot with more than two axes on the right, unlike @,")
        return _deliver(self @ b, out)

    def transpose(self, *axes):
        return Array(self._node.transpose(axes[0] if len(axes) == 1 else axes))

    def swapaxes(self, axis1, axis2):
        order, i, j = list(range(self.ndim)), _axis(axis1, self.ndim), _axis(axis2, self.ndim)
        order[i], order[j] = j, i
        return self.transpose(order)

    def reshape(self, *shape, order="C", copy=None):
        if order != "C":
            _refuse(f"reshaping in the order {order!r}")
        return Array(self._node.reshape(shape[0] if len(shape) == 1 else shape))

    def ravel(self, order="C"):
        return self.reshape(-1, order=order)

    flatten = ravel

    def squeeze(self, axis=None):
        return self.reshape(_stand_in(self).squeeze(axis).shape)


def _in_place(name):
    """An array never changes, so a += b only gives the name a new one, of the same dtype and shape."""
    plain = getattr(operator, f"__{name}__")

    def method(self, other):
        return _broadcast_to(plain(self, other), self.shape).astype(self.dtype, casting="same_kind")

    setattr(Array, f"__i{name}__", method)


for _name in "add sub mul matmul truediv floordiv mod pow lshift rshift and xor or".split():
    _in_place(_name)


def _stand_in(a):
    """An ordinary array with the shape and dtype of a, on which NumPy can check arguments."""
    return np.broadcast_to(np.zeros((), a.dtype), a.shape) if isinstance(a, Array) else a


def _axis(axis, ndim):
    if not -ndim <= operator.index(axis) < ndim:
        raise np.exceptions.AxisError(axis, ndim)
    return axis % ndim


def _axes(axis, ndim):
    return range(ndim) if axis is None else [_axis(i, ndim) for i in (axis if np.iterable(axis) else [axis])]


def _reduction(name, *parameters):
    def function(a, *args, **keywords):
        if len(args) > len(parameters) or keywords.keys() & parameters[: len(args)]:
            raise TypeError(f"{name}() takes {', '.join(parameters)}, each at most once")
        keywords.update(zip(parameters, args))
        out = keywords.pop("out", None)
        return _deliver(Array(getattr(_node(a), name)(**_options(keywords))), out, "unsafe")

    return function


def _broadcast_to(array, shape, subok=False):
    return Array(_node(array).broadcast_to(shape))


def _concatenate(arrays, axis=0, out=None, **keywords):
    return _deliver(Array(_chunked.concatenate([_node(a) for a in arrays], axis, **keywords)), out)


def _stack(arrays, axis=0, out=None, **keywords):
    return _deliver(Array(_chunked.stack([_node(a) for a in arrays], axis, **keywords)), out)


def _reshaped_like(function):
    return lambda a, *args, **keywords: _array(a).reshape(function(_stand_in(a), *args, **keywords).shape)


def _joined_like(raised, axis):
    def function(tup, **keywords):
        parts = [_reshaped_like(raised)(_array(a)) for a in tup]
        return _concatenate(parts, min(axis, parts[0].ndim - 1), **keywords)

    return function


def _moveaxis(a, source, destination):
    np.moveaxis(_stand_in(a), source, destination)
    source, destination = _axes(source, a.ndim), _axes(destination, a.ndim)
    order = [i for i in range(a.ndim) if i not in source]
    for to, i in sorted(zip(destination, source)):
        order.insert(to, i)
    return a.transpose(order)


def _flip(m, axis=None):
    axes = _axes(axis, m.ndim)
    return m[tuple(slice(None, None, -1 if i in axes else 1) for i in range(m.ndim))]


def _roll(a, shift, axis=None):
    if axis is None:
        return _roll(a.ravel(), shift, 0).reshape(a.shape)
    for by, i in np.broadcast(shift, axis):
        i = _axis(int(i), a.ndim)
        cut = -int(by) % max(a.shape[i], 1)
        a = _concatenate([a._along(i, slice(cut, None)), a._along(i, slice(cut))], i)
    return a


def _diff(a, n=1, axis=-1, **ends):
    for keyword in ends:
        _refuse(f"diff with {keyword}=")
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n}")
    axis = _axis(axis, a.ndim)
    for _ in range(n):
        later, earlier = a._along(axis, slice(1, None)), a._along(axis, slice(-1))
        a = later != earlier if a.dtype == bool else later - earlier
    return a


def _where(condition, *choices):
    if len(choices) != 2:
        _refuse("where without x and y")
    return Array(_chunked.where(_node(condition), _operand(choices[0]), _operand(choices[1])))


def _clip(a, a_min=None, a_max=None, out=None, *, min=None, max=None):
    return _array(a).clip(a_min if min is None else min, a_max if max is None else max, out)


def _histogram(a, bins=10, range=None, density=None, weights=None):
    weights = None if weights is None else _node(weights)
    range = None if range is None else [np.asarray(x)[()] if isinstance(x, Array) else x for x in range]
    return tuple(Array(node) for node in _node(a).histogram(**_options({"bins": bins}), range=range, density=density, weights=weights))


def _average(a, axis=None, weights=None, returned=False, *, keepdims=False):
    a = _array(a)
    if returned:
        _refuse("average with returned=")
    if weights is None:
        return a.mean(axis, keepdims=keepdims)
    weights = _array(weights)
    if weights.shape != a.shape:
        axes = [] if axis is None else _axes(axis, a.ndim)
        if not axes or weights.shape != tuple(a.shape[i] for i in axes):
            raise ValueError("Shape of weights must be consistent with shape of a along specified axis.")
        weights = weights.transpose(np.argsort(axes).tolist()).reshape([n if i in axes else 1 for i, n in enumerate(a.shape)])
    dtype = np.result_type(a.dtype, weights.dtype, *(["f8"] if a.dtype.kind in "biu" else []))
    return np.multiply(a, weights, dtype=dtype).sum(axis, keepdims=keepdims) / weights.sum(axis, dtype, keepdims=keepdims)


def _isclose(a, b, rtol=1e-05, atol=1e-08, equal_nan=False):
    if type(b) not in _NUMBERS:
        b = _array(b).astype(np.result_type(_array(b).dtype, 1.0))
    close = (abs(a - b) <= atol + rtol * abs(b)) & np.isfinite(b) | (a == b)
    return close | np.isnan(a) & np.isnan(b) if equal_nan else close


def _array_equal(a1, a2, equal_nan=False):
    a, b = _array(a1), _array(a2)
    return a.shape == b.shape and bool(((a == b) | (a != a) & (b != b) if equal_nan else a == b).all())  # noqa: PLR0124


def _nan_to_num(x, copy=True, nan=0.0, posinf=None, neginf=None):
    if x.dtype.kind == "c" or not copy:
        _refuse("nan_to_num of complex numbers, or in place,")
    if x.dtype.kind != "f":
        return x
    most = np.finfo(x.dtype).max
    posinf, neginf = most if posinf is None else posinf, -most if neginf is None else neginf
    return _where(np.isnan(x), nan, _where(x == np.inf, posinf, _where(x == -np.inf, neginf, x))).astype(x.dtype)


def _full_like(a, fill_value, dtype=None):
    fill = np.asarray(fill_value).astype(a.dtype if dtype is None else dtype)
    return _broadcast_to(fill, a.shape).rechunk(a.chunks)


def _norm(x, ord=None, axis=None, keepdims=False):
    if ord is not None and (ord != 2 or len(_axes(axis, x.ndim)) != 1):
        _refuse(f"the norm of order {ord!r}")
    x = x if x.dtype.kind in "fc" else x.astype(float)
    return np.sqrt((x.conj() * x).real.sum(axis, keepdims=keepdims))


def _of_stand_ins(function):
    return lambda *args, **keywords: function(*[_stand_in(x) for x in args], **keywords)


_FUNCTIONS = {
    "allclose": lambda a, b, *args, **keywords: bool(_isclose(a, b, *args, **keywords).all()),
    "angle": lambda z, deg=False: np.arctan2(z.imag, z.real) * (180 / math.pi if deg else 1),
    "around": Array.round,
    "array_equal": _array_equal,
    "astype": Array.astype,
    "average": _average,
    "broadcast_to": _broadcast_to,
    "clip": _clip,
    "concat": _concatenate,
    "concatenate": _concatenate,
    "copy": Array.copy,
    "count_nonzero": lambda a, axis=None, *, keepdims=False: a.astype(bool).sum(axis, keepdims=keepdims),
    "diff": _diff,
    "dot": lambda a, b, out=None: _array(a).dot(b, out),
    "dstack": _joined_like(np.atleast_3d, 2),
    "flip": _flip,
    "fliplr": lambda m: _flip(m, 1),
    "flipud": lambda m: _flip(m, 0),
    "full_like": _full_like,
    "histogram": _histogram,
    "hstack": _joined_like(np.atleast_1d, 1),
    "imag": lambda val: val.imag,
    "isclose": _isclose,
    "linalg.norm": _norm,
    "matrix_transpose": lambda x: x.mT,
    "moveaxis": _moveaxis,
    "nan_to_num": _nan_to_num,
    "ones_like": lambda a, dtype=None: _full_like(a, 1, dtype),
    "outer": lambda a, b: _array(a).ravel()[:, None] * _array(b).ravel(),
    "permute_dims": lambda a, axes=None: a.transpose(axes),
    "ptp": lambda a, axis=None, *, keepdims=False: a.max(axis, keepdims=keepdims) - a.min(axis, keepdims=keepdims),
    "ravel": Array.ravel,
    "real": lambda val: val.real,
    "reshape": lambda a, shape, order="C": a.reshape(shape, order=order),
    "roll": _roll,
    "round": Array.round,
    "squeeze": Array.squeeze,
    "stack": _stack,
    "swapaxes": Array.swapaxes,
    "transpose": lambda a, axes=None: a.transpose(axes),
    "vstack": _joined_like(np.atleast_2d, 0),
    "where": _where,
    "zeros_like": lambda a, dtype=None: _full_like(a, 0, dtype),
}
for _name in "atleast_1d atleast_2d atleast_3d expand_dims".split():
    _FUNCTIONS[_name] = _reshaped_like(getattr(np, _name))
for _name in "iscomplexobj isrealobj ndim result_type shape size".split():
    _FUNCTIONS[_name] = _of_stand_ins(getattr(np, _name))
for _names, _parameters in {
    "sum prod nansum nanprod": "axis dtype out keepdims initial where",
    "max min nanmax nanmin": "axis out keepdims initial where",
    "mean nanmean": "axis dtype out keepdims",
    "var std nanvar nanstd": "axis dtype out ddof keepdims",
    "any all": "axis out keepdims",
    "argmax argmin nanargmax nanargmin": "axis out",
}.items():
    for _name in _names.split():
        _FUNCTIONS[_name] = _reduction(_name, *_parameters.split())
        if not _name.startswith("nan"):
            setattr(Array, _name, _FUNCTIONS[_name])
_FUNCTIONS["amax"], _FUNCTIONS["amin"] = _FUNCTIONS["max"], _FUNCTIONS["min"]
