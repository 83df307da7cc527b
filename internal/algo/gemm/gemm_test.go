package gemm

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// randomMatrix returns a matrix in one of five layouts, of which the first two are dense.
func randomMatrix[T Number](rows, cols, layout int, draw func() T) Matrix[T] {
	m := Dense[T](nil, rows, cols)
	size := rows * cols
	switch layout {
	case 1:
		m.RowStride, m.ColStride = 1, rows
	case 2:
		m.RowStride, size = cols+3, rows*(cols+3)
	case 3:
		m.RowStride, m.ColStride, m.Offset, size = -2*cols, -2, max(2*size-1, 0), 2*size
	case 4:
		m.RowStride = 0
	}
	m.Data = make([]T, size)
	for i := range m.Data {
		m.Data[i] = draw()
	}
	return m
}

// eachCase calls check on products of many shapes, layouts and modes.
func eachCase[T Number](draw func(*rand.Rand) T, check func(name string, c, a, b Matrix[T], mode Mode)) {
	r := rand.New(rand.NewPCG(1, 2))
	next := func() T { return draw(r) }
	sizes := []int{0, 1, 1, 1, 2, 3, 5, 6, 7, 8, 13, 16, 33, 47}
	shapes := [][3]int{{70, 150, 300}, {1, 2100, 270}, {1100, 1, 40}, {1030, 9, 9}, {1, 1, 40000}, {2, 3, 33000}, {7, 600, 90},
		{600, 1, 3}, {1, 700, 8}, {1, 530, 2}, {900, 1, 5}, {40, 1, 300}, {1, 40, 301}}
	for range 250 {
		shapes = append(shapes, [3]int{sizes[r.IntN(len(sizes))], sizes[r.IntN(len(sizes))], r.IntN(70)})
	}
	for _, s := range shapes {
		m, n, k := s[0], s[1], s[2]
		lc, la, lb, mode := r.IntN(3), r.IntN(5), r.IntN(5), Mode(r.IntN(3))
		check(fmt.Sprint(s, lc, la, lb, mode),
			randomMatrix(m, n, lc, next), randomMatrix(m, k, la, next), randomMatrix(k, n, lb, next), mode)
	}
}

func clone[T Number](m Matrix[T]) Matrix[T] {
	m.Data = slices.Clone(m.Data)
	return m
}

func testExact[T Number](t *testing.T, draw func(*rand.Rand) T) {
	eachCase(draw, func(name string, c, a, b Matrix[T], mode Mode) {
		want := clone(c)
		for i := range c.Rows {
			for j := range c.Cols {
				var sum T
				for k := range a.Cols {
					sum += *a.At(i, k) * *b.At(k, j)
				}
				store(want.At(i, j), sum, mode)
			}
		}
		Mul(nil, c, a, b, mode)
		if !slices.Equal(c.Data, want.Data) {
			t.Fatalf("%T %s: wrong product", c, name)
		}
	})
}

func TestMulMatchesPlainLoops(t *testing.T) {
	small := func(r *rand.Rand) float64 { return float64(r.IntN(9) - 4) }
	testExact(t, small)
	testExact(t, func(r *rand.Rand) float32 { return float32(small(r)) })
	testExact(t, func(r *rand.Rand) complex128 { return complex(small(r), small(r)) })
	testExact(t, func(r *rand.Rand) complex64 { return complex64(complex(small(r), small(r))) })
	testExact(t, (*rand.Rand).Uint64)
	testExact(t, func(r *rand.Rand) uint8 { return uint8(r.Uint32()) })
}

func testSameBits[T Number](t *testing.T, draw func(*rand.Rand) T) {
	defer func() { level = cpu.Active }()
	if cpu.Supported != cpu.Portable && !loadKernels() {
		t.Fatal("no native kernels")
	}
	defer parallel.SetThreads(parallel.Threads())
	eachCase(draw, func(name string, c, a, b Matrix[T], mode Mode) {
		var want []T
		for l := range cpu.Supported + 1 {
			level = l
			parallel.SetThreads(1 + 2*int(l))
			got := clone(c)
			Mul(nil, got, a, b, mode)
			if l == cpu.Portable {
				want = got.Data
			} else if !slices.Equal(got.Data, want) {
				t.Fatalf("%T %s: %v differs from the portable kernels", c, name, l)
			}
		}
	})
}

