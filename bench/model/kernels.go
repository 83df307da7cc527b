package main

import (
	"fmt"
	"log"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/gemm/neon"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/opt"
	"github.com/numjit/numjit/internal/jit/target/arm64"
)

// A comparison is our code for a loop, and the same loop in C.
type comparison struct {
	name, listing, source string
	elements              func(loop []string) float64 // in one turn of either's loop
}

// A sketch writes the body of a kernel.
type sketch struct {
	ops.Emitter
	kernel *ir.Kernel
}

func newSketch(mode ir.Mode) *sketch {
	e := ops.Emitter{Builder: ir.NewBuilder()}
	return &sketch{e, &ir.Kernel{Mode: mode, Body: e.Trace(), Lanes: 8}}
}

// operand adds one that steps by so many elements.
func (f *sketch) operand(dt dtype.DType, step int) int {
	f.kernel.Operands = append(f.kernel.Operands, ir.Operand{Size: dt.ItemSize(), Step: step * dt.ItemSize()})
	return len(f.kernel.Operands) - 1
}

func (f *sketch) array(dt dtype.DType) ops.Val  { return f.Load(f.operand(dt, 1), dt, 0) }
func (f *sketch) scalar(dt dtype.DType) ops.Val { return f.Load(f.operand(dt, 0), dt, 0) }

func (f *sketch) do(u *ops.Ufunc, args ...ops.Val) ops.Val {
	var in []ops.Operand
	for _, arg := range args {
		in = append(in, ops.Operand{DType: arg.DType})
	}
	return f.Apply(u.Resolve(in, dtype.DType{}, dtype.SameKind), args...)[0]
}

func (f *sketch) listing() string {
	var text strings.Builder
	if _, _, err := (arm64.BackEnd{}).Kernel(opt.FoldKernel(f.kernel), &text); err != nil {
		log.Fatal(err)
	}
	return text.String()
}

func elementwise(name string, body func(f *sketch) ops.Val) comparison {
	f := newSketch(ir.Map)
	result := body(f)
	f.Store(f.operand(result.DType, 1), result.DType, 0, result)
	return comparison{name, f.listing(), translate(opt.FoldKernel(f.kernel)), func(loop []string) float64 {
		return float64(bytesMoved(loop, "st")) / float64(result.DType.ItemSize())
	}}
}

func reduction(name string, mode ir.Mode, u *ops.Ufunc, dt dtype.DType, source string) comparison {
	f, combine, finish, t := newSketch(mode), newSketch(mode), newSketch(mode), ops.PartType(dt)
	f.Yield(0, f.array(dt).Re)
	combine.Yield(0, combine.do(u, ops.Val{DType: dt, Re: combine.Param(t, 0)}, ops.Val{DType: dt, Re: combine.Param(t, 1)}).Re)
	finish.Store(f.operand(dt, 0), dt, 0, ops.Val{DType: dt, Re: finish.Param(t, 0)})
	f.kernel.Combine, f.kernel.Finish = combine.Trace(), finish.Trace()
	return comparison{name, f.listing(), source, func(loop []string) float64 {
		return float64(bytesMoved(loop, "ld")) / float64(dt.ItemSize())
	}}
}

// tile counts a vector's multiply-add as an element. Clang gets packed operands, which suit it best.
func tile(name, element string, size int) comparison {
	return comparison{name, neon.TileListing(size), fmt.Sprintf(`
typedef %s T;
typedef T V __attribute__((vector_size(16), aligned(4)));
void f(const T *a, const T *b, V *c, long depth) {
	V sums[6][4] = {};
	for (; depth > 0; depth--, a += 6, b += 64 / sizeof(T))
		for (int i = 0; i < 6; i++)
			for (int j = 0; j < 4; j++)
				sums[i][j] = __builtin_elementwise_fma(((V *)b)[j], a[i] - (V){}, sums[i][j]);
	for (int i = 0; i < 24; i++) c[i] = sums[i / 4][i %% 4];
}`, element), func(loop []string) float64 { return float64(strings.Count(strings.Join(loop, ""), "fmla")) }}
}

func comparisons() []comparison {
	f32, f64 := dtype.Float32, dtype.Float64
	unary := func(u *ops.Ufunc, dt dtype.DType) comparison {
		return elementwise(fmt.Sprintf("`%s(a)`, %s", u.Name, dt), func(f *sketch) ops.Val { return f.do(u, f.array(dt)) })
	}
	binary := func(sign string, u *ops.Ufunc, dt dtype.DType) comparison {
		return elementwise(fmt.Sprintf("`a %s b`, %s", sign, dt), func(f *sketch) ops.Val { return f.do(u, f.array(dt), f.array(dt)) })
	}
	return []comparison{
		binary("+", ops.Add, f64),
		elementwise("`s*a + t*b`, float32", func(f *sketch) ops.Val {
			return f.do(ops.Add, f.do(ops.Multiply, f.scalar(f32), f.array(f32)), f.do(ops.Multiply, f.scalar(f32), f.array(f32)))
		}),
		elementwise("`sqrt(a*a + b*b)`, float64", func(f *sketch) ops.Val {
			return f.do(ops.Sqrt, f.do(ops.Add, f.do(ops.Square, f.array(f64)), f.do(ops.Square, f.array(f64))))
		}),
		elementwise("`maximum(a, s)`, float32", func(f *sketch) ops.Val { return f.do(ops.Maximum, f.array(f32), f.scalar(f32)) }),
		binary("<", ops.Less, f64),
		binary("*", ops.Multiply, dtype.Complex128),
		elementwise("`(a - s) * t`, uint8 to float32", func(f *sketch) ops.Val {
			return f.do(ops.Multiply, f.do(ops.Subtract, f.Cast(f.array(dtype.Uint8), f32), f.scalar(f32)), f.scalar(f32))
		}),
		elementwise("`(a ^ a >> s) * t`, uint32", func(f *sketch) ops.Val {
			a := f.array(dtype.Uint32)
			return f.do(ops.Multiply, f.do(ops.BitwiseXor, a, f.do(ops.RightShift, a, f.scalar(a.DType))), f.scalar(a.DType))
		}),
		binary("*", ops.Multiply, dtype.Int64),
		unary(ops.Exp, f32), unary(ops.Exp, f64), unary(ops.Log, f64), unary(ops.Sin, f64), unary(ops.Tanh, f32),
		reduction("`a.sum()`, float64", ir.Pairwise, ops.Add, f64, `
void f(const double *restrict a, double *restrict sums, long n) {
	for (long i = 0; i < n; i += 8)
		for (int j = 0; j < 8; j++) sums[j] += a[i + j];
}`),
		reduction("`a.max()`, int32", ir.Fold, ops.Maximum, dtype.Int32, `
int f(const int *a, long n, int most) {
	for (long i = 0; i < n; i++) most = a[i] > most ? a[i] : most;
	return most;
}`),
		tile("the product's tile, float64", "double", 8),
		tile("the product's tile, float32", "float", 4),
	}
}
