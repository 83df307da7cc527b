"""Functions that rearrange the fields of structured arrays."""

import itertools
import math

import numpy as np

__all__ = """append_fields apply_along_fields assign_fields_by_name drop_fields find_duplicates flatten_descr get_fieldstructure get_names
get_names_flat join_by merge_arrays rec_append_fields rec_drop_fields rec_join recursive_fill_fields rename_fields repack_fields require_fields
stack_arrays structured_to_unstructured unstructured_to_structured""".split()


# Dtypes.


def get_names(adtype):
    return tuple(name if adtype[name].names is None else (name, get_names(adtype[name])) for name in adtype.names)


def get_names_flat(adtype):
    return tuple(each for name in adtype.names for each in (name, *(() if adtype[name].names is None else get_names_flat(adtype[name]))))


def flatten_descr(ndtype):
    if ndtype.names is None:
        return (("", ndtype),)
    return tuple(each for name in ndtype.names for each in (((name, ndtype[name]),) if ndtype[name].names is None else flatten_descr(ndtype[name])))


def get_fieldstructure(adtype, lastname=None, parents=None):
    parents = {} if parents is None else parents
    for name in adtype.names:
        parents[name] = [*parents.get(lastname, ()), lastname] if lastname else []
        if adtype[name].names is not None:
            get_fieldstructure(adtype[name], name, parents)
    return parents


def _label(dtype, name):
    return (dtype.fields[name][2], name) if len(dtype.fields[name]) == 3 else name


def _fields(dtype):
    """Lists the fields as np.dtype takes them. Any other dtype is one field without a name."""
    return [("", dtype)] if dtype.names is None else [(_label(dtype, name), dtype[name]) for name in dtype.names]


def repack_fields(a, align=False, recurse=False):
    if not isinstance(a, np.dtype):
        return a.astype(repack_fields(a.dtype, align, recurse), copy=False)
    if a.names is None:
        return a
    return np.dtype([(label, repack_fields(each, align, True) if recurse else each) for label, each in _fields(a)], align=align)


# Copying by name.


def recursive_fill_fields(input, output):
    for name in output.dtype.names:
        if name in (input.dtype.fields or ()):
            if input.dtype[name].names is None:
                output[name][: len(input)] = input[name]
            else:
                recursive_fill_fields(input[name], output[name])
    return output


def assign_fields_by_name(dst, src, zero_unassigned=True):
    if dst.dtype.names is None:
        dst[...] = src
        return
    for name in dst.dtype.names:
        if name in src.dtype.names:
            assign_fields_by_name(dst[name], src[name], zero_unassigned)
        elif zero_unassigned:
            dst[name] = 0


def require_fields(array, required_dtype):
    result = np.empty(array.shape, required_dtype)
    assign_fields_by_name(result, array)
    return result


def _finished(records, usemask, asrecarray, defaults=None):
    """Gives records, which may be masked, the class that was asked for."""
    for name, value in (defaults or {}).items():
        if name in records.dtype.names:
            records.fill_value[name] = value
            records.data[name][records.mask[name]] = value
    if usemask and isinstance(records, np.ma.MaskedArray):
        if asrecarray:
            from numpy.ma.mrecords import MaskedRecords

            return records.view(MaskedRecords)
        return records
    records = records.filled() if hasattr(records, "filled") else records
    return records.view(np.recarray) if asrecarray else records


def _without(dtype, dropped):
    kept = []
    for name in dtype.names:
        inner = dtype[name] if dtype[name].names is None else _without(dtype[name], dropped)
        if name not in dropped and (inner.names is None or inner.names):
            kept.append((name, inner))
    return np.dtype(kept)


def drop_fields(base, drop_names, usemask=True, asrecarray=False):
    dtype = _without(base.dtype, {drop_names} if isinstance(drop_names, str) else set(drop_names))
    records = require_fields(np.asarray(base), dtype)
    return records.view(np.recarray) if asrecarray else records


def rec_drop_fields(base, drop_names):
    return drop_fields(base, drop_names, False, True)


def _renamed(dtype, names):
    if dtype.names is None:
        return dtype
    formats, offsets = [_renamed(dtype[name], names) for name in dtype.names], [dtype.fields[name][1] for name in dtype.names]
    return np.dtype({"names": [names.get(name, name) for name in dtype.names], "formats": formats, "offsets": offsets, "itemsize": dtype.itemsize})


