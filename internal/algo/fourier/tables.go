package fourier

import (
	"math"
	"math/bits"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/lru"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// A tableKind says what a table holds, given its numbers n and m.
type tableKind uint8

const (
	passTable   tableKind = iota // root(jk, n) for 0 < j < m, then k < n/m
	halfTable                    // −i·root(k, n) for k < n/2
	acrossTable                  // root(k·lane, n) for each of splitLanes, then k < m
	downTable                    // root(k·first lane, n) for each tile of a split, then k < m
	chirpTable                   // root(k², 2n) for k < n
	filterTable                  // the transform of the conjugate chirp, wrapped round m points, over m
)

type tableKey struct {
	kind        tableKind
	n, m, width int
}

var tables lru.Cache[tableKey, grid]

// table returns a table as a grid that is the same in every lane.
func (p *planner) table(kind tableKind, n, m int) grid {
	key := tableKey{kind, n, m, p.width}
	g := tables.Get(key, func() (grid, int) {
		size, at := key.contents(p.env)
		if key.width == 4 {
			return tabulate[float32](p.env, dtype.Float32, size, at)
		}
		return tabulate[float64](p.env, dtype.Float64, size, at)
	})
	p.tableBytes += 2 * g.imag
	return g
}

func tabulate[T float32 | float64](env *core.Env, dt dtype.DType, size int, at func(int) (re, im float64)) (g grid, bytes int) {
	bytes = 2 * size * dt.ItemSize()
	env.Reserve(bytes)
	planes := core.Uninitialised(nil, dt, []int{2, size}, nil) // it outlives the run
	values := core.Elements[T](planes)
	parallel.For(env, size, 25, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			re, im := at(i)
			values[i], values[size+i] = T(re), T(im)
		}
	})
	return grid{address: address{table: planes.Data()}, point: dt.ItemSize(), imag: bytes / 2}, bytes
}

func (t tableKey) contents(env *core.Env) (size int, at func(i int) (re, im float64)) {
	n, m := t.n, t.m
	switch t.kind {
	case passTable:
		each := n / m
		return n - each, func(i int) (re, im float64) { return root((i/each+1)*(i%each), n) }
	case halfTable:
		return n / 2, func(k int) (re, im float64) { return root(4*k+n, 4*n) }
	case acrossTable:
		return m * splitLanes, func(i int) (re, im float64) { return root(i/m*(i%m)%n, n) }
	case downTable:
		return arith.CeilDiv(n/m, splitLanes) * m, func(i int) (re, im float64) { return root(i/m*splitLanes*(i%m), n) }
	case chirpTable:
		return n, func(k int) (re, im float64) { return chirp(k, n) }
	}
	filter := chirpSpectrum(env, n, m)
	return m, func(k int) (re, im float64) { return real(filter[k]), imag(filter[k]) }
}

func chirp(k, n int) (re, im float64) {
	high, low := bits.Mul64(uint64(k), uint64(k))
	return root(int(bits.Rem64(high, low, uint64(2*n))), 2*n)
}

// chirpSpectrum computes a filterTable in double precision.
func chirpSpectrum(env *core.Env, n, m int) []complex128 {
	wrapped := core.Zeros(env, dtype.Complex128, []int{m}, nil)
	values := core.Elements[complex128](wrapped)
	parallel.For(env, n, 25, func(lo, hi int) {
		for k := lo; k < hi; k++ {
			re, im := chirp(k, n)
			values[k], values[(m-k)%m] = complex(re, -im), complex(re, -im)
		}
	})
	Transform{N: m, Scale: 1 / float64(m)}.Run(env, wrapped, wrapped, 0)
	return values
}

// root returns exp(−2πik/n) for 0 ≤ k < n, almost always correctly rounded. The angle is
// reduced in integers, so that the roots have exactly the symmetries of the circle.
func root(k, n int) (re, im float64) {
	octant, rest := 8*k/n, 8*k%n
	if octant%2 == 1 {
		rest = n - rest
	}
	sin, cos := sinCosOfEighth(float64(rest), float64(n))
	if (octant+1)&2 != 0 {
		sin, cos = cos, sin
	}
	if (octant+2)&4 != 0 {
		cos = 0 - cos
	}
	if octant < 4 {
		sin = 0 - sin
	}
	return cos, sin
}

// sinCosOfEighth returns the sine and cosine of (π/4)·a/b, for a ≤ b, by their Taylor
// series. The angle and the leading terms are carried in two parts.
func sinCosOfEighth(a, b float64) (sin, cos float64) {
	const eighth, eighthLow = 0.7853981633974483, 3.061616997868383e-17
	ratio := a / b
	x := float64(ratio * eighth)
	low := math.FMA(math.FMA(-ratio, b, a)/b, eighth, math.FMA(ratio, eighthLow, math.FMA(ratio, eighth, -x)))
	square := float64(x * x)
	var sinTail, cosTail float64
	for i := len(inverseFactorials) - 2; i >= 3; i -= 2 {
		sinTail = math.FMA(-square, sinTail, inverseFactorials[i])
		cosTail = math.FMA(-square, cosTail, inverseFactorials[i+1])
	}
	half := float64(square / 2)
	lead := 1 - half
	sin = x + math.FMA(-x*square, sinTail, float64(low*lead))
	lost := math.FMA(math.FMA(x, x, -square), -0.5, 1-lead-half)
	return sin, lead + math.FMA(square*square, cosTail, math.FMA(-sin, low, lost))
}

var inverseFactorials = func() (inverses [19]float64) {
	factorial := 1
	for i := range inverses {
		factorial *= max(1, i)
		inverses[i] = 1 / float64(factorial)
	}
	return inverses
}()
