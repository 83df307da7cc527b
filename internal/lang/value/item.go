package value

import "github.com/numjit/numjit/np"

// Len is len(x).
func Len(r *Run, x any) int {
	n, ok := length(r, x)
	if !ok {
		Raise(TypeError, "object of type '%s' has no len()", TypeName(x))
	}
	return n
}

func length(r *Run, x any) (int, bool) {
	switch x := x.(type) {
	case Tuple:
		return len(x), true
	case *List:
		return len(x.Items), true
	case *NamedTuple:
		return len(x.Items), true
	case string:
		return r.Chars(x).Len(), true
	case Bytes:
		return len(x), true
	case *Dict:
		return x.Len(), true
	case *DictView:
		return x.Dict.Len(), true
	case *Set:
		return x.Len(), true
	case Range:
		return x.Len(), true
	}
	if t := TypeOf(x); t.Len != nil {
		return t.Len(r, Force(r, x)), true
	}
	return 0, false
}

// Position turns an index into a position among the n items of the named type.
func Position(typeName string, index any, n int) int {
	i, ok := index.(int)
	if !ok {
		if _, ok := AsIndex(index); !ok {
			Raise(TypeError, "%s indices must be integers or slices, not %s", typeName, TypeName(index))
		}
		i = SliceBound(index)
	}
	if i < 0 {
		i += n
	}
	if i < 0 || i >= n {
		panic(OutOfRange(typeName))
	}
	return i
}

// OutOfRange returns the exception for an index of the named type.
func OutOfRange(typeName string) *Exception {
	return &Exception{Class: IndexError, Args: Tuple{typeName + " index out of range"}}
}

// GetItem is x[index].
func GetItem(r *Run, x, index any) any {
	if _, ok := x.(*np.Array); ok {
		return ArrayType.GetItem(r, x, index)
	}
	s, isSlice := index.(Slice)
	switch x := x.(type) {
	case *List:
		if !isSlice {
			index = resolvedIndex(index)
			return x.Items[Position("list", index, len(x.Items))]
		}
		s = s.resolved()
		at := s.Indices(len(x.Items))
		picked := BlankList(r, at.Len(), 0)
		pickInto(picked.Items, x.Items, at)
		return picked
	case Tuple:
		if isSlice {
			at := s.Indices(len(x))
			items, picked := BlankTuple(r, at.Len())
			pickInto(items, x, at)
			return picked
		}
		return x[Position("tuple", index, len(x))]
	case *NamedTuple:
		return GetItem(r, x.Items, index)
	case *Dict:
		v, ok := x.Get(r, index)
		if !ok {
			RaiseKey(index)
		}
		return v
	case string:
		return stringItem(r, x, index)
	case Bytes:
		if isSlice {
			return sliceBytes(r, string(x), s)
		}
		return int(x[Position("bytes", index, len(x))])
	case Range:
		if isSlice {
			return (&LongRange{x.Start, x.Stop, x.Step}).slice(r, s)
		}
		return x.At(Position("range", index, x.Len()))
	}
	t := TypeOf(x)
	if t.GetItem == nil {
		Raise(TypeError, "'%s' object is not subscriptable", t.FullName())
	}
	return t.GetItem(r, Force(r, x), index)
}

// SetItem is x[index] = item. The item may be Virtual.
func SetItem(r *Run, x, index, item any) {
	switch x := x.(type) {
	case *List:
		item = Force(r, item)
		if s, ok := index.(Slice); ok {
			x.setSlice(r, s, item)
		} else {
			index = resolvedIndex(index)
			x.Store(Position("list", index, len(x.Items)), item)
		}
		return
	case *Dict:
		x.Set(r, index, Force(r, item))
		return
	}
	t := TypeOf(x)
	if t.SetItem == nil {
		Raise(TypeError, "'%s' object does not support item assignment", t.FullName())
	}
	if !t.Fuses {
		item = Force(r, item)
		r.Flush()
	}
	t.SetItem(r, x, index, item)
}

// DelItem is del x[index].
func DelItem(r *Run, x, index any) {
	switch x := x.(type) {
	case *List:
		if s, ok := index.(Slice); ok {
			s = s.resolved()
			x.delete(s.Indices(len(x.Items)))
		} else {
			index = resolvedIndex(index)
			x.Pop(Position("list", index, len(x.Items)))
		}
	case *ByteArray:
		r.Flush()
		s, ok := index.(Slice)
		if !ok {
			i := Position("bytearray", index, len(x.Data))
			s = Slice{i, i + 1, nil}
		}
		x.Data = deleteAt(x.Data, s.Indices(len(x.Data)))
	case *Dict:
		if _, ok := x.Delete(r, index); !ok {
			RaiseKey(index)
		}
	default:
		if t := TypeOf(x); t.DelItem != nil {
			t.DelItem(r, x, index)
			return
		} else if t.Fuses {
			Raise(ValueError, "cannot delete array elements")
		}
		Raise(TypeError, "'%s' object doesn't support item deletion", TypeName(x))
	}
}

// resolvedIndex is Slice.resolved for one index.
func resolvedIndex(index any) any {
	if _, ok := index.(*Instance); ok {
		if n, ok := AsIndex(index); ok {
			return n
		}
	}
	return index
}

// Cut is x[start:stop], if x is a str, a list or a tuple.
func Cut(r *Run, x any, start, stop int) (any, bool) {
	switch x := x.(type) {
	case string:
		c := r.Chars(x)
		start, stop = clampSpan(start, stop, c.Len())
		return c.cut(r, start, stop), true
	case *List:
		start, stop = clampSpan(start, stop, len(x.Items))
		picked := BlankList(r, stop-start, 0)
		copyItems(picked.Items, x.Items[start:stop])
		return picked, true
	case Tuple:
		start, stop = clampSpan(start, stop, len(x))
		return NewTuple(r, x[start:stop]...), true
	}
	return nil, false
}

func clampSpan(start, stop, n int) (from, to int) {
	from = min(max(start+start>>63&n, 0), n)
	return from, min(max(stop+stop>>63&n, from), n)
}