def rename_fields(base, namemapper):
    return base.view(_renamed(base.dtype, namemapper))


# Arrays side by side, and end to end.


def _columns(a, flatten):
    """Yields the label and the values of each field that an array adds to a merged one."""
    if a.dtype.names is None:
        yield "", a
    elif flatten:
        for name in a.dtype.names:
            yield from _columns(a[name], True) if a.dtype[name].names is not None else [(name, a[name])]
    elif len(a.dtype.names) == 1:
        yield _label(a.dtype, a.dtype.names[0]), a[a.dtype.names[0]]
    else:
        yield "", a


def _side_by_side(columns, fill_value, usemask, asrecarray):
    """Makes records of columns. Those that end early are filled up, and masked there."""
    dtype = np.dtype([(label, values.dtype, values.shape[1:]) for label, values in columns])
    records = np.zeros(max(len(values) for _, values in columns), dtype)
    if usemask:
        records = np.ma.MaskedArray(records)
    for name, (_, values) in zip(dtype.names, columns):
        field = records[name]
        if len(values) < len(records):
            field[len(values) :] = np.ma.core._check_fill_value(fill_value, values.dtype)
            if usemask:
                field[len(values) :] = np.ma.masked
        field[: len(values)] = values if usemask or not hasattr(values, "filled") else values.data
    return _finished(records, usemask, asrecarray)


def merge_arrays(seqarrays, fill_value=-1, flatten=False, usemask=False, asrecarray=False):
    if not isinstance(seqarrays, (np.ndarray, np.void)) and len(seqarrays) == 1:
        seqarrays = np.asanyarray(seqarrays[0])
    if isinstance(seqarrays, (np.ndarray, np.void)):
        if seqarrays.dtype.names is not None and not flatten:
            records = np.asanyarray(seqarrays).ravel()
            return _finished(np.ma.asanyarray(records) if usemask else np.asarray(records), usemask, asrecarray)
        seqarrays = [seqarrays]
    columns = [column for a in seqarrays for column in _columns(np.asanyarray(a).ravel(), flatten)]
    return _side_by_side(columns, fill_value, usemask, asrecarray)


def append_fields(base, names, data, dtypes=None, fill_value=-1, usemask=True, asrecarray=False):
    if isinstance(names, str):
        names, data = [names], [data]
    elif len(names) != len(data):
        raise ValueError("The number of arrays does not match the number of names")
    dtypes = list(dtypes) if isinstance(dtypes, (list, tuple)) else [dtypes]
    if len(dtypes) not in (1, len(data)):
        raise ValueError("The dtypes argument must be None, a dtype, or a list.")
    base = np.asanyarray(base).ravel()
    columns = [("", base)] if base.dtype.names is None else [(_label(base.dtype, name), base[name]) for name in base.dtype.names]
    added = [(name, np.asanyarray(values, dtype).ravel()) for name, values, dtype in zip(names, data, dtypes * len(data))]
    if added and not usemask:  # fill_value only evens out the new fields: any other gap gets the default of its dtype
        evened = _side_by_side([(name, values.filled() if hasattr(values, "filled") else values) for name, values in added], fill_value, False, False)
        added, fill_value = [(label, evened[name]) for (label, _), name in zip(added, evened.dtype.names)], None
    return _side_by_side(columns + added, fill_value, usemask, asrecarray)


def rec_append_fields(base, names, data, dtypes=None):
    return append_fields(base, names, data, dtypes, usemask=False, asrecarray=True)


def stack_arrays(arrays, defaults=None, usemask=True, asrecarray=False, autoconvert=False):
    if isinstance(arrays, np.ndarray) or len(arrays) == 1:
        return arrays if isinstance(arrays, np.ndarray) else arrays[0]
    arrays, types = [np.asanyarray(a).ravel() for a in arrays], {}
    for a in arrays:
        for label, dtype in _fields(a.dtype):
            if types.setdefault(label, dtype) != dtype:
                if not autoconvert:
                    raise TypeError(f"Incompatible type '{types[label]}' <> '{dtype}'")
                types[label] = np.promote_types(types[label], dtype)
    if list(types) == [""]:
        return _finished(np.ma.concatenate(arrays), usemask, asrecarray)
    records, start = np.ma.masked_all(sum(map(len, arrays)), list(types.items())), 0
    for a in arrays:
        for label, _ in _fields(a.dtype):
            name = records.dtype.names[list(types).index(label)]
            records[name][start : start + len(a)] = a[name] if label else a
        start += len(a)
    return _finished(records, usemask, asrecarray, defaults)


