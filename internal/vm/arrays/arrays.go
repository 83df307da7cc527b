// Package arrays records operations on whole arrays in traces.
//
// An Array is a dtype and a rank, which guards have fixed, and an offset, extents and
// strides, which are values of the trace. Its elements belong to an owner, which is a real
// array or one of three kinds of virtual. Each kind turns into a later one when it must:
//
//   - an expression has not been computed, and is fused into its last use (expression.go);
//   - a register array has a value of the trace for each of its few elements (storage.go);
//   - a buffer lies in memory that the traces own (pool.go).
//
// Operations plan their loops on those values (plan.go). A decision is taken on the numbers
// of the run being recorded, and guarded, so one piece of code serves constant and variable
// extents. The loops are kernels, built from the rows of package ops, or the library's own
// functions, called on bare memory. So the bits are the interpreter's.
//
// An operation declines, by Require, whatever would raise, is large enough for threads or
// has no plan. It does so before it changes anything that the program can see.
package arrays

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/tracer"
)

const (
	// MaxAxes is the highest rank of an array in a trace.
	MaxAxes = 8
	// MaxSize is the most elements, and maxWork the most time in the unit of ops.Loop.Cost, of one operation.
	MaxSize = 1 << 16
	maxWork = 20_000_000
)

// A Runtime holds what the traces of one run share.
type Runtime struct {
	env    func() *core.Env
	memory ir.Memory
	types  map[form]*tracer.VirtualType
	pools  [len(bufferSizes)]pool
	seen   map[site]sighting
	counts *core.Array // 0, 1, 2, …

	step    int      // the instruction to which the rest applies
	ordinal int      // of the next value to speculate on
	busy    []buffer // that the instruction may still use
}

// NewRuntime returns the Runtime of a run. Only a call that can start other traces may write the given class of memory.
func NewRuntime(env func() *core.Env, memory ir.Memory) *Runtime {
	return &Runtime{env: env, memory: memory, types: map[form]*tracer.VirtualType{}, seen: map[site]sighting{}}
}

// A Recorder records the array operations of one instruction.
type Recorder struct {
	*tracer.Recorder
	rt *Runtime
}

// Recorder returns the Recorder for the instruction that r is at.
func (rt *Runtime) Recorder(r *tracer.Recorder) Recorder {
	if rt.step != r.Step() {
		rt.step, rt.ordinal, rt.busy = r.Step(), 0, rt.busy[:0]
	}
	return Recorder{r, rt}
}

type declined struct{}

// Require declines the operation at hand unless ok.
func Require(ok bool) {
	if !ok {
		panic(declined{})
	}
}

// Try returns what record does, or nil if that declines.
func Try(record func() *tracer.Value) *tracer.Value {
	defer func() {
		if p := recover(); p != nil && p != (declined{}) {
			panic(p)
		}
	}()
	return record()
}

// Handles reports whether traces compute with whole arrays of dt.
func Handles(dt dtype.DType) bool {
	switch dt {
	case dtype.Float64, dtype.Float32, dtype.Complex128, dtype.Complex64, dtype.Bool,
		dtype.Int64, dtype.Int32, dtype.Int16, dtype.Int8, dtype.Uint64, dtype.Uint32, dtype.Uint16, dtype.Uint8:
		return true
	}
	return false
}

// now returns the value of an integer in the run being recorded.
func (r Recorder) now(x ir.Ref) int { return int(r.Bits(x)) }

func (r Recorder) allNow(refs []ir.Ref) []int {
	values := make([]int, len(refs))
	for i, x := range refs {
		values[i] = r.now(x)
	}
	return values
}

func (r Recorder) allConst(refs ...ir.Ref) bool {
	for _, x := range refs {
		if !r.IsConst(x) {
			return false
		}
	}
	return true
}

// isAlways reports whether x is the constant n.
func (r Recorder) isAlways(x ir.Ref, n int) bool { return r.IsConst(x) && r.now(x) == n }

// equal reports, under a guard, whether two integers are equal.
func (r Recorder) equal(x, y ir.Ref) bool { return x == y || r.Holds(r.Op(ir.Eq, x, y)) }

// is reports, under a guard, whether x is n.
func (r Recorder) is(x ir.Ref, n int) bool { return r.equal(x, r.Int(n)) }

// happensToEqual is equal for a short cut. It needs no guard to say no.
func (r Recorder) happensToEqual(x, y ir.Ref) bool { return r.now(x) == r.now(y) && r.equal(x, y) }

func (r Recorder) add(x, y ir.Ref) ir.Ref {
	if r.isAlways(y, 0) {
		return x
	} else if r.isAlways(x, 0) {
		return y
	}
	return r.Op(ir.Add, x, y)
}

func (r Recorder) mul(x, y ir.Ref) ir.Ref {
	if r.isAlways(y, 1) || r.isAlways(x, 0) {
		return x
	} else if r.isAlways(x, 1) || r.isAlways(y, 0) {
		return y
	}
	return r.Op(ir.Mul, x, y)
}

// Size returns the number of elements in a shape.
func (r Recorder) Size(shape []ir.Ref) ir.Ref {
	size := r.Int(1)
	for _, n := range shape {
		size = r.mul(size, n)
	}
	return size
}

// bounded returns the size of a shape. It declines unless that is small enough, for elements of the given cost.
func (r Recorder) bounded(shape []ir.Ref, cost int) ir.Ref {
	Require(len(shape) <= MaxAxes)
	size, limit := r.Int(1), r.Int(min(MaxSize, maxWork/max(cost, 1))+1)
	for i, n := range shape {
		Require(r.Holds(r.Below(n, limit)))
		if size = r.mul(size, n); i > 0 {
			Require(r.Holds(r.Below(size, limit)))
		}
	}
	return size
}

// CheckShape declines a shape whose size could overflow.
func (r Recorder) CheckShape(shape []ir.Ref) {
	for _, n := range shape {
		Require(r.Holds(r.Below(n, r.Int(1<<(56/len(shape))))))
	}
}
