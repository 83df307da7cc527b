package host

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/np"
)

// Operators has a function for each operator.
type Operators [value.NumOps]*jitcode.Func

// The operators. Binary includes the comparisons. The result of a Temp function goes
// straight into another operation, so an array may be left virtual.
var (
	Binary     = operators("", 0, binary)
	BinaryTemp = operators("_temp", value.Temp, binary)
	Unary      = operators("", 0, unary)
	UnaryTemp  = operators("_temp", value.Temp, unary)
	InPlace    = operators("_in_place", 0, inPlace)
)

// IsTemp reports whether the result of f may be a virtual array.
func IsTemp(f *jitcode.Func) bool { return strings.HasSuffix(f.Name, "_temp") }

type body = func(*jitcode.Call) jitcode.Value

func operators(suffix string, mark value.Op, bodyOf func(value.Op) body) (table Operators) {
	for op := range value.NumOps {
		table[op] = &jitcode.Func{Name: op.Word() + suffix, Effect: jitcode.Anything, Call: bodyOf(op | mark)}
	}
	return table
}

func binary(op value.Op) body {
	return func(c *jitcode.Call) jitcode.Value {
		return jitcode.RefValue(value.Binary(borrow(c), op, c.R[0], c.R[1]))
	}
}

func inPlace(op value.Op) body {
	return func(c *jitcode.Call) jitcode.Value {
		return jitcode.RefValue(value.InPlace(borrow(c), op, c.R[0], c.R[1]))
	}
}

func unary(op value.Op) body {
	return func(c *jitcode.Call) jitcode.Value { return jitcode.RefValue(value.Unary(borrow(c), op, c.R[0])) }
}

// Tests.
var (
	// Truth(x) gives # bool(x).
	Truth = predicate("truth", func(c *jitcode.Call) bool { return value.Truth(borrow(c), c.R[0]) })
	// Not(x) gives not x.
	Not = define("not", func(c *jitcode.Call) any { return !value.Truth(borrow(c), c.R[0]) })
	// Is(x, y) gives x is y.
	Is = define("is", func(c *jitcode.Call) any {
		borrow(c)
		return value.Is(c.R[0], c.R[1])
	})
	// In(x, container) gives x in container.
	In = define("in", func(c *jitcode.Call) any { return value.Contains(run(c), c.R[1], c.R[0]) })
	// Flush() computes the virtual arrays that are pending.
	Flush = procedure("flush", func(c *jitcode.Call) { borrow(c).Flush() })
)

// Attributes and items. Several indices stand for a tuple of them.
var (
	// GetAttr(x, site) gives x.name, where the *value.Site has the name.
	GetAttr = define("getattr", func(c *jitcode.Call) any { return c.R[1].(*value.Site).Get(borrow(c), c.R[0]) })
	// SetAttr(x, v, site) is x.name = v.
	SetAttr = procedure("setattr", func(c *jitcode.Call) {
		s := StateOf(c.M)
		s.reuser.borrows = c.R[2].(*value.Site).Set(&s.Run, c.R[0], c.R[1])
	})
	// DelAttr(x, site) is del x.name.
	DelAttr = procedure("delattr", func(c *jitcode.Call) { value.DelAttr(run(c), c.R[0], c.R[1].(*value.Site).Name) })
	// GetItem(x, indices...) gives x[indices].
	GetItem = define("getitem", func(c *jitcode.Call) any { return value.GetItem(borrow(c), c.R[0], index(run(c), c.R[1:])) })
	// SetItem(x, v, indices...) is x[indices] = v.
	SetItem = procedure("setitem", func(c *jitcode.Call) { value.SetItem(borrow(c), c.R[0], index(run(c), c.R[2:]), c.R[1]) })
	// DelItem(x, indices...) is del x[indices].
	DelItem = procedure("delitem", func(c *jitcode.Call) { value.DelItem(run(c), c.R[0], index(run(c), c.R[1:])) })
	// Slice(start, stop, step) gives a slice.
	Slice = define("slice", func(c *jitcode.Call) any {
		return value.Slice{Start: c.R[0], Stop: c.R[1], Step: c.R[2]}
	})
)

