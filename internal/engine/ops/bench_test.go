package ops_test

import (
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/jit/ir"
)

var benchmarked = []*ops.Ufunc{
	ops.Add, ops.Exp, ops.Exp2, ops.Expm1, ops.Log, ops.Log2, ops.Log1p, ops.Sin, ops.Tan, ops.Arcsin, ops.Arctan,
	ops.Cosh, ops.Tanh, ops.Arcsinh, ops.Cbrt, ops.Arctan2, ops.Power,
}

func eachKernel(b *testing.B, run func(b *testing.B, l *ops.Loop)) {
	for _, u := range benchmarked {
		for _, dt := range []dtype.DType{dtype.Float32, dtype.Float64} {
			l := u.Resolve([]ops.Operand{{DType: dt}, {DType: dt}}[:u.In], dtype.DType{}, dtype.No)
			b.Run(u.Name+"/"+dt.String(), func(b *testing.B) { run(b, l) })
		}
	}
}

func uniform[T float32 | float64](n int) unsafe.Pointer {
	x := make([]T, n)
	for i := range x {
		x[i] = T(rand.Float64())
	}
	return unsafe.Pointer(&x[0])
}

// BenchmarkRun times 1,024 elements in the first cache.
func BenchmarkRun(b *testing.B) {
	const n = 1024
	eachKernel(b, func(b *testing.B, l *ops.Loop) {
		p, args := jit.Compile(scalar.Kernel(l, ir.Map), cpu.Active), make([]ir.Arg, len(l.In)+1)
		for i := range args {
			args[i].Ptr = uniform[float64](n)
			if l.In[0] == dtype.Float32 {
				args[i].Ptr = uniform[float32](n)
			}
		}
		for b.Loop() {
			p.Run(args, 1, n)
		}
	})
}

func BenchmarkCompile(b *testing.B) {
	eachKernel(b, func(b *testing.B, l *ops.Loop) {
		for b.Loop() {
			jit.Compile(scalar.Kernel(l, ir.Map), cpu.Active)
		}
	})
}
