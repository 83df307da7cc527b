package ops_test

import (
	"encoding/binary"
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/x448/float16"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/testing/opstest"
)

var inf, nan, minusZero = math.Inf(1), math.NaN(), math.Copysign(0, -1)

func TestIntegerEdges(t *testing.T) {
	for _, c := range []struct {
		u          *ops.Ufunc
		x, y, want int8
	}{
		{ops.FloorDivide, -128, -1, -128}, {ops.FloorDivide, 5, 0, 0}, {ops.FloorDivide, -7, 2, -4},
		{ops.Remainder, -128, -1, 0}, {ops.Remainder, 5, 0, 0}, {ops.Remainder, 7, -2, -1}, {ops.Fmod, -7, 2, -1},
		{ops.LeftShift, 1, 8, 0}, {ops.LeftShift, 1, -1, 0}, {ops.RightShift, -5, 100, -1}, {ops.RightShift, 5, -1, 0},
		{ops.GCD, -12, 18, 6}, {ops.GCD, 0, 0, 0}, {ops.LCM, -4, 6, 12}, {ops.LCM, 0, 0, 0},
		{ops.Power, 3, 5, -13}, {ops.Power, 0, 0, 1},
	} {
		opstest.Check(t, c.u, c.want, c.x, c.y)
	}
	opstest.Check(t, ops.BitwiseCount, uint8(1), int64(math.MinInt64))
	if !opstest.Call[bool](ops.Less, []int64{-1}, []uint64{math.MaxUint64})[0] ||
		opstest.Call[bool](ops.Equal, []uint64{1 << 63}, []int64{math.MaxInt64})[0] {
		t.Error("int64 and uint64 do not compare exactly")
	}
}

func TestNegativeIntegerPowerFails(t *testing.T) {
	err := func() (err error) {
		defer fault.Catch(&err)
		opstest.Call[int32](ops.Power, []int32{2, 2}, []int32{1, -1})
		return nil
	}()
	if !errors.Is(err, fault.Value) {
		t.Errorf("got %v", err)
	}
}

func TestFloatEdges(t *testing.T) {
	for _, c := range []struct {
		u          *ops.Ufunc
		x, y, want float64
	}{
		{ops.FloorDivide, 1, 0.1, 9}, {ops.FloorDivide, -1, inf, -1}, {ops.FloorDivide, 1, 0, inf}, {ops.FloorDivide, 0, -3, minusZero},
		{ops.Remainder, 1, 0.1, 0.09999999999999995}, {ops.Remainder, -1, inf, inf}, {ops.Remainder, 4, -2, minusZero},
		{ops.Heaviside, 0, 0.5, 0.5}, {ops.Heaviside, nan, 1, nan}, {ops.Logaddexp, -inf, -inf, -inf}, {ops.Logaddexp2, 3, 3, 4},
	} {
		opstest.Check(t, c.u, c.want, c.x, c.y)
	}
	opstest.Check(t, ops.Clip, nan, 1, nan, 2)
	opstest.Check(t, ops.Clip, 2.0, 1.0, 3, 2)
	opstest.Check(t, ops.Spacing, float16.Fromfloat32(0x1p-10), float16.Fromfloat32(1))
	opstest.Check(t, ops.Add, float16.Fromfloat32(2048), float16.Fromfloat32(2048), float16.Fromfloat32(1))
}

func TestExtrema(t *testing.T) {
	ascending := []float64{-inf, -1, minusZero, 0, 5e-324, inf}
	for i, x := range ascending {
		for j, y := range ascending {
			for u, want := range map[*ops.Ufunc]int{ops.Maximum: max(i, j), ops.Fmax: max(i, j), ops.Minimum: min(i, j), ops.Fmin: min(i, j)} {
				if x == y && (u == ops.Maximum || u == ops.Minimum) {
					want = j // a tie of zeros
				}
				opstest.Check(t, u, ascending[want], x, y)
			}
		}
		for u, want := range map[*ops.Ufunc]float64{ops.Maximum: nan, ops.Minimum: nan, ops.Fmax: x, ops.Fmin: x} {
			opstest.Check(t, u, want, x, nan)
			opstest.Check(t, u, want, nan, x)
		}
	}
}

