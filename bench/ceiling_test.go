package bench

import (
	"bytes"
	"runtime"
	"sync"
	"testing"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/np"
)

// rate runs a benchmark that does amount units of work each time, in billions a second.
func rate(b *testing.B, name, unit string, amount int, run func()) {
	b.Run(name, func(b *testing.B) {
		run()
		for b.Loop() {
			run()
		}
		b.ReportMetric(float64(amount)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), unit)
	})
}

// onEveryCore gives each core an equal share of n items.
func onEveryCore(n int, run func(lo, hi int)) {
	var group sync.WaitGroup
	cores := runtime.GOMAXPROCS(0)
	for i := range cores {
		group.Go(func() { run(n*i/cores, n*(i+1)/cores) })
	}
	group.Wait()
}

// BenchmarkBandwidth sets kernels beside the fastest that Go's runtime reads and copies memory.
func BenchmarkBandwidth(b *testing.B) {
	const n, size = 20_000_000, 8 * 20_000_000
	from, to := bytes.Repeat([]byte{1}, size), make([]byte, size)
	x, y, out := np.Wrap(uniform(n)), np.Wrap(uniform(n)), np.Zeros(dtype.Float64, n)
	rate(b, "machine-read", "GB/s", size, func() {
		onEveryCore(size, func(lo, hi int) { runtime.KeepAlive(bytes.IndexByte(from[lo:hi], 0)) })
	})
	rate(b, "sum", "GB/s", size, func() { x.Sum() })
	rate(b, "path-length", "GB/s", 2*size, func() { np.Sqrt(np.Square(x.Lazy()).Add(np.Square(y.Lazy()))).Sum().Eval() })
	rate(b, "machine-copy", "GB/s", 2*size, func() {
		onEveryCore(size, func(lo, hi int) { copy(to[lo:hi], from[lo:hi]) })
	})
	rate(b, "axpby", "GB/s", 3*size, func() { x.Lazy().Mul(2).Add(y.Lazy().Mul(3)).Eval(np.Out(out)) })
	rate(b, "exp", "GB/s", 2*size, func() { np.Exp(x, np.Out(out)) })
}

// BenchmarkFMA sets the matrix product beside a loop of nothing but fused multiply-adds.
func BenchmarkFMA(b *testing.B) {
	const chains, length, cols, rows = 8, 32, 1024, 1000
	e := ir.NewBuilder()
	x, sums := e.Emit(ir.Inst{Op: ir.Load, Type: ir.F64}), make([]ir.Ref, chains)
	for i := range sums {
		sums[i] = e.Op(ir.Add, x, e.Float(ir.F64, float64(i+1)))
	}
	for i := range chains * length {
		sums[i%chains] = e.Op(ir.FMA, sums[i%chains], x, x)
	}
	for _, sum := range sums {
		x = e.Op(ir.Add, x, sum)
	}
	e.Emit(ir.Inst{Op: ir.Store, A: x})
	program := jit.Compile(&ir.Kernel{Operands: []ir.Operand{{Size: 8, Step: 8}}, Body: e.Trace()}, cpu.Active)
	rate(b, "machine", "GFLOP/s", 2*chains*length*cols*rows, func() {
		onEveryCore(rows, func(lo, hi int) {
			row := make([]float64, cols)
			for range hi - lo {
				clear(row)
				program.Run([]ir.Arg{{Ptr: unsafe.Pointer(&row[0]), Step: 8}}, 1, cols)
			}
		})
	})
	const n = 1000
	m, out := np.Wrap(uniform(n*n), n, n), np.Zeros(dtype.Float64, n, n)
	rate(b, "matmul", "GFLOP/s", 2*n*n*n, func() { np.MatMul(m, m, np.Out(out)) })
}
