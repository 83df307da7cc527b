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


def map_blocks(f, *arrays, halo=0, mode="none", constant_values=None, dtype=None, name=None):
    """The array whose chunks f makes from those of the arrays, each with a margin of halo.

    A run resumes only if f has a name, and then from the leftovers of any function with that name.
    """
    if not callable(f):
        raise TypeError(f"'{type(f).__name__}' object is not callable")
    nodes = [_node(a) for a in arrays]
    return Array(_chunked.map_blocks(f, nodes, halo=halo, mode=mode, constant_values=constant_values, dtype=dtype, name=name))


def _refuse(what):
    raise NotImplementedError(f"{what} has no chunked form. If the array, or a slice of it, fits in memory, load it first with .compute()")


def _plain(a):
    if isinstance(a, np.ndarray) and type(a) not in (np.ndarray, np.memmap):
        _refuse(f"an operand of the class {type(a).__name__}")
    return np.asarray(a)


def _node(x):
    return x._node if isinstance(x, Array) else _chunked.snapshot(_plain(x))


def _unwrapped(x):
    return x._node if isinstance(x, Array) else None


def _operand(x):
    return x if x is None or type(x) in _NUMBERS else _node(x)


def _array(x):
    return Array(_node(x))


def _options(keywords):
    return {name: x._node if isinstance(x, Array) else x for name, x in keywords.items()}


def _deliver(result, out, casting="same_kind", where=True):
    if out is None:
        return result
    if isinstance(out, Array):
        raise TypeError("a chunked array cannot be written to; give the result a name, or save it with to_zarr()")
    result, where = _computed((_broadcast_to(result, out.shape), where))
    np.copyto(out, result, casting=casting, where=where)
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


def _printable(x):
    """x with the values of its small arrays. The large ones only describe themselves."""
    values = iter(compute(*[a for a in _found(x) if a.nbytes <= _SMALL]))
    return _replaced(x, lambda a: next(values) if a.nbytes <= _SMALL else a)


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

    def item(self, *index):
        index = index[0] if len(index) == 1 else index
        if not isinstance(index, tuple):
            index = np.unravel_index(range(self.size)[index], self.shape)
        return self[index]._scalar().item()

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
        from numjit._functions import FUNCTIONS

        name = f"{func.__module__}.{func.__name__}".removeprefix("numpy.")
        if name not in FUNCTIONS:
            _refuse("np." + name)
        return FUNCTIONS[name](*args, **kwargs)

    def __array_ufunc__(self, ufunc, method, *inputs, out=None, **keywords):
        name = ufunc.__name__ + ("" if method == "__call__" else "." + method)
        if any(hasattr(x, "__array_ufunc__") and not isinstance(x, (Array, np.ndarray)) for x in inputs):
            return NotImplemented
        where = True if method == "reduce" else keywords.pop("where", True)
        if name == "matmul" and keywords.keys() <= {"dtype", "casting"}:
            results = [_node(inputs[0]).matmul(_node(inputs[1]), **keywords)]
        elif name in ("vecdot", "matvec", "vecmat") and keywords.keys() <= {"axis"}:
            from numjit._functions import FUNCTIONS

            results = [FUNCTIONS[name](*inputs, **keywords)._node]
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
            results = [_deliver(result, to, keywords.get("casting", "same_kind"), where) for result, to in zip(results, out)]
        elif where is not True:
            _refuse(f"{name} with where= and no out=")
        return results[0] if len(results) == 1 else tuple(results)

    def astype(self, dtype, order="K", casting="unsafe", subok=True, copy=True):
        return Array(self._node.astype(dtype, casting))

    def copy(self, order="C"):
        return self

    __copy__ = __deepcopy__ = copy

    def conj(self):
        return np.conjugate(self) if self.dtype.kind == "c" else self

    conjugate = conj

    def clip(self, min=None, max=None, out=None):
        return _deliver(Array(self._node.clip(_operand(min), _operand(max))), out)

    def round(self, decimals=0, out=None):
        return _deliver(Array(self._node.round(decimals)), out)

    def dot(self, b, out=None):
        return np.dot(self, b, out)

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
        if "mean" in keywords:
            _refuse(f"{name} with mean=")
        return _deliver(Array(getattr(_node(a), name)(**_options(keywords))), out, "unsafe")

    return function


def _broadcast_to(array, shape, subok=False):
    return Array(_node(array).broadcast_to(shape))


def _concatenate(arrays, axis=0, out=None, **keywords):
    return _deliver(Array(_chunked.concatenate([_node(a) for a in arrays], axis, **keywords)), out)


_REDUCTIONS = {}
for _names, _parameters in {
    "sum prod nansum nanprod": "axis dtype out keepdims initial where",
    "max min nanmax nanmin": "axis out keepdims initial where",
    "mean nanmean": "axis dtype out keepdims",
    "var std nanvar nanstd": "axis dtype out ddof keepdims",
    "any all": "axis out keepdims",
    "argmax argmin nanargmax nanargmin": "axis out",
}.items():
    for _name in _names.split():
        _REDUCTIONS[_name] = _reduction(_name, *_parameters.split())
        if not _name.startswith("nan"):
            setattr(Array, _name, _REDUCTIONS[_name])
