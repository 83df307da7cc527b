package factor

import "math"

// The iterations end on matrices of 2×2. These closed forms choose signs and orders as LAPACK does.

// symmetricPair returns the eigenvalues of [a b; b c], the one of larger magnitude first, and its eigenvector.
func symmetricPair(a, b, c float64) (first, second, cos, sin float64) {
	sum, gap, twice := a+c, a-c, 2*b
	root := hypotByRatio(gap, twice)
	first, second = root/2, -root/2
	if sum != 0 { // the smaller comes from the determinant, as the difference would cancel
		if math.Abs(a) <= math.Abs(c) {
			a, c = c, a
		}
		first = (sum + math.Copysign(root, sum)) / 2
		second = twoProducts(a/first, c, -b/first, b)
	}
	if gap < 0 {
		root = -root
	}
	switch lead := gap + root; {
	case math.Abs(lead) > math.Abs(twice):
		sin, cos = unit(-twice / lead)
	case twice == 0:
		cos, sin = 1, 0
	default:
		cos, sin = unit(-lead / twice)
	}
	if (sum < 0) == (gap < 0) {
		cos, sin = -sin, cos
	}
	return first, second, cos, sin
}

// unit returns (1, slope) at length one.
func unit(slope float64) (x, y float64) {
	x = 1 / math.Sqrt(1+float64(slope*slope))
	return x, slope * x
}

// leastSingularValue returns that of [f g; 0 h]. The two values have the product |fh|, and
// their sum and difference are the lengths of (|f| ± |h|, g).
func leastSingularValue(f, g, h float64) float64 {
	large, small := max(math.Abs(f), math.Abs(h)), min(math.Abs(f), math.Abs(h))
	if small == 0 {
		return 0
	}
	return float64(small * (2 * large / (hypot(large+small, g) + hypot(large-small, g))))
}

// A turn is the cosine and the sine of a rotation.
type turn struct{ cos, sin float64 }

// triangularPair returns the singular values of [f g; 0 h], with signs, and the rotations
// from the left and the right that leave them on the diagonal. It is Demmel and Kahan's.
func triangularPair(f, g, h float64) (large, small float64, left, right turn) {
	if math.Abs(h) > math.Abs(f) {
		large, small, left, right = triangularPair(h, g, f)
		return large, small, turn{right.sin, right.cos}, turn{left.sin, left.cos}
	}
	top, corner := math.Abs(f), math.Abs(h)
	switch {
	case g == 0:
		return f, h, turn{1, 0}, turn{1, 0}
	case top/math.Abs(g) < epsilon:
		return g, f / g * h, turn{1, h / g}, turn{f / g, 1}
	}
	gap, slope := (top-corner)/top, g/f
	sum := 2 - gap
	outer, inner := hypotByRatio(sum, slope), hypotByRatio(gap, slope)
	growth := float64((outer + inner) / 2)
	var tangent float64 // twice that of the right rotation
	switch {
	case slope != 0:
		tangent = (slope/(outer+sum) + slope/(inner+gap)) * (1 + growth)
	case gap == 0:
		tangent = math.Copysign(2, f) * math.Copysign(1, g)
	default:
		tangent = g / math.Copysign(top-corner, f)
	}
	length := hypotByRatio(tangent, 2)
	right = turn{2 / length, tangent / length}
	left = turn{(right.cos + float64(right.sin*slope)) / growth, h / f * right.sin / growth}
	return f * growth, h / growth, left, right
}

// A pair is the matrix [a b; c d].
type pair struct{ a, b, c, d float64 }

// standardised returns m in turned axes: as an upper triangle or, if its eigenvalues are
// complex, with an equal diagonal.
func (m pair) standardised() (pair, turn) {
	switch {
	case m.c == 0, m.b != 0 && m.a == m.d && math.Signbit(m.b) != math.Signbit(m.c):
		return m, turn{1, 0}
	case m.b == 0:
		return pair{m.d, -m.c, 0, m.a}, turn{0, 1}
	}
	half := float64((m.a - m.d) / 2)
	larger, smaller := max(math.Abs(m.b), math.Abs(m.c)), math.Copysign(min(math.Abs(m.b), math.Abs(m.c)), m.b)*math.Copysign(1, m.c)
	size := max(math.Abs(half), larger)
	if discriminant := twoProducts(half/size, half, larger/size, smaller); discriminant >= 8*epsilon {
		z := half + math.Copysign(math.Sqrt(size)*math.Sqrt(discriminant), half)
		length := hypotByRatio(m.c, z)
		return pair{m.d + z, m.b - m.c, 0, m.d - float64(larger/z*smaller)}, turn{z / length, m.c / length}
	}
	// The eigenvalues are complex or nearly equal, which shows once the diagonal is even.
	m, t := m.evened()
	switch {
	case m.c == 0 || m.b != 0 && math.Signbit(m.b) != math.Signbit(m.c):
		return m, t
	case m.b == 0:
		return pair{m.a, -m.c, 0, m.d}, turn{-t.sin, t.cos}
	}
	above, below, inverse := math.Sqrt(math.Abs(m.b)), math.Sqrt(math.Abs(m.c)), 1/math.Sqrt(math.Abs(m.b+m.c))
	root := math.Copysign(above*below, m.c)
	t.cos, t.sin = rotated(t.cos, t.sin, above*inverse, -below*inverse)
	return pair{m.a + root, m.b - m.c, 0, m.d - root}, t
}

// evened returns m in the axes that make its diagonal equal.
func (m pair) evened() (pair, turn) {
	direction := [...]float64{m.b + m.c, m.a - m.d}
	normalise(direction[:])
	sum, gap := direction[0], direction[1]
	length := hypotByRatio(sum, gap)
	cos := math.Sqrt((1 + math.Abs(sum)/length) / 2)
	sin := -gap / 2 / (length * cos)
	if sum < 0 {
		sin = -sin
	}
	m.a, m.b = rotated(m.a, m.b, cos, sin)
	m.c, m.d = rotated(m.c, m.d, cos, sin)
	m.a, m.c = rotated(m.a, m.c, cos, sin)
	m.b, m.d = rotated(m.b, m.d, cos, sin)
	mean := float64((m.a + m.d) / 2)
	return pair{mean, m.b, m.c, mean}, turn{cos, sin}
}