func index(r *value.Run, indices []any) any {
	if len(indices) == 1 {
		return indices[0]
	}
	return value.NewTuple(r, indices...)
}

// Containers and text.
var (
	// Tuple(items...) gives a tuple.
	Tuple = define("tuple", func(c *jitcode.Call) any { return value.NewTuple(borrow(c), c.R...) })
	// List(items...) gives a list.
	List = define("list", func(c *jitcode.Call) any {
		run(c).Tick() // so that a loop that only makes lists can catch its MemoryError
		return value.ListOf(run(c), c.R...)
	})
	// Append(list, item) appends.
	Append = procedure("append", func(c *jitcode.Call) { c.R[0].(*value.List).Append(run(c), c.R[1]) })
	// Extend(list, iterable) appends each item.
	Extend = procedure("extend", func(c *jitcode.Call) { c.R[0].(*value.List).Extend(run(c), c.R[1]) })
	// ToTuple(list) gives a tuple that takes over the list's items.
	ToTuple = define("to_tuple", func(c *jitcode.Call) any { return value.Tuple(c.R[0].(*value.List).Items) })
	// Set(items...) gives a set.
	Set = define("set", func(c *jitcode.Call) any {
		s := value.NewSet()
		for _, item := range c.R {
			s.Add(run(c), item)
		}
		return s
	})
	// ToSet(iterable) gives a new set of its items.
	ToSet = define("to_set", func(c *jitcode.Call) any { return value.SetOf(run(c), c.R[0]) })
	// Add(set, item) is set.add(item).
	Add = procedure("set_add", func(c *jitcode.Call) { c.R[0].(*value.Set).Add(run(c), c.R[1]) })
	// DictOf(keys, values...) gives a dict with the keys of another.
	DictOf = define("dict_of", func(c *jitcode.Call) any { return c.R[0].(*value.Dict).WithValues(run(c), c.R[1:]) })
	// Dict() gives an empty dict.
	Dict = define("dict", func(*jitcode.Call) any { return value.NewDict() })
	// Update(dict, mapping) is dict.update(mapping).
	Update = procedure("update", func(c *jitcode.Call) { c.R[0].(*value.Dict).Update(run(c), c.R[1]) })
	// Unpack(x, #n) gives the n items of x as a tuple.
	Unpack = define("unpack", func(c *jitcode.Call) any {
		r := borrow(c)
		if t, ok := c.R[0].(value.Tuple); ok && len(t) == int(c.I[0]) {
			return c.R[0]
		} else if l, ok := c.R[0].(*value.List); ok && len(l.Items) == int(c.I[0]) {
			return value.NewTuple(r, l.Items...)
		}
		return value.Tuple(value.Unpack(r, c.R[0], int(c.I[0])))
	})
	// UnpackStar(x, #before, #after) is Unpack with a list of the other items in the middle.
	UnpackStar = define("unpack_star", func(c *jitcode.Call) any {
		return value.Tuple(value.UnpackStar(run(c), c.R[0], int(c.I[0]), int(c.I[1])))
	})
	// Item(tuple, #k) gives an item of what Unpack gave.
	Item = define("item", func(c *jitcode.Call) any {
		borrow(c)
		return c.R[0].(value.Tuple)[c.I[0]]
	})
	// Format(x, spec, #conversion) gives the text of a field of an f-string whose specification is computed.
	Format = define("format", func(c *jitcode.Call) any {
		r, x := borrow(c), c.R[0]
		if c.I[0] != 0 {
			x = value.Convert(r, x, byte(c.I[0]))
		}
		return r.BoxText(value.Format(r, x, c.R[1].(string)))
	})
	// Fill(values..., template) gives the text of an f-string.
	Fill = define("format", func(c *jitcode.Call) any {
		s, last := StateOf(c.M), len(c.R)-1
		if s.reuser.inCall {
			s.reuser.borrows = !slices.ContainsFunc(c.R[:last], func(x any) bool { return !value.IsTransparent(x) })
		}
		return c.R[last].(*value.Template).Fill(&s.Run, c.R[:last])
	})
)