func TestComplexFunctions(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	zs := make([]complex128, 200)
	for i := range zs {
		zs[i] = complex(2*r.NormFloat64(), 2*r.NormFloat64())
	}
	for u, f := range map[*ops.Ufunc]func(complex128) complex128{
		ops.Sqrt: cmplx.Sqrt, ops.Exp: cmplx.Exp, ops.Log: cmplx.Log, ops.Log10: cmplx.Log10,
		ops.Sin: cmplx.Sin, ops.Cos: cmplx.Cos, ops.Tan: cmplx.Tan, ops.Sinh: cmplx.Sinh, ops.Cosh: cmplx.Cosh, ops.Tanh: cmplx.Tanh,
		ops.Arcsin: cmplx.Asin, ops.Arccos: cmplx.Acos, ops.Arctan: cmplx.Atan,
		ops.Arcsinh: cmplx.Asinh, ops.Arccosh: cmplx.Acosh, ops.Arctanh: cmplx.Atanh,
		ops.Reciprocal: func(z complex128) complex128 { return 1 / z },
	} {
		for i, got := range opstest.Call[complex128](u, zs) {
			if want := f(zs[i]); !(cmplx.Abs(got-want) < 1e-13*cmplx.Abs(want)) {
				t.Errorf("%s%v = %v, want %v", u.Name, zs[i], got, want)
			}
		}
	}
}

func TestComplexEdges(t *testing.T) {
	opstest.Check(t, ops.Sqrt, complex(0, -2), complex(-4, minusZero))
	opstest.Check(t, ops.Sqrt, complex(inf, inf), complex(nan, inf))
	opstest.Check(t, ops.Log, complex(-inf, math.Pi), complex(minusZero, 0))
	opstest.Check(t, ops.Exp, complex(inf, 0), complex(inf, 0))
	opstest.Check(t, ops.Tanh, 1+0i, 1000+1i)
	opstest.Check(t, ops.Arctanh, complex(inf, 0), 1+0i)
	opstest.Check(t, ops.Absolute, inf, complex(nan, -inf))
	opstest.Check(t, ops.Divide, complex(inf, nan), 1+0i, 0)
	opstest.Check(t, ops.Power, -4-4i, 1+1i, 5)
	opstest.Check(t, ops.Power, complex(nan, nan), 0i, -1)
	opstest.Check(t, ops.Less, true, 1+5i, 2+0i)
	opstest.Check(t, ops.Less, false, complex(1, nan), 2)
}

func checkCast[From, To comparable](t *testing.T, x From, want To) {
	t.Helper()
	from, to := dtype.Of[From](), dtype.Of[To]()
	e := ops.Emitter{Builder: ir.NewBuilder()}
	e.Store(1, to, 0, e.Cast(e.Load(0, from, 0), to))
	k := &ir.Kernel{Body: e.Trace(), Operands: []ir.Operand{
		{Size: from.ItemSize(), Step: from.ItemSize()}, {Size: to.ItemSize(), Step: to.ItemSize()},
	}}
	var got To
	jit.Compile(k, cpu.Active).Run([]ir.Arg{{Ptr: unsafe.Pointer(&x)}, {Ptr: unsafe.Pointer(&got)}}, 1, 1)
	if got != want {
		t.Errorf("%s %v to %s is %v, want %v", from, x, to, got, want)
	}
}

func TestCast(t *testing.T) {
	checkCast(t, 300.7, uint8(44))
	checkCast(t, -1.5, uint32(math.MaxUint32))
	checkCast(t, 1e19, uint64(1e19))
	checkCast(t, nan, int32(math.MinInt32))
	checkCast(t, nan, true)
	checkCast(t, 2i, true)
	checkCast(t, 2.5+1i, int16(2))
	checkCast(t, true, complex64(1))
	checkCast(t, uint64(math.MaxUint64), float32(0x1p64))
	checkCast(t, 1+0x1p-11, float16.Fromfloat32(1))
	checkCast(t, 1+0x1p-11+0x1p-50, float16.Fromfloat32(1+0x1p-10)) // a tie, if rounded to float32 first
}

