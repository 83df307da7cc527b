package rules

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// allocator adapts a rule's function to tracer.VirtualType.Allocate.
func (rt *Runtime) allocator(body func(r recorder, v val) val) func(*tracer.Recorder, val) val {
	return func(r *tracer.Recorder, v val) val { return body(recorder{Recorder: r, Runtime: rt}, v) }
}

// allocateSequence takes a tuple or a list from a pool, and stores its items.
func (r recorder) allocateSequence(v val) val {
	items := slices.Clone(v.Fields)
	for i := range items {
		if items[i] = r.storable(items[i]); items[i] == nil || !v.IsVirtual() {
			return nil
		}
	}
	rt, n := r.Runtime, len(items)
	blank, header, memory := func() any { return rt.blankTuple(n) }, ir.Immutable, tupleMemory
	if v.Type == r.list {
		blank, header, memory = func() any { return rt.blankList(n) }, listMemory, listMemory
	}
	self := r.Allocate(blank)
	first := tracer.Pointer{Base: r.Read(ir.U64, tracer.Pointer{Base: self.Word}, 0, header)}
	for i, item := range items {
		r.Store(first, uintptr(i*value.ItemSize), item, memory)
	}
	return self
}

// blankList returns a list of Nones.
func (rt *Runtime) blankList(n int) *value.List {
	if n == 0 {
		return value.ListOf(rt.run)
	}
	return value.BlankList(rt.run, n, 0)
}

// blankTuple returns a tuple of Nones.
func (rt *Runtime) blankTuple(n int) any {
	rt.run.Tick()
	_, tuple := value.BlankTuple(rt.run, n)
	return tuple
}

// realTuple returns a real tuple as a sequence. One from a pool may have its items in the journal still.
func (r recorder) realTuple(v val) sequence {
	p := r.GuardClass(v)
	s := r.goSlice(p, 0)
	if !r.IsConstant(v) {
		s.item = func(i, inside ir.Ref) val {
			items := tracer.Pointer{Base: r.Read(ir.U64, p, 0, ir.Immutable), Index: r.Op(ir.Mul, i, r.Int(value.ItemSize)), Safe: inside}
			return r.Load(items, 0, tupleMemory)
		}
	}
	return s
}

// smallTuple returns the items of a short tuple, under guards, or nil for anything else.
func (r recorder) smallTuple(v val) []val {
	if v.Type == r.tuple {
		return append([]val{}, v.Fields...)
	} else if t, ok := r.object(v).(value.Tuple); ok {
		items, _ := r.items(r.realTuple(v), len(t))
		return items
	}
	return nil
}

// areUnlike reports, under guards, whether x and y are of different kinds among None, strings, tuples and Python's numbers.
func (r recorder) areUnlike(x, y val) bool {
	kind := func(v val) *value.Type {
		switch box := r.boxOf(v); {
		case box == intBox || box == floatBox || box == boolBox:
			return value.IntType
		case v.Type == r.tuple:
			return value.TupleType
		case v.IsVirtual():
			return nil
		}
		switch object := r.Object(v); object.(type) {
		case nil, string, value.Tuple:
			return value.TypeOf(object)
		}
		return nil
	}
	if a, b := kind(x), kind(y); a == nil || b == nil || a == b {
		return false
	}
	r.sameClass(x)
	r.sameClass(y)
	return true
}

// maxCompared is how deep a comparison of tuples is followed.
const maxCompared = 3

// equalItems compares numbers, strings, instances without __eq__ and tuples of them, as the items of containers are
// compared. It declines a NaN, which may be equal by its identity.
func (r recorder) equalItems(x, y val, depth int) (equal ir.Ref, ok bool) {
	if r.mapOf(x) != nil && r.mapOf(y) != nil && !x.IsVirtual() && !y.IsVirtual() {
		if a, ok := r.identity(x); ok {
			if b, ok := r.identity(y); ok {
				return r.Op(ir.Eq, a, b), true
			}
		}
	}
	if x, y = r.plainKey(x), r.plainKey(y); r.areUnlike(x, y) {
		return r.Bool(false), true
	} else if none := r.Ref(nil); !x.IsVirtual() && !y.IsVirtual() && r.Object(x) == nil && r.Object(y) == nil {
		return r.Bool(true), r.Identical(x, none) && r.Identical(y, none)
	}
	result := r.compareValues(value.Eq, x, y, depth)
	if result == nil {
		return 0, false
	}
	return result.Parts[0], true
}

// compareValues gives x op y for numbers that are not NaN, strings and tuples, or nil. The result may be NumPy's bool.
func (r recorder) compareValues(op value.Op, x, y val, depth int) val {
	if n, ok := r.numbers(x, y); ok {
		if n[0].Im != 0 || n[1].Im != 0 || !r.Holds(r.Op(ir.And, r.Op(ir.Eq, n[0].Re, n[0].Re), r.Op(ir.Eq, n[1].Re, n[1].Re))) {
			return nil
		}
		return r.binary(op, x, y)
	} else if r.isText(x) {
		return r.compareText(op, x, y)
	} else if depth > 0 {
		return r.compareTuples(op, x, y, depth-1)
	}
	return nil
}

func (r recorder) compareTuples(op value.Op, left, right val, depth int) val {
	xs := r.smallTuple(left)
	if xs == nil {
		return nil
	}
	ys := r.smallTuple(right)
	if ys == nil {
		return nil
	}
	if op == value.Eq || op == value.Ne {
		all := r.Bool(len(xs) == len(ys))
		for i := range min(len(xs), len(ys)) {
			equal, ok := r.equalItems(xs[i], ys[i], depth)
			if !ok {
				return nil
			}
			all = r.Op(ir.And, all, equal)
		}
		return r.compare(op, all, r.Bool(true))
	}
	for i := range min(len(xs), len(ys)) {
		if equal, ok := r.equalItems(xs[i], ys[i], depth); !ok {
			return nil
		} else if !r.Holds(equal) {
			return r.compareValues(op, xs[i], ys[i], depth)
		}
	}
	return r.compare(op, r.Int(len(xs)), r.Int(len(ys)))
}