// Loops count their turns in an integer register, so most need no iterator object.
var (
	// ForPrepare(x) gives x if it is a range, list, tuple, array or ASCII string, and otherwise an iterator.
	ForPrepare = define("for_prepare", func(c *jitcode.Call) any {
		switch x := c.R[0].(type) {
		case value.Range, *value.List, value.Tuple, value.Iterator:
			return c.R[0]
		case string:
			if value.Len(run(c), x) == len(x) {
				return c.R[0]
			}
		}
		it := value.Iter(borrow(c), c.R[0])
		if indexed, ok := it.(*value.SeqIter); ok && value.TypeOf(c.R[0]).Class == nil { // or others may share it
			return indexed.Seq
		}
		return it
	})
	// ForReversed(reversed, x) is ForPrepare for what that built-in gives for x.
	ForReversed = define("for_reversed", func(c *jitcode.Call) any {
		const limit = 1 << 61 // within it, nothing below can overflow
		switch x := c.R[1].(type) {
		case value.Range:
			if min(x.Start, x.Stop, x.Step) > -limit && max(x.Start, x.Stop, x.Step) < limit {
				return value.Range{Start: x.At(x.Len() - 1), Stop: x.Start - x.Step, Step: -x.Step}
			}
		case *np.Array:
			if x.NDim() > 0 {
				return value.GetItem(run(c), x, value.Slice{Step: -1})
			}
		}
		return value.CallWith(run(c), c.R[0], c.R[1])
	})
	// ForItem(prepared, #turn) gives the item for a turn, or jitcode.Unbound at the end.
	ForItem = define("for_item", func(c *jitcode.Call) any {
		if v, ok := item(borrow(c), c.R[0], int(c.I[0])); ok {
			return v
		}
		return jitcode.Unbound
	})
	// ForStart(x) gives the start of an enumerate as an int.
	ForStart = define("for_start", func(c *jitcode.Call) any { return value.Int(c.R[0]) })
	// ForCount(start, #turn) gives the int start + turn.
	ForCount = define("for_count", func(c *jitcode.Call) any { return value.Binary(borrow(c), value.Add, c.R[0], int(c.I[0])) })
)

// The built-in sum, taken apart. Its state is a value.Sum.
var (
	// SumStep(total, lost, item) gives the next total and lost as a tuple.
	SumStep = define("sum_step", func(c *jitcode.Call) any {
		s := value.Sum{Total: c.R[0], Lost: c.R[1].(float64)}
		s.Add(borrow(c), c.R[2])
		return value.NewTuple(run(c), s.Total, run(c).BoxFloat(s.Lost))
	})
	// SumEnd(total, lost) gives the sum.
	SumEnd = define("sum_end", func(c *jitcode.Call) any { return value.Sum{Total: c.R[0], Lost: c.R[1].(float64)}.Result() })
)

func item(r *value.Run, prepared any, turn int) (any, bool) {
	switch seq := prepared.(type) {
	case value.Range:
		return r.BoxInt(seq.At(turn)), turn < seq.Len()
	case string:
		return r.BoxText(seq[turn:min(turn+1, len(seq))]), turn < len(seq)
	case value.Tuple:
		if turn < len(seq) {
			return seq[turn], true
		}
		return nil, false
	case value.Iterator:
		return seq.Next(r)
	}
	it := value.SeqIter{Seq: prepared, Index: turn}
	return it.Next(r)
}
