package value

import (
	"math"

	"github.com/numjit/numjit/internal/base/arith"
)

// A Sum is the state of the built-in sum. Like Python's, it keeps the rounding error of a
// run of floats, and adds it at the end.
type Sum struct {
	Total any
	Lost  float64
}

// Add adds an item.
func (s *Sum) Add(r *Run, item any) {
	f, summingFloats := s.Total.(float64)
	if _, isComplex := item.(complex128); !summingFloats || isComplex || !IsNumber(item) {
		s.Total, s.Lost = Binary(r, Add, s.Result(), item), 0
		return
	}
	rounded, err := twoSum(f, Float(r, item))
	if rankOf(item) == intRank {
		err = 0
	}
	s.Total, s.Lost = r.BoxFloat(rounded), s.Lost+err
}

// AddAll adds items. Runs of ints and of floats stay unboxed.
func (s *Sum) AddAll(r *Run, items []any) {
	for len(items) > 0 {
		r.Tick()
		s.Add(r, items[0])
		items = items[1:]
		switch total := s.Total.(type) {
		case int:
			for ; len(items) > 0; items = items[1:] {
				n, ok := items[0].(int)
				if !ok || (total+n > total) != (n > 0) {
					break
				}
				total += n
			}
			s.Total = r.BoxInt(total)
		case float64:
			for ; len(items) > 0; items = items[1:] {
				x, ok := items[0].(float64)
				if !ok {
					break
				}
				var err float64
				total, err = twoSum(total, x)
				s.Lost += err
			}
			s.Total = r.BoxFloat(total)
		}
	}
}

// Result returns the sum so far.
func (s Sum) Result() any {
	if f, ok := s.Total.(float64); ok && s.Lost != 0 && arith.IsFinite(s.Lost) {
		return f + s.Lost
	}
	return s.Total
}

// twoSum is arith.TwoSum in a form that overflows only if the sum does.
func twoSum(a, b float64) (rounded, err float64) {
	if math.Abs(a) < math.Abs(b) {
		a, b = b, a
	}
	rounded = a + b
	return rounded, b - (rounded - a)
}
