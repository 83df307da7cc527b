package jit

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/jit/ir"
)

func parse(t testing.TB, src string) *ir.Trace {
	trace, err := ir.Parse(strings.ReplaceAll(src, ";", "\n"))
	if err != nil {
		t.Fatal(err)
	}
	return trace
}

func contiguous(size, n int) []ir.Operand {
	return slices.Repeat([]ir.Operand{{Size: size, Step: size}}, n)
}

func argOf[T any](x []T) ir.Arg { return ir.Arg{Ptr: unsafe.Pointer(&x[0])} }

// axpby is x2 = 2*x0 + 3*x1.
func axpby(t testing.TB) *ir.Kernel {
	return &ir.Kernel{Operands: contiguous(8, 3), Body: parse(t, `
		a = load.f64 x0, 0; b = load.f64 x1, 0; two = const.f64 2; three = const.f64 3
		p = mul.f64 two, a; q = mul.f64 three, b; sum = add.f64 p, q; store x2, 0, sum`)}
}

func eachLevel(t *testing.T, k *ir.Kernel, test func(t *testing.T, p *Program)) {
	for level := range cpu.Supported + 1 {
		t.Run(level.String(), func(t *testing.T) { test(t, Compile(k, level)) })
	}
}

func TestConcurrentRuns(t *testing.T) {
	eachLevel(t, axpby(t), func(t *testing.T, p *Program) {
		var group sync.WaitGroup
		for worker := range 8 {
			group.Go(func() {
				a, b, out := slices.Repeat([]float64{float64(worker)}, 1001), slices.Repeat([]float64{1}, 1001), make([]float64, 1001)
				for range 100 {
					p.Run([]ir.Arg{argOf(a), argOf(b), argOf(out)}, 1, len(out))
				}
				if want := float64(2*worker + 3); slices.Min(out) != want || slices.Max(out) != want {
					t.Errorf("worker %d: got %v to %v", worker, slices.Min(out), slices.Max(out))
				}
			})
		}
		group.Wait()
	})
}

