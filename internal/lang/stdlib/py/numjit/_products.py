"""NumPy's products of chunked arrays, as contractions of axes that have labels."""

import numpy as np

from numjit.chunked import _array, _axes, _axis, _broadcast_to, _deliver, _refuse


def _aligned(a, labels, order):
    """a with its axes in the order given, and one of length 1 for each label that it lacks."""
    a = a.transpose([labels.index(label) for label in order if label in labels])
    return a[tuple(slice(None) if label in labels else None for label in order)]


def _summed(a, labels, kept):
    """a summed over the axes that are not kept, and its remaining labels."""
    axes = tuple(i for i, label in enumerate(labels) if label not in kept)
    return a.sum(axes, a.dtype) if axes else a, [label for label in labels if label in kept]


def _pair(a, left, b, right, kept):
    """One axis that both have is the depth of a matrix product. All others but two make a stack, so nothing is reshaped."""
    (a, left), (b, right) = _summed(a, left, kept + right), _summed(b, right, kept + left)
    labels = left + [label for label in right if label not in left]
    depths = [label for label in left if label not in kept]
    rows, columns = [label for label in left if label not in right], [label for label in right if label not in left]
    if not depths or not rows + columns:
        return _summed(_aligned(a, left, labels) * _aligned(b, right, labels), labels, kept)
    i, k, j = (rows or ["no row"])[-1], depths[-1], (columns or ["no column"])[-1]
    stack = [label for label in labels if label not in (i, k, j)]
    return _summed(_aligned(a, left, stack + [i, k]) @ _aligned(b, right, stack + [k, j]), stack + [i, j], kept)


def _contract(operands, labels, result, stretches=lambda label: False):
    """The sum of products over the labels that the result lacks, from left to right."""
    operands, lengths = [_array(a) for a in operands], {}
    for a, own in zip(operands, labels):
        for label, n in zip(own, a.shape):
            known = lengths.setdefault(label, n)
            if known != n and not (stretches(label) and 1 in (known, n)):
                raise ValueError(f"shapes {' and '.join(str(a.shape) for a in operands)} are not aligned: {known} != {n}")
            lengths[label] = n if known == 1 else known
    dtype = np.result_type(*[a.dtype for a in operands])
    operands = [_broadcast_to(a.astype(dtype), [lengths[label] for label in own]) for a, own in zip(operands, labels)]
    a, own = operands[0], labels[0]
    for at in range(1, len(operands)):
        a, own = _pair(a, own, operands[at], labels[at], result + [label for later in labels[at + 1 :] for label in later])
    return _aligned(*_summed(a, own, result), result)


def _labels(term, ndim):
    """The letters of a term of einsum. The axes of an ellipsis get numbers, counted from its end."""
    before, dots, after = term.partition("...")
    return [*before, *range(len(before + after) - ndim if dots else 0, 0), *after]


def _einsum(subscripts, *operands, out=None, optimize=False):
    if not isinstance(subscripts, str):
        _refuse("einsum with lists of axes")
    ndim = np.ndim(np.einsum(subscripts, *[np.zeros((1,) * np.ndim(a)) for a in operands]))
    terms, arrow, result = subscripts.replace(" ", "").partition("->")
    labels = [_labels(term, np.ndim(a)) for term, a in zip(terms.split(","), operands)]
    if any(len(set(own)) < len(own) for own in labels):
        _refuse("a diagonal")
    if not arrow:
        result = "..." + "".join(sorted(c for c in terms if c.isalpha() and terms.count(c) == 1))
    return _deliver(_contract(operands, labels, _labels(result, ndim), lambda label: True), out)


def _tensordot(a, b, axes=2):
    a, b = _array(a), _array(b)
    first, second = axes if np.iterable(axes) else (range(-axes, 0), range(axes))
    first, second = _axes(first, a.ndim), _axes(second, b.ndim)
    if not len(first) == len(second) == len(set(first)) == len(set(second)):
        raise ValueError("tensordot needs as many axes of one array as of the other, each once")
    left, right = list(range(a.ndim)), [first[second.index(i)] if i in second else a.ndim + i for i in range(b.ndim)]
    return _contract([a, b], [left, right], [label for label in left + right if label not in first])


def _dot(a, b, out=None):
    return _deliver(_tensordot(a, b, (-1, max(np.ndim(b) - 2, 0)) if np.ndim(a) and np.ndim(b) else 0), out)


def _stacked(a, left, b, right, result):
    """A product over core axes, of which those before broadcast."""
    a, b = _array(a), _array(b)
    if a.ndim < len(left) or b.ndim < len(right):
        raise ValueError(f"operands of shapes {a.shape} and {b.shape} do not have enough dimensions")
    ndim = max(a.ndim - len(left), b.ndim - len(right)) + len(result)
    labels = [_labels("..." + left, a.ndim), _labels("..." + right, b.ndim)]
    return _contract([a, b], labels, _labels("..." + result, ndim), lambda label: isinstance(label, int))


def _vecdot(x1, x2, /, *, axis=-1):
    a, b = (np.moveaxis(x, _axis(axis, x.ndim), -1) for x in (_array(x1), _array(x2)))
    return _stacked(a.conj(), "k", b, "k", "")


PRODUCTS = {
    "dot": _dot,
    "einsum": _einsum,
    "inner": lambda a, b, /: _tensordot(a, b, (-1, -1) if np.ndim(a) and np.ndim(b) else 0),
    "linalg.matmul": lambda x1, x2, /: _array(x1) @ x2,
    "linalg.tensordot": _tensordot,
    "linalg.vecdot": _vecdot,
    "matvec": lambda x1, x2, /: _stacked(x1, "ik", x2, "k", "i"),
    "outer": lambda a, b, out=None: _deliver(_array(a).ravel()[:, None] * _array(b).ravel(), out),
    "tensordot": _tensordot,
    "vdot": lambda a, b, /: _vecdot(_array(a).ravel(), _array(b).ravel()),
    "vecdot": _vecdot,
    "vecmat": lambda x1, x2, /: _stacked(_array(x1).conj(), "k", x2, "kj", "j"),
}
