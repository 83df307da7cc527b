package realmath

// A pair is the unevaluated sum of two floats, which carries about twice their
// precision. A function keeps its leading terms in pairs, so that the only rounding
// that counts is the last. An unset lo stands for zero.
type pair struct{ hi, lo value }

func isSet(x value) bool { return x.Ref != 0 }

// plus returns x + y, either of which may be unset.
func plus(x, y value) value {
	switch {
	case !isSet(x):
		return y
	case !isSet(y):
		return x
	}
	return x.Add(y)
}

// plusProduct returns sum + x*y, where x may be unset.
func plusProduct(sum, x, y value) value {
	if !isSet(x) {
		return sum
	}
	return x.FMA(y, sum)
}

func exactly(x value) pair { return pair{hi: x} }

// orderedSum returns x + y exactly, if x is zero or has no bit finer than y's last.
func orderedSum(x, y value) pair {
	hi := x.Add(y)
	return pair{hi, x.Sub(hi).Add(y)}
}

// sum returns x + y exactly.
func sum(x, y value) pair {
	hi := x.Add(y)
	fromY := hi.Sub(x)
	return pair{hi, x.Sub(hi.Sub(fromY)).Add(y.Sub(fromY))}
}

// product returns x * y exactly.
func product(x, y value) pair {
	hi := x.Mul(y)
	return pair{hi, x.FMS(y, hi)}
}

// productSum returns x*y + z, where the product is well below z.
func productSum(x, y, z value) pair {
	hi := x.FMA(y, z)
	return pair{hi, x.FMA(y, z.Sub(hi))}
}

func (p pair) round() value { return plus(p.hi, p.lo) }

// tidy makes lo less than the last place of hi, as mul, div and sqrt need.
func (p pair) tidy() pair { return orderedSum(p.hi, p.lo) }

func (p pair) withLow(x value) pair { return pair{p.hi, plus(p.lo, x)} }

func (p pair) add(q pair) pair { return sum(p.hi, q.hi).withLow(plus(p.lo, q.lo)) }

// addSmaller is add, for a p that is zero or at least as great as q.
func (p pair) addSmaller(q pair) pair { return orderedSum(p.hi, q.hi).withLow(plus(p.lo, q.lo)) }

// scale multiplies by a power of two, of either sign.
func (p pair) scale(k any) pair { return pair{p.hi.Mul(k), p.lo.Mul(k)} }

func (p pair) mul(q pair) pair {
	r := product(p.hi, q.hi)
	return pair{r.hi, plusProduct(plusProduct(r.lo, q.lo, p.hi), p.lo, q.hi)}
}

func (p pair) div(q pair) pair {
	inverse := q.hi.Into(1)
	hi := p.hi.Mul(inverse)
	rest := plusProduct(plus(hi.FNMA(q.hi, p.hi), p.lo), q.lo, hi.Neg())
	return pair{hi, rest.Mul(inverse)}
}

func (p pair) sqrt() pair {
	hi := p.hi.Sqrt()
	return pair{hi, plus(hi.FNMA(hi, p.hi), p.lo).Div(hi.Add(hi).Max(formatOf(hi).tiny))}
}

func choose(cond value, yes, no pair) pair {
	return pair{cond.Select(yes.hi, no.hi), cond.Select(yes.lo, no.lo)}
}

// A constant is a sum of floats, each below the last place of the one before.
type constant [3]float64

// parts returns c split in the precision of x.
func (c constant) parts(x value) constant {
	if !isSingle(x) {
		return c
	}
	first := float64(float32(c[0]))
	second := float64(float32(c[0] - first))
	return constant{first, second, c[0] - first - second + c[1]}
}

// like returns c as a pair in the precision of x.
func (c constant) like(x value) pair {
	parts := c.parts(x)
	return pair{x.Like(parts[0]), x.Like(parts[1])}
}

// A series holds a polynomial for each precision, from the constant term up.
type series struct{ single, double []float64 }

func (s series) at(x value) value { return polynomial(x, pick(x, s.single, s.double)) }

// polynomial runs Horner's rule, over the even and the odd terms apart if there are
// many, which halves the chain of dependent steps.
func polynomial(x value, c []float64) value {
	horner := func(x value, first, step int) value {
		i := first + (len(c)-1-first)/step*step
		p := x.Like(c[i])
		for i -= step; i >= first; i -= step {
			p = p.FMA(x, c[i])
		}
		return p
	}
	if len(c) < 5 {
		return horner(x, 0, 1)
	}
	square := x.Mul(x)
	return horner(square, 1, 2).FMA(x, horner(square, 0, 2))
}

// odd returns x + x³·P(x²), for a series P whose first two entries sum to its
// constant term. The cubic term is exact.
func (s series) odd(x value) pair {
	c := pick(x, s.single, s.double)
	square, slope := product(x, x), product(x, x.Like(c[0]))
	lead := productSum(slope.hi, square.hi, x)
	rest := polynomial(square.hi, c[1:]).FMA(x, slope.lo)
	return pair{lead.hi, rest.FMA(square.hi, slope.hi.FMA(square.lo, lead.lo))}
}
