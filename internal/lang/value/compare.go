package value

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// Equal is the equality that containers use: identity, or else the truth of ==.
func Equal(r *Run, x, y any) bool {
	if order, ok := quickOrder(x, y); ok {
		return order == 0
	}
	r.Tick()
	if a, ok := x.(*List); ok {
		if b, ok := y.(*List); ok {
			return a == b || len(a.Items) == len(b.Items) && Truth(r, compareItems(r, Eq, a.Items, b.Items))
		}
	} else if a, ok := x.(Tuple); ok {
		if b, ok := y.(Tuple); ok {
			return len(a) == len(b) && Truth(r, compareItems(r, Eq, a, b))
		}
	}
	return Is(x, y) || Holds(r, Eq, x, y)
}

// Less is the truth of x < y.
func Less(r *Run, x, y any) bool { return Holds(r, Lt, x, y) }

// Holds is the truth of a comparison.
func Holds(r *Run, op Op, x, y any) bool {
	if order, ok := quickOrder(x, y); ok {
		return Compared(op, order, 0)
	}
	if a, ok := x.(Tuple); ok {
		if b, ok := y.(Tuple); ok {
			return Truth(r, compareItems(r, op, a, b))
		}
	} else if areAlike(x, y) {
		if f, ok := x.(*Instance).Map.Type.Class.operators[Left][op].(Callable); ok {
			if v := f.CallPair(x, y); !IsNotImplemented(v) {
				return Truth(r, v)
			}
			return Truth(r, Reflected(r, op, x, y))
		}
	}
	return Truth(r, Binary(r, op, x, y))
}

// areAlike reports whether x and y are instances of one class.
func areAlike(x, y any) bool {
	a, okX := x.(*Instance)
	b, okY := y.(*Instance)
	return okX && okY && a.Map.Type == b.Map.Type
}

// quickOrder compares two ints, two floats that are not NaN, or two strings that are not long.
func quickOrder(x, y any) (order int, ok bool) {
	switch a := x.(type) {
	case int:
		b, ok := y.(int)
		return arith.OneIf(a > b) - arith.OneIf(a < b), ok
	case float64:
		b, ok := y.(float64)
		return arith.OneIf(a > b) - arith.OneIf(a < b), ok && a == a && b == b
	case string:
		if b, ok := y.(string); ok && len(a) < longText {
			return strings.Compare(a, b), true
		}
	}
	return 0, false
}

// compare serves all but numbers and the types that have a Binary slot.
func compare(r *Run, op Op, x, y any) any {
	x, y = plainTuple(x), plainTuple(y)
	if TypeOf(x) == TypeOf(y) {
		if v, ok := compareAlike(r, op, x, y); ok {
			return v
		}
	}
	if isSetLike(x) && isSetLike(y) {
		return compareSets(r, op, x, y)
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
	r.pollIfLong(len(a) * ItemSize)
	for ; len(a) > 0 && len(b) > 0; a, b = a[1:], b[1:] {
		if jitcode.WordsOf(a[0]) == jitcode.WordsOf(b[0]) {
			continue
		} else if x, ok := a[0].(int); ok {
			if y, ok := b[0].(int); ok && x == y {
				continue
			}
		}
		order, ok := quickOrder(a[0], b[0])
		if !ok {
			return compareNested(r, op, a, b)
		} else if order != 0 {
			return Compared(op, order, 0)
		}
	}
	return Compared(op, len(a), len(b))
}

func compareNested(r *Run, op Op, a, b []any) any {
	equality := op == Eq || op == Ne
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
		return containsBytes(r, ViewBytes(string(c)), item)
	case *List:
		return IndexIn(r, c.Items, item) >= 0
	case Tuple:
		return IndexIn(r, c, item) >= 0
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
		return c.has(r, item)
	}
	if t := TypeOf(container); t.Contains != nil {
		return t.Contains(r, container, item)
	}
	return search(r, container, item)
}

// IndexIn returns the first position at which items has item, or -1.
func IndexIn(r *Run, items []any, item any) int {
	r.Tick()
	switch wanted := item.(type) {
	case int:
		return indexOfAlike(r, items, wanted, item)
	case string:
		return indexOfAlike(r, items, wanted, item)
	case float64:
		if wanted == wanted {
			return indexOfAlike(r, items, wanted, item)
		}
	case Tuple:
		return indexOfRow(r, items, wanted, item)
	case *List:
		return indexOfRow(r, items, wanted.Items, item)
	}
	return slices.IndexFunc(items, func(x any) bool { return Equal(r, x, item) })
}

// indexOfRow passes quickly over the tuples and lists that plainly differ from the wanted one in their first items.
func indexOfRow(r *Run, items, wanted []any, boxed any) int {
	switch first := firstOf(wanted).(type) {
	case int:
		return indexByFirst(r, items, first, boxed)
	case string:
		return indexByFirst(r, items, first, boxed)
	case float64:
		if first == first {
			return indexByFirst(r, items, first, boxed)
		}
	}
	return slices.IndexFunc(items, func(x any) bool { return Equal(r, x, boxed) })
}

func indexByFirst[T comparable](r *Run, items []any, first T, boxed any) int {
	for i, x := range items {
		row, _ := x.(Tuple)
		if l, ok := x.(*List); ok {
			row = l.Items
		}
		if own, alike := firstOf(row).(T); (!alike || own == first) && Equal(r, x, boxed) {
			return i
		}
	}
	return -1
}

func indexOfAlike[T comparable](r *Run, items []any, wanted T, boxed any) int {
	for i, x := range items {
		if own, alike := x.(T); alike && own == wanted || !alike && Equal(r, x, boxed) {
			return i
		}
	}
	return -1
}

func search(r *Run, iterable, item any) bool {
	for x := range Each(r, iterable) {
		if Equal(r, x, item) {
			return true
		}
	}
	return false
}
