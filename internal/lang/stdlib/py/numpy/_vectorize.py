"""np.vectorize. Its loops are written in the script language, so that the tracer compiles them with the function."""

import numpy as np

_UNSET = np._NoValue


def _parse(signature):
    """Returns the names of the core axes of each input, and of each output."""
    sides = "".join(signature.split()).split("->")
    if len(sides) == 2 and all(side[:1] + side[-1:] == "()" for side in sides):
        sides = [[tuple(group.split(",")) if group else () for group in side[1:-1].split("),(")] for side in sides]
        if all(name.replace("_", "a").isalnum() for side in sides for group in side for name in group):
            return sides
    raise ValueError(f"not a valid gufunc signature: {signature}")


def _record(sizes, shape, names):
    """Notes the lengths of the core axes at the end of a shape, which must agree with those already seen."""
    if len(shape) < len(names):
        raise ValueError(f"{len(shape)}-dimensional argument does not have enough dimensions for all core dimensions {names!r}")
    for name, length in zip(names, shape[len(shape) - len(names) :]):
        if sizes.setdefault(name, length) != length:
            raise ValueError(f"inconsistent size for core dimension {name!r}: {length!r} vs {sizes[name]!r}")


def _open_type(spec):
    """Text is as long as the results need."""
    dtype = np.dtype(spec)
    return dtype.char if dtype.kind in "SU" else dtype


def _stretched(a, shape):
    return a if a.shape == shape else np.broadcast_to(a, shape)


def _map(function, columns):
    if len(columns) == 1:
        return [function(x) for x in columns[0]]
    if len(columns) == 2:
        return [function(x, y) for x, y in zip(columns[0], columns[1])]
    return [function(*row) for row in zip(*columns)]


def _gather(results, dtype, shape):
    if np.dtype(dtype).kind == "O":
        return np.fromiter(results, dtype, len(results)).reshape(shape)
    array = np.array(results, dtype)
    if array.ndim != 1:
        raise ValueError("setting an array element with a sequence.")
    return array.reshape(shape)


class vectorize:
    __module__ = "numpy"

    def __init__(self, pyfunc=_UNSET, otypes=None, doc=None, excluded=None, cache=False, signature=None):
        if pyfunc is not _UNSET and not callable(pyfunc):
            raise TypeError("When used as a decorator, only accepts keyword arguments.")
        if isinstance(otypes, str):
            for code in otypes:
                if code not in np.typecodes["All"]:
                    raise ValueError(f"Invalid otype specified: {code}")
        elif np.iterable(otypes):
            otypes = [_open_type(spec) for spec in otypes]
        elif otypes is not None:
            raise ValueError("Invalid otype specification")
        self.otypes, self.excluded, self.cache, self.signature = otypes, set(excluded or ()), cache, signature
        self._cores, self._doc = None if signature is None else _parse(signature), doc
        self._adopt(pyfunc)

    def _adopt(self, pyfunc):
        self.pyfunc = pyfunc
        self.__doc__ = getattr(pyfunc, "__doc__", None) if self._doc is None else self._doc
        if hasattr(pyfunc, "__name__"):
            self.__name__ = pyfunc.__name__

    def __call__(self, *args, **kwargs):
        if self.pyfunc is _UNSET:
            if kwargs or len(args) != 1:
                raise TypeError("vectorize was given no function, and so takes one")
            self._adopt(args[0])
            return self
        function = self.pyfunc
        if kwargs or self.excluded:
            function, args = self._without_excluded(list(args), kwargs)
        if not args:
            return function()
        arrays = [np.asanyarray(x) for x in args]
        outputs = self._by_core(function, arrays) if self._cores else self._by_element(function, arrays)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def _without_excluded(self, args, kwargs):
        """Returns the function of the arguments that are taken apart, and those."""
        places = [i for i in range(len(args)) if i not in self.excluded]
        names = [name for name in kwargs if name not in self.excluded]

        def function(*values):
            for i, value in zip(places, values):
                args[i] = value
            kwargs.update(zip(names, values[len(places) :]))
            return self.pyfunc(*args, **kwargs)

        return function, [args[i] for i in places] + [kwargs[name] for name in names]

    def _by_element(self, function, arrays):
        """The dtypes come from a call with NumPy's scalars, and the values from calls with Python's."""
        otypes, first = self.otypes, []
        if otypes is None:
            if any(a.size == 0 for a in arrays):
                raise ValueError("cannot call `vectorize` on size 0 inputs unless `otypes` is set")
            result = function(*[np.asarray(a).flat[0] for a in arrays])
            otypes = [_open_type(np.asarray(x).dtype) for x in (result if isinstance(result, tuple) else (result,))]
            first = [result] if self.cache else []
        if any(type(a) is not np.ndarray for a in arrays):  # a ufunc lets their classes shape the result
            outputs = np.frompyfunc(function, len(arrays), len(otypes))(*arrays)
            return [np.asanyarray(x, dtype) for x, dtype in zip(outputs if len(otypes) > 1 else (outputs,), otypes)]
        arrays = np.broadcast_arrays(*arrays)
        results = first + _map(function, [a.ravel()[len(first) :].tolist() for a in arrays])
        if len(otypes) == 1:
            return [_gather(results, otypes[0], arrays[0].shape)]
        if any(len(row) != len(otypes) for row in results):
            raise ValueError(f"wrong number of outputs from pyfunc: expected {len(otypes)}")
        return [_gather([row[i] for row in results], dtype, arrays[0].shape) for i, dtype in enumerate(otypes)]

    def _by_core(self, function, arrays):
        inputs, cores = self._cores
        if len(arrays) != len(inputs):
            raise TypeError(f"wrong number of positional arguments: expected {len(inputs)}, got {len(arrays)}")
        sizes, outputs = {}, None
        for a, names in zip(arrays, inputs):
            _record(sizes, a.shape, names)
        outer = np.broadcast_shapes(*[a.shape[: a.ndim - len(names)] for a, names in zip(arrays, inputs)])
        arrays = [_stretched(a, outer + a.shape[a.ndim - len(names) :]) for a, names in zip(arrays, inputs)]

        def allocate(likes, otypes):
            shapes = [outer + tuple(sizes[name] for name in names) for names in cores]
            return [np.empty_like(like, dtype, "C", shape=shape) for like, dtype, shape in zip(likes, otypes, shapes)]

        for index in np.ndindex(outer):
            results = function(*[a[index] for a in arrays])
            results = results if isinstance(results, tuple) else (results,)
            if len(results) != len(cores):
                raise ValueError(f"wrong number of outputs from pyfunc: expected {len(cores)}, got {len(results)}")
            if outputs is None:
                for result, names in zip(results, cores):
                    _record(sizes, np.shape(result), names)
                outputs = allocate(results, self.otypes or [None] * len(cores))
            for output, result in zip(outputs, results):
                output[index] = result
        if outputs is not None:
            return outputs
        if self.otypes is None:
            raise ValueError("cannot call `vectorize` on size 0 inputs unless `otypes` is set")
        if any(name not in sizes for names in cores for name in names):
            raise ValueError("cannot call `vectorize` with a signature including new output dimensions on size 0 inputs")
        return allocate([0] * len(cores), self.otypes)