func TestFixedDivisorAgreesWithDivision(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for _, u := range []*ops.Ufunc{ops.FloorDivide, ops.Remainder, ops.Fmod, ops.Divmod} {
		for _, l := range u.Loops()[:8] {
			width := 8 * l.In[0].ItemSize()
			top := uint64(1) << (width - 1)
			draw := func() scalar.Element {
				choices := []uint64{1, 2, 3, 7, top - 1, top, top + 1, 2*top - 1, 2*top - 7, r.Uint64() >> (64 - width) >> r.IntN(width)}
				return scalar.Element{choices[min(r.IntN(16), 9)]}
			}
			for range 300 {
				x, d := draw(), draw()
				special, extra := ops.Specialise(l, unsafe.Pointer(&d))
				if special == nil {
					if d[0] != 0 {
						t.Fatalf("%s of %s by %d is not specialised", u.Name, l.In[0], d[0])
					}
					continue
				}
				args := []scalar.Element{x}
				for _, word := range extra {
					args = append(args, scalar.Element{word})
				}
				if got, want := scalar.Apply(special, args...), scalar.Apply(l, x, d); got != want {
					t.Fatalf("%s of %s %#x by %#x = %#x, want %#x", u.Name, l.In[0], x[0], d[0], got, want)
				}
			}
		}
	}
}

func TestFixedPower(t *testing.T) {
	l := ops.Power.Resolve([]ops.Operand{{DType: dtype.Float64}, {DType: dtype.Float64}}, dtype.DType{}, dtype.No)
	for _, exponent := range []float64{2, 0.5, 1, 0, -1, 3, 8, -2, -7} {
		special, _ := ops.Specialise(l, unsafe.Pointer(&exponent))
		got := math.Float64frombits(scalar.Apply(special, scalar.Element{math.Float64bits(9)})[0][0])
		if want := scalar.Float(ops.Power, 9, exponent); got != want {
			t.Errorf("9**%v = %v, want %v", exponent, got, want)
		}
	}
}

// Every loop has to end on any bits at all, and to give one element what it gives many.
func TestEveryLoopOnArbitraryBits(t *testing.T) {
	const n = 19
	random := rand.NewChaCha8([32]byte{})
	for _, u := range ops.All() {
		for _, l := range u.Loops() {
			k := scalar.Kernel(l, ir.Map)
			inputs := make([][16 * n]byte, u.In)
			for i := range inputs {
				_, _ = random.Read(inputs[i][:])
			}
			run := func(level cpu.Level, step int) (outputs [2][16 * n]byte) {
				p := jit.Compile(k, level)
				for at := 0; at < n; at += step {
					args := make([]ir.Arg, len(k.Operands))
					for i, operand := range k.Operands {
						buffer := &outputs[max(i-u.In, 0)]
						if i < u.In {
							buffer = &inputs[i]
						}
						args[i].Ptr = unsafe.Pointer(&buffer[at*operand.Size])
					}
					p.Run(args, 1, step)
				}
				for i, dt := range l.Out {
					forgetPayloads(outputs[i][:], dt.Real())
				}
				return outputs
			}
			if run(cpu.Active, n) != run(cpu.Portable, 1) {
				t.Errorf("%s%v differs between the back ends", u.Name, l.In)
			}
		}
	}
}

// forgetPayloads makes all the NaNs of a buffer alike.
func forgetPayloads(data []byte, dt dtype.DType) {
	infinity, ok := map[dtype.DType]uint64{dtype.Float32: 0xff << 23, dtype.Float64: 0x7ff << 52}[dt]
	if f := minifloat.Of(dt); f != nil {
		infinity, ok = uint64(f.Top()), true
	}
	for size := dt.ItemSize(); ok && len(data) > 0; data = data[size:] {
		var word [8]byte
		copy(word[:], data[:size])
		if binary.LittleEndian.Uint64(word[:])&(1<<(8*size-1)-1) > infinity {
			copy(data[:size], "\xff\xff\xff\xff\xff\xff\xff\xff")
		}
	}
}