func TestSameBitsOnEveryLevel(t *testing.T) {
	testSameBits(t, (*rand.Rand).NormFloat64)
	testSameBits(t, func(r *rand.Rand) float32 { return float32(r.NormFloat64()) })
	testSameBits(t, func(r *rand.Rand) complex128 { return complex(r.NormFloat64(), r.NormFloat64()) })
}

func TestSymmetricProduct(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for layout := range 4 {
		a := randomMatrix(150+layout, 300, layout, r.NormFloat64)
		got, want := randomMatrix(a.Rows, a.Rows, 0, r.NormFloat64), randomMatrix(a.Rows, a.Rows, 0, r.NormFloat64)
		Mul(nil, got, a, a.T(), Set)
		Mul(nil, want, a, clone(a).T(), Set)
		if !slices.Equal(got.Data, want.Data) {
			t.Errorf("layout %d: differs from the product with a copy", layout)
		}
	}
}

// These are variables, as the compiler would multiply constants before it could fuse them.
var aboveOne, belowOne float32 = 1 + 0x1p-23, 1 - 0x1p-23

func TestMulAddRoundsOnce(t *testing.T) {
	// Each sum lies a hair from half-way between two float32 values.
	for _, c := range []float32{1 << 24, 1<<24 + 2, -(1<<24 + 2), -(1 << 24)} {
		a, b := aboveOne, belowOne
		exact := new(big.Float).SetPrec(200).SetFloat64(float64(a) * float64(b))
		want, _ := exact.Add(exact, big.NewFloat(float64(c))).Float32()
		if got := mulAdd(a, b, c); got != want {
			t.Errorf("mulAdd(%v, %v, %v) = %v, want %v", a, b, c, got, want)
		}
	}
}

func benchmark[T float](b *testing.B, m, n, k, layoutA, layoutB int) {
	b.Run(fmt.Sprintf("%T/%dx%dx%d/%d%d", T(0), m, n, k, layoutA, layoutB), func(b *testing.B) {
		draw := func() T { return T(rand.Float64()) }
		c, x, y := randomMatrix(m, n, 0, draw), randomMatrix(m, k, layoutA, draw), randomMatrix(k, n, layoutB, draw)
		for b.Loop() {
			Mul(nil, c, x, y, Set)
		}
		b.ReportMetric(2*float64(m*n*k*b.N)/float64(b.Elapsed()), "GFLOPS")
	})
}

func BenchmarkMul(b *testing.B) {
	for _, n := range []int{3, 16, 100, 1000, 1024} {
		benchmark[float64](b, n, n, n, 0, 0)
	}
	benchmark[float64](b, 1000, 1000, 1000, 1, 0)
	benchmark[float32](b, 256, 3000, 768, 0, 1)
	benchmark[float32](b, 20000, 1, 384, 0, 0)
	benchmark[float32](b, 1, 384, 20000, 0, 0)
}

func TestComplexRotationsHaveTheSameBitsOnEveryLevel(t *testing.T) {
	defer func(active cpu.Level) { level = active }(level)
	rotated := func(on cpu.Level, transposed bool) []complex128 {
		level = on
		m := Dense(make([]complex128, 49), 7, 7)
		for i := range m.Data {
			m.Data[i] = complex(1/float64(i+3), float64(i%5)/7)
		}
		if transposed {
			m = m.T()
		}
		RotateComplex(m.Block(2, 0, 2, 7), 0.6, complex(0.48, -0.64))
		return m.Data
	}
	for _, transposed := range []bool{false, true} {
		if got, want := rotated(cpu.Active, transposed), rotated(cpu.Portable, transposed); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestDotProductsIgnoreStrides(t *testing.T) {
	data := make([]float64, 3*40000)
	for i := range data {
		data[i] = 1 / float64(i%1013+1)
	}
	for _, n := range []int{3, 15, 16, 301, 20000, 40000} {
		x, y, c := make([]float64, n), make([]float64, n), Dense(make([]float64, 1), 1, 1)
		for i := range n {
			x[i], y[i] = data[3*i], data[n-1-i]
		}
		Mul(nil, c, Matrix[float64]{data, 0, 1, n, 0, 3}, Matrix[float64]{data, n - 1, n, 1, -1, 0}, Set)
		if want := Dot(x, y); c.Data[0] != want {
			t.Errorf("%d terms: got %v, want %v", n, c.Data[0], want)
		}
	}
}
