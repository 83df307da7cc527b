// Package scalar runs a ufunc's loop on single numbers, with the bits that it gives
// on arrays and in traced loops.
package scalar

import (
	"cmp"
	"math"
	"sync"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/jit/ir"
)

// An Element holds the bytes of one native element, padded with zeros.
type Element [2]uint64

// A frame holds the inputs of one call and then its outputs.
type frame [6]Element

var (
	programs sync.Map // *ops.Loop to *jit.Program
	frames   = sync.Pool{New: func() any { return new(frame) }}
)

// Apply runs l on elements of the dtypes l.In, and returns those of l.Out. It panics
// with the fault that the loop reports, if any.
func Apply(l *ops.Loop, args ...Element) [2]Element {
	results, _ := ApplyChecked(l, args...)
	return results
}

// ApplyChecked is Apply that also returns the floating-point errors of a checked loop.
func ApplyChecked(l *ops.Loop, args ...Element) (results [2]Element, raised fault.FloatErrors) {
	f := frames.Get().(*frame)
	*f = frame{}
	copy(f[:], args)
	var places [len(f)]ir.Arg
	operands := places[:len(l.In)+len(l.Out)]
	for i := range operands {
		operands[i].Ptr = unsafe.Pointer(&f[i])
	}
	status := program(l).Run(operands, 1, 1)
	copy(results[:], f[len(args):])
	frames.Put(f)
	if err := ops.StatusError(status); err != nil {
		panic(err)
	}
	return results, ops.FloatErrors(status, 0)
}

// Float applies the float64 loop of u, which must have one float64 result.
func Float(u *ops.Ufunc, args ...float64) float64 {
	var in [3]Element
	for i, x := range args {
		in[i][0] = math.Float64bits(x)
	}
	return math.Float64frombits(Apply(doubleLoop(u), in[:u.In]...)[0][0])
}

func doubleLoop(u *ops.Ufunc) *ops.Loop {
	double := ops.Operand{DType: dtype.Float64}
	return u.Resolve([]ops.Operand{double, double, double}[:u.In], dtype.DType{}, dtype.SameKind)
}

// PowerForm returns the unary ufunc that stands for a float64 power with the exponent y, or nil.
func PowerForm(y float64) *ops.Ufunc {
	if special, _ := ops.Specialise(doubleLoop(ops.Power), unsafe.Pointer(&y)); special != nil {
		return special.Ufunc
	}
	return nil
}

// PowerLoop returns the loop that arrays run in place of the power l, for a scalar exponent.
func PowerLoop(l *ops.Loop, exponent Element) *ops.Loop {
	special, _ := ops.Specialise(l, unsafe.Pointer(&exponent))
	return cmp.Or(special, l)
}

func program(l *ops.Loop) *jit.Program {
	p, ok := programs.Load(l)
	if !ok {
		p, _ = programs.LoadOrStore(l, jit.Compile(Kernel(l, ir.Serial), cpu.Active))
	}
	return p.(*jit.Program)
}

// Kernel returns the kernel that runs l over contiguous operands: its inputs, and then its outputs.
func Kernel(l *ops.Loop, mode ir.Mode) *ir.Kernel {
	e := ops.Emitter{Builder: ir.NewBuilder()}
	k := &ir.Kernel{Mode: mode, Body: e.Trace()}
	operand := func(dt dtype.DType) int {
		k.Operands = append(k.Operands, ir.Operand{Size: dt.ItemSize(), Step: dt.ItemSize()})
		return len(k.Operands) - 1
	}
	args := make([]ops.Val, len(l.In))
	for i, dt := range l.In {
		args[i] = e.Load(operand(dt), dt, 0)
	}
	for _, v := range e.Apply(l, args...) {
		e.Store(operand(v.DType), v.DType, 0, v)
	}
	return k
}