func TestNativeRunAllocatesNothing(t *testing.T) {
	p, x := Compile(axpby(t), cpu.Supported), make([]float64, 8)
	if p.native == nil {
		t.Skip("no native back end")
	}
	if n := testing.AllocsPerRun(10, func() { p.Run([]ir.Arg{argOf(x), argOf(x), argOf(x)}, 1, 8) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
	if text := p.Disassemble(); !strings.Contains(text, "mul") {
		t.Errorf("no product in\n%s", text)
	}
}

func numpySum(x []float32) (sum float32) {
	if n := len(x); n > 128 {
		return numpySum(x[:n/16*8]) + numpySum(x[n/16*8:])
	}
	whole := len(x) / 8 * 8
	var r [8]float32
	for i, v := range x[:whole] {
		r[i%8] += v
	}
	sum = ((r[0] + r[1]) + (r[2] + r[3])) + ((r[4] + r[5]) + (r[6] + r[7]))
	for _, v := range x[whole:] {
		sum += v
	}
	return sum
}

func TestPairwiseOrder(t *testing.T) {
	k := &ir.Kernel{
		Mode: ir.Pairwise, Lanes: 8, Operands: []ir.Operand{{Size: 4, Step: 4}, {Size: 4}},
		Body:    parse(t, "x = load.f32 x0, 0; yield 0, x"),
		Combine: parse(t, "a = param.f32 0; b = param.f32 1; sum = add.f32 a, b; yield 0, sum"),
		Finish:  parse(t, "sum = param.f32 0; store x1, 0, sum"),
	}
	x, sum := make([]float32, 100_003), make([]float32, 1)
	for i := range x {
		x[i] = float32(math.Tan(float64(i + 1)))
	}
	eachLevel(t, k, func(t *testing.T, p *Program) {
		for _, n := range []int{1, 7, 8, 9, 127, 128, 129, 143, 257, 1000, len(x)} {
			p.Run([]ir.Arg{argOf(x), argOf(sum)}, 1, n)
			if sum[0] != numpySum(x[:n]) {
				t.Errorf("%d elements: got %v, want %v", n, sum[0], numpySum(x[:n]))
			}
		}
	})
}

func TestFloat32FMARoundsOnce(t *testing.T) {
	k := &ir.Kernel{Operands: contiguous(4, 3), Body: parse(t,
		"a = load.f32 x0, 0; b = load.f32 x1, 0; c = load.f32 x2, 0; d = fma.f32 a, b, c; store x2, 0, d")}
	eachLevel(t, k, func(t *testing.T, p *Program) {
		// Each product lies halfway between two results, and the addend is too small for a float64 to keep.
		a := []float32{1 + 0x1p-12, 1 + 0x1p-12, 0x1p-75 + 0x1p-98}
		b := []float32{1 + 0x1p-12, 1 + 0x1p-12, 0x1p-75 - 0x1p-98}
		c := []float32{0x1p-80, -0x1p-80, 0x1p-127 + 0x1p-149}
		p.Run([]ir.Arg{argOf(a), argOf(b), argOf(c)}, 1, len(c))
		if want := []float32{1 + 0x1p-11 + 0x1p-23, 1 + 0x1p-11, 0x1p-127 + 0x1p-149}; !slices.Equal(c, want) {
			t.Errorf("got %x, want %x", c, want)
		}
	})
}

func TestFarStepFallsBack(t *testing.T) {
	const step = 1 << 23
	k := &ir.Kernel{Operands: []ir.Operand{{Size: 1, Step: step}}, Body: parse(t, "x = const.u8 7; store x0, 0, x")}
	eachLevel(t, k, func(t *testing.T, p *Program) {
		x := make([]byte, step+1)
		p.Run([]ir.Arg{argOf(x)}, 1, 2)
		if x[0] != 7 || x[step] != 7 {
			t.Errorf("got %d and %d", x[0], x[step])
		}
	})
}

// A rare value can take the loop away before a streamed store has become aligned.
func TestStreamingAfterRareValues(t *testing.T) {
	b := ir.NewBuilder()
	x := b.Emit(ir.Inst{Op: ir.Load, Type: ir.F32})
	y := b.If(b.Op(ir.Lt, x, b.Float(ir.F32, 0)), []ir.Ref{x}, func() []ir.Ref {
		sum := x
		for range 29 {
			sum = b.Op(ir.Add, sum, x)
		}
		return []ir.Ref{sum}
	})
	b.Emit(ir.Inst{Op: ir.Store, Operand: 1, A: y[0]})
	k := &ir.Kernel{Operands: contiguous(4, 2), Body: b.Trace()}
	k.Operands[1].Stream = true
	eachLevel(t, k, func(t *testing.T, p *Program) {
		for shift := range 16 {
			in, out := slices.Repeat([]float32{1}, 2000), make([]float32, 2016)[shift:][:2000]
			in[0] = -1
			p.Run([]ir.Arg{argOf(in), argOf(out)}, 1, len(in))
			if out[0] != -30 || !slices.Equal(out[1:], in[1:]) {
				t.Errorf("wrong results %d elements into the buffer", shift)
			}
		}
	})
}

// polynomial is Horner's rule, as in the maths functions.
func polynomial(degree int) *ir.Kernel {
	b := ir.NewBuilder()
	x, y := b.Emit(ir.Inst{Op: ir.Load, Type: ir.F64}), b.Float(ir.F64, 1)
	for i := range degree {
		y = b.Op(ir.FMA, y, x, b.Float(ir.F64, 1/float64(i+2)))
	}
	b.Emit(ir.Inst{Op: ir.Store, Operand: 1, A: y})
	return &ir.Kernel{Operands: contiguous(8, 2), Body: b.Trace()}
}

func BenchmarkCompile(b *testing.B) {
	for _, degree := range []int{3, 40, 200} {
		b.Run(fmt.Sprint(degree, "ops"), func(b *testing.B) {
			for b.Loop() {
				Compile(polynomial(degree), cpu.Active)
			}
		})
	}
}

func BenchmarkRun(b *testing.B) {
	for name, k := range map[string]*ir.Kernel{"axpby": axpby(b), "40ops": polynomial(40)} {
		for _, n := range []int{8, 1024} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				p, args := Compile(k, cpu.Active), []ir.Arg{argOf(make([]float64, n)), argOf(make([]float64, n)), argOf(make([]float64, n))}
				for b.Loop() {
					p.Run(args, 1, n)
				}
			})
		}
	}
}

// BenchmarkRows runs 3,840 float32s as rows of several lengths.
func BenchmarkRows(b *testing.B) {
	const n = 3840
	row, scalar := ir.Operand{Size: 4, Step: 4}, ir.Operand{Size: 4}
	reduction := func(mode ir.Mode, op string) *ir.Kernel {
		return &ir.Kernel{
			Mode: mode, Lanes: 8, Operands: []ir.Operand{row, scalar},
			Body:    parse(b, "x = load.f32 x0, 0; yield 0, x"),
			Combine: parse(b, "a = param.f32 0; b = param.f32 1; c = "+op+".f32 a, b; yield 0, c"),
			Finish:  parse(b, "c = param.f32 0; store x1, 0, c"),
		}
	}
	scale := &ir.Kernel{Operands: []ir.Operand{row, scalar, row}, Body: parse(b, "x = load.f32 x0, 0; s = load.f32 x1, 0; y = mul.f32 x, s; store x2, 0, y")}
	for i, k := range []*ir.Kernel{scale, reduction(ir.Fold, "max"), reduction(ir.Pairwise, "add")} {
		for _, cols := range []int{10, 15, 20, 48, 80, 120, 240, n} {
			b.Run(fmt.Sprint([]string{"scale", "max", "sum"}[i], "/", cols), func(b *testing.B) {
				p, args := Compile(k, cpu.Active), make([]ir.Arg, len(k.Operands))
				for j, operand := range k.Operands {
					args[j] = ir.Arg{Ptr: argOf(make([]float32, n)).Ptr, Row: max(4, cols*operand.Step)}
				}
				for b.Loop() {
					p.Run(args, n/cols, cols)
				}
			})
		}
	}
}
