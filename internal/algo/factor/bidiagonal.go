package factor

import (
	"math"
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

// tolerance is the relative accuracy asked of singular values.
const tolerance = 98.7 * epsilon

// A bidiagonal is a real matrix with diagonal d, and e above it, between the bases u and v.
type bidiagonal struct {
	env  *core.Env
	d, e []float64
	u, v *basis
}

// transpose replaces b with its transpose, rotated to be upper bidiagonal again.
func (b *bidiagonal) transpose() {
	b.u, b.v = b.v, b.u
	for i := range b.e {
		c, s, r := givens(b.d[i], b.e[i])
		b.d[i], b.e[i], b.d[i+1] = r, s*b.d[i+1], c*b.d[i+1]
		b.u.rotate(i, i+1, c, s)
	}
}

// diagonalise leaves the singular values in d, largest first, by the QR algorithm of Demmel and Kahan.
func (b *bidiagonal) diagonalise() {
	d, e, n := b.d, b.e, len(b.d)
	negligible := b.threshold()
	lastLo, lastHi, upwards, steps := -1, -1, false, 0
	for hi := n - 1; hi > 0; {
		lo := hi
		for lo > 0 && math.Abs(e[lo-1]) > negligible {
			lo--
		}
		if lo > 0 {
			e[lo-1] = 0
		}
		if hi-lo < 2 {
			if lo < hi {
				b.diagonalisePair(lo)
			}
			hi = lo - 1
			continue
		}
		if lo > lastHi || hi < lastLo {
			upwards = math.Abs(d[lo]) < math.Abs(d[hi])
		}
		if b.step(lo, hi, upwards) {
			lastLo, lastHi, steps = lo, hi, steps+hi-lo
		}
		if steps > 6*n*n {
			fault.Raise(fault.LinAlg, "SVD did not converge")
		}
	}
	flipped := b.v
	if n == 1 {
		flipped = b.u
	}
	for i, x := range d {
		d[i] = math.Abs(x)
		if x < 0 {
			flipped.negate(i)
		}
	}
	b.sort()
}

// sort puts the values in descending order. LAPACK sorts them three times over, which decides the order of equal ones.
func (b *bidiagonal) sort() {
	b.u.flush()
	b.v.flush()
	sorted := append(make([]float64, 0, leafSide), b.d...)
	if slices.Sort(sorted); len(slices.Compact(sorted)) < len(b.d) {
		for last := len(b.d) - 1; last > 0; last-- {
			least := 0
			for j, x := range b.d[:last+1] {
				if x <= b.d[least] {
					least = j
				}
			}
			swapPairs(b.d, least, last, b.u, b.v)
		}
		sortPairs(b.d, 1, b.u, b.v)
	}
	sortPairs(b.d, -1, b.u, b.v)
}

// threshold returns the size below which an element of e changes no singular value.
func (b *bidiagonal) threshold() float64 {
	mu := math.Abs(b.d[0])
	least, n := mu, float64(len(b.d))
	for i := 0; i < len(b.e) && least > 0; i++ {
		mu = math.Abs(b.d[i+1]) * (mu / (mu + math.Abs(b.e[i])))
		least = min(least, mu)
	}
	return max(tolerance*least/math.Sqrt(n), 6*n*n*minNormal)
}

func (b *bidiagonal) diagonalisePair(i int) {
	large, small, left, right := triangularPair(b.d[i], b.e[i], b.d[i+1])
	b.d[i], b.e[i], b.d[i+1] = large, 0, small
	b.v.rotate(i, i+1, right.cos, right.sin)
	b.u.rotate(i, i+1, left.cos, left.sin)
}

// A chase is an unreduced block, turned so that its bulge moves downwards.
type chase struct {
	bidiagonal
	first, step int // place i of the block is vector first + i*step
}

func (c *chase) rotate(b *basis, i int, cos, sin float64) {
	b.rotate(c.first+i*c.step, c.first+(i+1)*c.step, cos, sin)
}

// step splits the block from lo to hi, or sweeps it once and reports true.
func (b *bidiagonal) step(lo, hi int, upwards bool) bool {
	b.env.Poll()
	c := chase{bidiagonal{b.env, b.d[lo : hi+1], b.e[lo:hi], b.u, b.v}, lo, 1}
	if upwards {
		c.u, c.v, c.first, c.step = c.v, c.u, hi, -1
		c.mirror()
		defer c.mirror()
	}
	least, split := c.split()
	if split {
		return false
	}
	last := len(c.e) - 1
	shift := leastSingularValue(c.d[last], c.e[last], c.d[last+1])
	// A shift would spoil the relative accuracy of a value that is tiny beside the others.
	ratio := shift / c.d[0]
	if float64(len(b.d))*tolerance*least <= epsilon*max(largest(c.d), largest(c.e)) || ratio*ratio < epsilon {
		c.sweepUnshifted()
	} else {
		c.sweep(shift)
	}
	return true
}

func (c *chase) mirror() {
	slices.Reverse(c.d)
	slices.Reverse(c.e)
}

// split clears a negligible element of e, or else estimates the least singular value.
func (c *chase) split() (least float64, found bool) {
	if last := len(c.e) - 1; math.Abs(c.e[last]) <= tolerance*math.Abs(c.d[last+1]) {
		c.e[last] = 0
		return 0, true
	}
	mu := math.Abs(c.d[0])
	least = mu
	for i, x := range c.e {
		if math.Abs(x) <= tolerance*mu {
			c.e[i] = 0
			return 0, true
		}
		mu = math.Abs(c.d[i+1]) * (mu / (mu + math.Abs(x)))
		least = min(least, mu)
	}
	return least, false
}

func (c *chase) sweepUnshifted() {
	d, e := c.d, c.e
	cosV, cosU, sinU := 1.0, 1.0, 0.0
	for i := range e {
		var sinV, r float64
		cosV, sinV, r = givens(d[i]*cosV, e[i])
		if i > 0 {
			e[i-1] = sinU * r
		}
		cosU, sinU, d[i] = givens(cosU*r, d[i+1]*sinV)
		c.rotate(c.v, i, cosV, sinV)
		c.rotate(c.u, i, cosU, sinU)
	}
	h := d[len(e)] * cosV
	d[len(e)], e[len(e)-1] = h*cosU, h*sinU
}

func (c *chase) sweep(shift float64) {
	d, e := c.d, c.e
	f, g := (math.Abs(d[0])-shift)*(math.Copysign(1, d[0])+shift/d[0]), e[0]
	for i := range e {
		cos, sin, r := givens(f, g)
		if i > 0 {
			e[i-1] = r
		}
		c.rotate(c.v, i, cos, sin)
		f, e[i] = rotated(d[i], e[i], cos, sin)
		g, d[i+1] = sin*d[i+1], cos*d[i+1]
		cos, sin, d[i] = givens(f, g)
		c.rotate(c.u, i, cos, sin)
		f, d[i+1] = rotated(e[i], d[i+1], cos, sin)
		if i+1 < len(e) {
			g, e[i+1] = sin*e[i+1], cos*e[i+1]
		}
	}
	e[len(e)-1] = f
}
