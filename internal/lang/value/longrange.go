package value

// A LongRange is a range whose bounds or step do not fit a Go int. They are ints of any size.
type LongRange struct{ Start, Stop, Step any }

// NewRange is range(start, stop, step): a Range or a *LongRange.
func NewRange(start, stop, step any) any {
	start, stop, step = Integer(start), Integer(stop), Integer(step)
	if step == 0 {
		Raise(ValueError, "range() arg 3 must not be zero")
	}
	a, smallStart := start.(int)
	b, smallStop := stop.(int)
	c, smallStep := step.(int)
	if smallStart && smallStop && smallStep {
		return Range{a, b, c}
	}
	return &LongRange{start, stop, step}
}

// Type implements Object.
func (*LongRange) Type() *Type { return RangeType }

// Count is the number of items.
func (g *LongRange) Count(r *Run) any {
	n := Unary(r, Neg, Binary(r, FloorDiv, Binary(r, Sub, g.Start, g.Stop), g.Step))
	if Less(r, n, 0) {
		return 0
	}
	return n
}

func (g *LongRange) at(r *Run, i any) any { return Binary(r, Add, g.Start, Binary(r, Mul, i, g.Step)) }

func (g *LongRange) has(r *Run, i any) bool { return !Less(r, i, 0) && Less(r, i, g.Count(r)) }

// canonical is the same for all ranges that have the same items.
func (g *LongRange) canonical(r *Run) any {
	switch n := g.Count(r); n {
	case 0:
		return Range{0, 0, 1}
	case 1:
		return Tuple{n, g.Start}
	default:
		return Tuple{n, g.Start, g.Step}
	}
}

func (g *LongRange) slice(r *Run, s Slice) any {
	step, n := any(1), g.Count(r)
	if s.Step != nil {
		step = Integer(s.Step)
	}
	lowest, highest := any(0), n
	first, last := lowest, highest
	if Less(r, step, 0) {
		lowest, highest = -1, Binary(r, Sub, n, 1)
		first, last = highest, lowest
	}
	bound := func(given, missing any) any {
		if given == nil {
			return g.at(r, missing)
		}
		switch i := fromEnd(r, given, n); {
		case Less(r, i, lowest):
			return g.at(r, lowest)
		case Less(r, highest, i):
			return g.at(r, highest)
		default:
			return g.at(r, i)
		}
	}
	return NewRange(bound(s.Start, first), bound(s.Stop, last), Binary(r, Mul, g.Step, step))
}

func fromEnd(r *Run, index, n any) any {
	if index = Integer(index); Less(r, index, 0) {
		return Binary(r, Add, index, n)
	}
	return index
}

// The slots serve a LongRange alone, as every operation knows a Range.
func init() {
	t := RangeType
	t.Len = func(r *Run, x any) int {
		if g, ok := x.(Range); ok {
			return g.Len()
		}
		return Int(x.(*LongRange).Count(r))
	}
	t.Truth = func(r *Run, x any) bool {
		if g, ok := x.(Range); ok {
			return g.count() > 0
		}
		return x.(*LongRange).Count(r) != 0
	}
	t.Repr = func(r *Run, x any) string {
		g := x.(*LongRange)
		if g.Step == 1 {
			return "range" + Repr(r, Tuple{g.Start, g.Stop})
		}
		return "range" + Repr(r, Tuple{g.Start, g.Stop, g.Step})
	}
	t.Key = func(r *Run, x any) any { return x.(*LongRange).canonical(r) }
	t.GetItem = func(r *Run, x, index any) any {
		g := x.(*LongRange)
		if s, ok := index.(Slice); ok {
			return g.slice(r, s)
		}
		i := fromEnd(r, index, g.Count(r))
		if !g.has(r, i) {
			Raise(IndexError, "range object index out of range")
		}
		return g.at(r, i)
	}
	t.Contains = func(r *Run, x, item any) bool {
		g, long := x.(*LongRange)
		n, whole := AsIndex(item)
		if !long || !whole {
			return search(r, x, item)
		}
		parts := Binary(r, DivMod, Binary(r, Sub, n, g.Start), g.Step).(Tuple)
		return parts[1] == 0 && g.has(r, parts[0])
	}
	t.Iter = func(r *Run, x any) Iterator {
		next, left := x.(*LongRange).Start, x.(*LongRange).Count(r)
		return NewIterator("longrange_iterator", func(r *Run) (item any, ok bool) {
			if left == 0 {
				return nil, false
			}
			item, next, left = next, Binary(r, Add, next, x.(*LongRange).Step), Binary(r, Sub, left, 1)
			return item, true
		})
	}
}