# Keys.


def find_duplicates(a, key=None, ignoremask=True, return_index=False):
    a = values = np.ma.asanyarray(a).ravel()
    for name in [*get_fieldstructure(a.dtype)[key], key] if key else ():
        values = values[name]
    order = values.argsort(kind="stable")
    ordered = values[order]
    keys = ordered.filled()
    repeats = keys[1:] == keys[:-1]
    if ignoremask:
        repeats &= ~np.broadcast_to(ordered.recordmask, len(a))[1:]
    found = order[np.append(repeats, False) | np.append(False, repeats)] if len(a) else order
    return (a[found], found) if return_index else a[found]


def join_by(key, r1, r2, jointype="inner", r1postfix="1", r2postfix="2", defaults=None, usemask=True, asrecarray=False):
    if jointype not in ("inner", "outer", "leftouter"):
        raise ValueError(f"The 'jointype' argument should be in 'inner', 'outer' or 'leftouter' (got '{jointype}' instead)")
    key, r1, r2 = [key] if isinstance(key, str) else list(key), r1.ravel(), r2.ravel()
    if len(set(key)) != len(key):
        raise ValueError(f"duplicate join key in {key}")
    for side, records in ("r1", r1), ("r2", r2):
        if missing := [name for name in key if name not in records.dtype.names]:
            raise ValueError(f"{side} does not have key field {missing[0]!r}")
    shared = set(r1.dtype.names) & set(r2.dtype.names) - set(key)
    if shared and r1postfix == r2postfix:
        raise ValueError("r1 and r2 contain common names, so r1postfix and r2postfix must differ")

    key_type = [(name, np.promote_types(r1.dtype[name], r2.dtype[name])) for name in r1.dtype.names if name in key]
    keys = np.ma.masked_all(len(r1) + len(r2), key_type)
    for name in key:
        keys[name] = np.ma.concatenate([r1[name], r2[name]])
    sources = []  # the name of each other field, and where it is from
    for name in r1.dtype.names:
        if name in shared:
            sources += [(name + r1postfix, 0, name), (name + r2postfix, 1, name)]
        elif name not in key:
            sources.append((name, 0, name))
    sources += [(name, 1, name) for name in r2.dtype.names if name not in r1.dtype.names]

    ranks = _ranks(keys, key)
    rows = _matching_rows(ranks[: len(r1)], ranks[len(r1) :], jointype)
    result = np.ma.masked_all(len(rows[0]), key_type + [(label, (r1, r2)[side].dtype[name]) for label, side, name in sources])
    for name in key:
        result[name] = keys[name][np.where(rows[0] >= 0, rows[0], rows[1] + len(r1))]
    for label, side, name in sources:
        present = rows[side] >= 0
        result[label][present] = (r1, r2)[side][name][rows[side][present]]
    return _finished(result, usemask, asrecarray, defaults)


def _ranks(keys, names):
    """Numbers masked records in the order of some fields. Masked values equal one another, and come last."""
    columns = [("", part) for name in names for part in (keys.mask[name], keys[name].filled())]
    return np.unique(_side_by_side(columns, None, False, False), return_inverse=True)[1]


def _matching_rows(left, right, jointype):
    """Returns the row on each side, or -1, for each row of a join of two columns of integers, in their order."""
    order = np.argsort(right, kind="stable")
    first, last = (np.searchsorted(right[order], left, side) for side in ("left", "right"))
    counts = last - first if jointype == "inner" else np.maximum(last - first, 1)
    from_left = np.repeat(np.arange(len(left)), counts)
    within = np.arange(len(from_left)) - np.repeat(np.cumsum(counts) - counts, counts)
    from_right = np.where((last > first)[from_left], np.append(order, -1)[first[from_left] + within], -1)
    lone = np.flatnonzero(~np.isin(right, left)) if jointype == "outer" else np.arange(0)
    by_key = np.argsort(np.concatenate([left[from_left], right[lone]]), kind="stable")
    return np.concatenate([from_left, np.full(len(lone), -1)])[by_key], np.concatenate([from_right, lone])[by_key]


