package diff

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/cli/numbers"
	"github.com/numjit/numjit/np"
)

// A deviation is how far one element is from its reference. It is infinite where there is
// no telling: between texts, or between NaN and a number.
type deviation struct {
	at                 int // in C order
	absolute, relative float64
}

// A measurement sums up the deviations of an array.
type measurement struct {
	Tolerance
	outside    int         // elements beyond the tolerance
	unmeasured int         // of those, with an infinite deviation
	worst      []deviation // of those, the largest first
	absolute   deviation   // the largest finite one, within the tolerance or not
	relative   deviation
}

// measure compares two arrays of one shape, whose elements can be compared.
func (c *Comparison) measure(a, b numbers.Array) measurement {
	var m measurement
	shape := a.Shape()
	if a.DType().IsInexact() || b.DType().IsInexact() {
		m.Tolerance = c.Floats
	} else if a.DType().IsNumeric() {
		m.Tolerance = c.Integers
	}
	for box, pair := range c.pairs(a, b) {
		x, y := pair[0].Reshape(-1), pair[1].Reshape(-1)
		for start, block := range numbers.Blocks(c.Env, x.Len()) {
			distances, sizes := c.distances(x.Index(block), y.Index(block))
			for i, distance := range distances {
				if distance != 0 {
					m.add(deviation{box.Position(start+i, shape), distance, distance / sizes[i]}, sizes[i], c.Top)
				}
			}
		}
	}
	return m
}

func (m *measurement) add(d deviation, size float64, top int) {
	if math.IsInf(d.absolute, 1) {
		m.unmeasured++
	} else {
		if d.absolute > m.absolute.absolute || d.absolute == m.absolute.absolute && d.at < m.absolute.at {
			m.absolute = d
		}
		if d.relative > m.relative.relative || d.relative == m.relative.relative && d.at < m.relative.at {
			m.relative = d
		}
		if d.absolute <= m.Atol+float64(m.Rtol*size) {
			return
		}
	}
	m.outside++
	place := len(m.worst)
	for place > 0 && (m.worst[place-1].absolute < d.absolute || m.worst[place-1].absolute == d.absolute && d.at < m.worst[place-1].at) {
		place--
	}
	if place < top {
		m.worst = slices.Insert(m.worst[:min(len(m.worst), top-1)], place, d)
	}
}

// distances returns |x - y| and |y|.
func (c *Comparison) distances(x, y *np.Array) (distances, sizes []float64) {
	same := x.Lazy().Equal(y)
	if !numbers.Has(x.DType()) {
		return floats(np.Where(same, 0.0, math.Inf(1))), make([]float64, x.Len())
	}
	missingX, missingY := x.Lazy().NotEqual(x), y.Lazy().NotEqual(y)
	if c.EqualNaN {
		same = same.Or(missingX.And(missingY))
	}
	distance := separation(x, y)
	distance = np.Where(missingX.Or(missingY).Or(np.IsNaN(distance)), math.Inf(1), distance)
	return floats(np.Where(same, 0.0, distance)), floats(numbers.Real(y).Abs())
}

// separation returns |x - y| for elements that are not equal. Integers are subtracted as
// such, since two that differ may round to one float.
func separation(x, y *np.Array) *np.Array {
	switch common := np.ResultType(x.DType(), y.DType()); {
	case common.IsTime():
		return separation(numbers.Ticks(x.AsType(common)), numbers.Ticks(y.AsType(common)))
	case common.IsInteger():
		x = x.Lazy()
		return numbers.Real(np.Maximum(x, y).AsType(dtype.Uint64).Sub(np.Minimum(x, y).AsType(dtype.Uint64)))
	case common.Kind() == dtype.KindComplex:
		return numbers.Real(x.Lazy().AsType(dtype.Complex128).Sub(y))
	}
	distance := numbers.Real(x).Sub(numbers.Real(y)).Abs()
	if x.DType().IsInteger() && y.DType().IsInteger() { // uint64 beside a signed type
		return np.Maximum(distance, 1)
	}
	return distance
}

func floats(lazy *np.Array) []float64 {
	values, _ := np.Data[float64](np.AsContiguousArray(lazy.Eval()))
	return values
}

// canCompare reports whether elements of the two types can be equal.
func canCompare(a, b dtype.DType) bool {
	if numbers.Has(a) && numbers.Has(b) && !a.IsTime() && !b.IsTime() {
		return true
	}
	_, err := dtype.Promote(a, b)
	return a.Kind() == b.Kind() && err == nil
}
