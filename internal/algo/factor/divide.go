package factor

import (
	"cmp"
	"math"
	"slices"

	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// Cuppen's divide and conquer finds the eigenvectors of a tridiagonal matrix by matrix
// products. The matrix is two halves plus a matrix of rank one. In the basis of the halves'
// eigenvectors that is D + ρzzᵀ, whose eigenvalues are the roots of the secular equation
//
//	1/ρ + Σ z[i]² / (d[i] - λ) = 0.
//
// Following Gu and Eisenstat, z is computed again from the roots, which makes the vectors
// orthogonal however close those are.

// leafSide is the side of the largest block that the QL algorithm takes, as in LAPACK.
const leafSide = 25

// divideAndConquer replaces the finite diagonal d with the eigenvalues in ascending order,
// and returns the eigenvectors. It destroys e, the elements beside the diagonal.
func divideAndConquer(s *Solver[float64], d, e []float64) matrix[float64] {
	_, exponent := math.Frexp(max(largest(d), largest(e)))
	shift(d, -exponent)
	shift(e, -exponent)
	n := len(d)
	c, z := newConqueror(s, n), s.identity(n, n)
	for lo, hi := 0, 1; hi <= n; hi++ {
		if hi == n || math.Abs(e[hi-1]) <= epsilon*math.Sqrt(math.Abs(d[hi-1]))*math.Sqrt(math.Abs(d[hi])) {
			depth := 0
			for side := hi - lo; side > leafSide; side = (side + 1) / 2 {
				depth++
			}
			c.conquer(d[lo:hi], e[lo:hi-1], z.Block(lo, lo, hi-lo, hi-lo), depth)
			lo = hi
		}
	}
	shift(d, exponent)
	sortPairs(d, 1, newBasis(s.env, z), nil)
	return z
}

type conqueror struct {
	*Solver[float64]
	kept, deltas, turn []float64 // room for three matrices
}

func newConqueror(s *Solver[float64], n int) *conqueror {
	return &conqueror{s, s.vector(n * n), s.vector(n * n), s.vector(n * n)}
}

func byColumns(room []float64, rows, cols int) matrix[float64] {
	return gemm.Dense(room, cols, rows).T()
}

// conquer solves a block, whose vectors start as the identity, by halving it so many times.
func (c *conqueror) conquer(d, e []float64, vectors matrix[float64], depth int) {
	if depth == 0 {
		leaf := tridiagonal{env: c.env, d: d, e: e, z: newBasis(c.env, vectors)}
		leaf.diagonalise()
		return
	}
	n, half := len(d), len(d)/2
	joint := e[half-1]
	d[half-1] -= math.Abs(joint)
	d[half] -= math.Abs(joint)
	c.conquer(d[:half], e[:half-1], vectors.Block(0, 0, half, half), depth-1)
	c.conquer(d[half:], e[half:], from(vectors, half, half), depth-1)

	m := merge{conqueror: c, d: d, z: c.floats(n), rho: 2 * math.Abs(joint), vectors: vectors, half: half, reach: make([]halves, n)}
	for j := range n {
		if j < half {
			m.z[j], m.reach[j] = *vectors.At(half-1, j)/math.Sqrt2, top
		} else {
			m.z[j], m.reach[j] = *vectors.At(half, j)/math.Copysign(math.Sqrt2, joint), bottom
		}
	}
	m.run()
}

// halves says where a vector is not zero, which spares the products half their work.
type halves uint8

const (
	top halves = iota
	both
	bottom
)

// A merge diagonalises D + ρzzᵀ, and turns the vectors with it.
type merge struct {
	*conqueror
	d, z    []float64
	rho     float64
	vectors matrix[float64]
	half    int
	reach   []halves // by vector
}

func ascending(values []float64) []int {
	order := layout.Identity(len(values))
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	return order
}

func rotateColumns(m matrix[float64], i, j int, c, s float64) {
	x, y := column(m, i), column(m, j)
	for k := range x {
		x[k], y[k] = rotated(x[k], y[k], c, s)
	}
}

// deflate parts pairs, given by ascending d, into those that are as good as solved and the others, which
// then differ in d. A rotation moves all of z to one of two values, if join finds them close enough.
func (m *merge) deflate(pairs []int, tolerance float64, join func(i, j int, c, s float64) bool) (solved, open []int) {
	for _, j := range pairs {
		if m.rho*math.Abs(m.z[j]) <= tolerance {
			solved = append(solved, j)
			continue
		}
		if last := len(open) - 1; last >= 0 {
			i := open[last]
			length := hypot(m.z[i], m.z[j])
			if c, s := m.z[j]/length, -m.z[i]/length; join(i, j, c, s) {
				rotateColumns(m.vectors, i, j, c, s)
				if m.z[j] = length; m.reach[i] != m.reach[j] {
					m.reach[j] = both
				}
				solved, open = append(solved, i), open[:last]
			}
		}
		open = append(open, j)
	}
	return solved, open
}

func (m *merge) run() {
	tolerance := 8 * epsilon * max(largest(m.d), largest(m.z))
	solved, open := m.deflate(ascending(m.d), tolerance, func(i, j int, c, s float64) bool {
		if math.Abs((m.d[j]-m.d[i])*c*s) > tolerance {
			return false
		}
		m.d[i], m.d[j] = twoProducts(m.d[i], c*c, m.d[j], s*s), twoProducts(m.d[i], s*s, m.d[j], c*c)
		return true
	})
	poles, weights, values := m.gather(solved, open)
	grouped := m.byReach(open)
	turn := m.secularVectors(values[:len(open)], poles, weights, grouped)
	m.normaliseColumns(turn)
	order := ascending(values)
	m.turnVectors(m.vectors, solved, open, grouped, turn, order)
	for j, at := range order {
		m.d[j] = values[at]
	}
}

// gather returns d and z of the open pairs, and room for their values before those of the solved ones.
func (m *merge) gather(solved, open []int) (poles, weights, values []float64) {
	poles, weights, values = m.floats(len(open)), m.floats(len(open)), m.floats(len(m.d))
	for i, j := range open {
		poles[i], weights[i] = m.d[j], m.z[j]
	}
	for i, j := range solved {
		values[len(open)+i] = m.d[j]
	}
	return poles, weights, values
}

// byReach returns the order that groups the open pairs by their reach.
func (m *merge) byReach(open []int) []int {
	grouped := layout.Identity(len(open))
	slices.SortStableFunc(grouped, func(i, j int) int { return cmp.Compare(m.reach[open[i]], m.reach[open[j]]) })
	return grouped
}

// turnVectors multiplies the open vectors by turn, whose rows are grouped. It puts those, and after them the solved ones, in an order.
func (m *merge) turnVectors(vectors matrix[float64], solved, open, grouped []int, turn matrix[float64], order []int) {
	n, k := vectors.Rows, len(open)
	kept, counts := byColumns(m.kept, n, len(m.d)), [3]int{}
	for at, i := range grouped {
		copy(column(kept, at), column(vectors, open[i]))
		counts[m.reach[open[i]]]++
	}
	for at, j := range solved {
		copy(column(kept, k+at), column(vectors, j))
	}
	turned := byColumns(m.deltas, n, k)
	multiply := func(first, rows, skipped, depth int) {
		if depth > 0 {
			gemm.Mul(m.env, turned.Block(first, 0, rows, k), kept.Block(first, skipped, rows, depth), turn.Block(skipped, 0, depth, k), gemm.Set)
		}
	}
	clear(turned.Data[:n*k])
	multiply(0, m.half, 0, k-counts[bottom])
	multiply(m.half, n-m.half, counts[top], k-counts[top])
	for j, at := range order {
		if at < k {
			copy(column(vectors, j), column(turned, at))
		} else {
			copy(column(vectors, j), column(kept, at))
		}
	}
}

// normaliseColumns returns the lengths that they had.
func (m *merge) normaliseColumns(vectors matrix[float64]) []float64 {
	lengths := m.floats(vectors.Cols)
	for j := range lengths {
		lengths[j] = m.norm(column(vectors, j))
		divide(column(vectors, j), lengths[j])
	}
	return lengths
}

// secularVectors stores the roots, and returns eigenvectors of D + ρzzᵀ, not yet of length one, with their rows in an order.
func (m *merge) secularVectors(roots, poles, weights []float64, rows []int) matrix[float64] {
	k := len(poles)
	deltas, turn, exact := byColumns(m.deltas, k, k), byColumns(m.turn, k, k), m.floats(k)
	parallel.For(m.env, k, 10*float64(k), func(lo, hi int) {
		for j := lo; j < hi; j++ {
			roots[j] = secularRoot(poles, weights, m.rho, j, column(deltas, j))
		}
	})
	for i := range exact {
		exact[i] = *deltas.At(i, i)
	}
	for j, pole := range poles {
		for i, delta := range column(deltas, j) {
			if i != j {
				exact[i] *= delta / (poles[i] - pole)
			}
		}
	}
	for i, square := range exact {
		exact[i] = math.Copysign(math.Sqrt(-square), weights[i])
	}
	for j := range k {
		v, delta := column(turn, j), column(deltas, j)
		for at, i := range rows {
			v[at] = exact[i] / delta[i]
		}
	}
	return turn
}

// secularRoot returns root j, which lies above pole j, and stores its accurate distances from all
// poles. It works from the nearer pole. Each step solves a model that has two poles, with
// the function's value and slopes, and bisects if that leaves what is known to hold the root.
func secularRoot(poles, z []float64, rho float64, j int, deltas []float64) float64 {
	k := len(poles)
	if k == 1 {
		deltas[0] = float64(-rho * z[0] * z[0])
		return poles[0] - deltas[0]
	}
	left, origin, low, high := min(j, k-2), poles[j], 0.0, float64(rho*(1+8*epsilon)) // z is at most of length one
	if j < k-1 {
		high = poles[j+1] - origin
	}
	tau := high / 2
	for step := 0; ; step++ {
		below, belowSlope := secularTerms(poles[:left+1], z, deltas, origin, tau)
		above, aboveSlope := secularTerms(poles[left+1:], z[left+1:], deltas[left+1:], origin, tau)
		f, slope := 1/rho+below+above, belowSlope+aboveSlope
		const maxSteps = 200
		if step == maxSteps || math.Abs(f) <= epsilon*(float64(8*(math.Abs(below)+math.Abs(above)))+2/rho+float64(math.Abs(tau)*slope)) {
			return origin + tau
		}
		switch {
		case f > 0:
			high = tau
		case step == 0 && j < k-1:
			origin, tau, low, high = poles[j+1], -tau, -tau, 0
		default:
			low = tau
		}
		d1, d2 := deltas[left], deltas[left+1]
		a, b, c := twoProducts(d1+d2, f, -d1*d2, slope), d1*d2*f, f-twoProducts(d1, belowSlope, d2, aboveSlope)
		root := math.Sqrt(math.Abs(twoProducts(a, a, -4*b, c)))
		if j == k-1 {
			root = -root
		}
		next := tau + 2*b/(a+root)
		if a*root < 0 {
			next = tau + (a-root)/(2*c)
		}
		if !(low < next && next < high) {
			next = low + (high-low)/2
		}
		if step > 0 && (next == low || next == high) {
			return origin + tau
		}
		tau = next
	}
}

// secularTerms returns the sum of some terms of the secular function at origin + tau, and its slope.
func secularTerms(poles, z, deltas []float64, origin, tau float64) (sum, slope float64) {
	z, deltas = z[:len(poles)], deltas[:len(poles)]
	for i, pole := range poles {
		deltas[i] = pole - origin - tau
		ratio := z[i] / deltas[i]
		sum, slope = sum+float64(z[i]*ratio), slope+float64(ratio*ratio)
	}
	return sum, slope
}
