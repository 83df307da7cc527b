package value

import "strings"

// Equal is the equality that containers use: identity, or else the truth of ==.
func Equal(r *Run, x, y any) bool {
	r.Tick()
	return Is(x, y) || Truth(r, Binary(r, Eq, x, y))
}

// Less is the truth of x < y.
func Less(r *Run, x, y any) bool { return Truth(r, Binary(r, Lt, x, y)) }

// compare serves all but numbers and the types that have a Binary slot.
func compare(r *Run, op Op, x, y any) any {
	x, y = plainTuple(x), plainTuple(y)
	if TypeOf(x) == TypeOf(y) {
		if v, ok := compareAlike(r, op, x, y); ok {
			return v
		}
	}
	if a, b, ok := setOperands(r, x, y); ok {
		return a.compare(r, op, b)
	}
	if op != Eq && op != Ne {
		Raise(TypeError, "'%s' not supported between instances of '%s' and '%s'", op, TypeName(x), TypeName(y))
	}
	return Is(x, y) == (op == Eq)
}

func compareAlike(r *Run, op Op, x, y any) (any, bool) {
	equality := op == Eq || op == Ne
	switch x := x.(type) {
	case string:
		return Compared(op, x, y.(string)), true
	case Bytes:
		return Compared(op, string(x), string(y.(Bytes))), true
	case Tuple:
		return compareItems(r, op, x, y.(Tuple)), true
	case *List:
		return compareItems(r, op, x.Items, y.(*List).Items), true
	case *Dict:
		return equality && x.equal(r, y.(*Dict)) == (op == Eq), equality
	case Range, *LongRange:
		return sameKey(r, x, y) == (op == Eq), equality
	case Slice:
		y := y.(Slice)
		return compareItems(r, op, Tuple{x.Start, x.Stop, x.Step}, Tuple{y.Start, y.Stop, y.Step}), true
	}
	return nil, false
}

func compareItems(r *Run, op Op, a, b []any) any {
	equality := op == Eq || op == Ne
	if equality && len(a) != len(b) {
		return op == Ne
	}
	r.Enter()
	defer r.Leave()
	for i := range min(len(a), len(b)) {
		switch {
		case Equal(r, a[i], b[i]):
		case equality:
			return op == Ne
		default:
			return Binary(r, op, a[i], b[i])
		}
	}
	return Compared(op, len(a), len(b))
}

// Contains is "item in container".
func Contains(r *Run, container, item any) bool {
	switch c := container.(type) {
	case string:
		s, ok := AsString(r, item)
		if !ok {
			Raise(TypeError, "'in <string>' requires string as left operand, not %s", TypeName(item))
		}
		return strings.Contains(c, s)
	case Bytes:
		if b, ok := item.(Bytes); ok {
			return strings.Contains(string(c), string(b))
		}
		item = Integer(item)
	case *Dict:
		_, ok := c.Get(r, item)
		return ok
	case *Set:
		return c.Has(r, item)
	case Range:
		if n, ok := AsIndex(item); ok {
			i, small := n.(int)
			return small && c.has(i)
		}
	case *DictView:
		if c.Part == DictKeys {
			return Contains(r, c.Dict, item)
		}
	}
	if t := TypeOf(container); t.Contains != nil {
		return t.Contains(r, container, item)
	}
	return search(r, container, item)
}

func search(r *Run, iterable, item any) bool {
	for x := range Each(r, iterable) {
		if Equal(r, x, item) {
			return true
		}
	}
	return false
}