def rec_join(key, r1, r2, jointype="inner", r1postfix="1", r2postfix="2", defaults=None):
    return join_by(key, r1, r2, jointype, r1postfix, r2postfix, defaults, False, True)


# Fields as a last axis.


def _scalars(dtype, offset=0):
    """Lists the dtype, the count and the offset of each run of scalars in a record."""
    base, count = dtype.base, math.prod(dtype.shape)
    if base.names is None:
        return [(base, count, offset)]
    return [run for i in range(count) for name in base.names for run in _scalars(base[name], offset + i * base.itemsize + base.fields[name][1])]


def _run(records, dtype, count, offset):
    """Returns a view of a run of scalars, along a last axis."""
    return records.view({"names": ["run"], "formats": [(dtype, (count,))], "offsets": [offset], "itemsize": records.itemsize})["run"]


def _evenly_spaced(records, runs, dtype):
    """Returns a view of all the scalars along a last axis, or None if they do not allow one."""
    offsets = [offset + i * dtype.itemsize for _, count, offset in runs for i in range(count)]
    steps = {later - earlier for earlier, later in itertools.pairwise(offsets)}
    if not offsets or len(steps) > 1 or dtype.hasobject or any(each != dtype for each, _, _ in runs):
        return None
    first = _run(records, dtype, 1, offsets[0])
    return np.lib.stride_tricks.as_strided(first, (*records.shape, len(offsets)), (*records.strides, steps.pop() if steps else dtype.itemsize))


def structured_to_unstructured(arr, dtype=None, copy=False, casting="unsafe"):
    if arr.dtype.names is None:
        raise ValueError("arr must be a structured array")
    if hasattr(arr, "_mask"):
        return np.ma.MaskedArray(structured_to_unstructured(arr.data, dtype, copy, casting), structured_to_unstructured(arr.mask, bool, copy))
    runs, records = _scalars(arr.dtype), np.asarray(arr)
    if not runs:
        raise (ValueError if dtype is None else NotImplementedError)("arr has no fields")
    dtype = np.result_type(*(each for each, _, _ in runs)) if dtype is None else np.dtype(dtype)
    result = None if copy else _evenly_spaced(records, runs, dtype)
    if result is None:
        result = np.concatenate([_run(records, *run) for run in runs], -1, dtype=dtype, casting=casting)
    return result if type(arr) is np.ndarray or not isinstance(arr, np.ndarray) else arr.__array_wrap__(result)


def unstructured_to_structured(arr, dtype=None, names=None, align=False, copy=False, casting="unsafe"):
    if arr.ndim == 0:
        raise ValueError("arr must have at least one dimension")
    if arr.shape[-1] == 0:
        raise NotImplementedError("last axis with size 0 is not supported")
    if dtype is None:
        dtype = np.dtype([(name, arr.dtype) for name in ([""] * arr.shape[-1] if names is None else names)], align=align)
    elif names is not None:
        raise ValueError("don't supply both dtype and names")
    elif align and not np.dtype(dtype).isalignedstruct:
        raise ValueError("align was True but dtype is not aligned")
    dtype = np.dtype(dtype)
    if hasattr(arr, "_mask"):
        mask = unstructured_to_structured(np.ma.getmaskarray(arr), np.ma.make_mask_descr(dtype), copy=copy)
        return np.ma.MaskedArray(unstructured_to_structured(arr.data, dtype, copy=copy, casting=casting), mask)
    runs, values = _scalars(dtype), np.asarray(arr)
    if sum(count for _, count, _ in runs) != arr.shape[-1]:
        raise ValueError("The length of the last dimension of arr must be equal to the number of fields in dtype")
    records = np.zeros(arr.shape[:-1], dtype)
    packed = _evenly_spaced(records, runs, values.dtype)
    if not copy and packed is not None and values.flags.c_contiguous and packed.strides[-1] == values.itemsize and records.nbytes == values.nbytes:
        return values.view(dtype)[..., 0]
    start = 0
    for run in runs:
        np.copyto(_run(records, *run), values[..., start : start + run[1]], casting)
        start += run[1]
    return records


def apply_along_fields(func, arr):
    return func(structured_to_unstructured(arr), axis=-1)
