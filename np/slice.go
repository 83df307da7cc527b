package np

import (
	"math"

	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

// A Slice is Python's start:stop:step as an index. Negative bounds count from the end,
// and bounds out of range are clipped. The zero Slice is Whole.
type Slice struct {
	start, stop, step          int
	hasStart, hasStop, hasStep bool
}

// Whole is the index that selects all of an axis, written : in Python.
var Whole Slice

// From is the index start: in Python.
func From(start int) Slice { return Slice{start: start, hasStart: true} }

// To is the index :stop in Python.
func To(stop int) Slice { return Slice{stop: stop, hasStop: true} }

// Span is the index start:stop in Python.
func Span(start, stop int) Slice {
	return Slice{start: start, stop: stop, hasStart: true, hasStop: true}
}

// Step returns s with a step, which may be negative but not zero.
func (s Slice) Step(step int) Slice {
	s.step, s.hasStep = step, true
	return s
}

// resolve returns the positions that s selects from an axis of length n.
func (s Slice) resolve(n int) (start, count, step int) {
	step = 1
	if s.hasStep {
		step = max(s.step, -math.MaxInt)
	}
	if step == 0 {
		fault.Raise(fault.Value, "slice step cannot be zero")
	}
	start, stop := 0, n
	if step < 0 {
		start, stop = n-1, -1
	}
	lowest, highest := min(start, stop), max(start, stop)
	clip := func(i int) int {
		if i < 0 {
			i += n
		}
		return max(lowest, min(i, highest))
	}
	if s.hasStart {
		start = clip(s.start)
	}
	if s.hasStop {
		stop = clip(s.stop)
	}
	switch {
	case start == stop || (start < stop) != (step > 0):
		return 0, 0, 1
	case step == 1:
		return start, stop - start, 1
	}
	return start, (layout.Abs(stop-start)-1)/layout.Abs(step) + 1, step
}
