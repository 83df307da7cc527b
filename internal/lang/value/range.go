package value

import "math"

// Range is Python's range. Step is never zero.
type Range struct{ Start, Stop, Step int }

// Len is the number of items.
func (g Range) Len() int {
	n := g.count()
	if n > math.MaxInt {
		Raise(OverflowError, "the range has too many items")
	}
	return int(n)
}

func (g Range) count() uint {
	switch {
	case g.Step == 1 && g.Start < g.Stop: // spares the division
		return uint(g.Stop - g.Start)
	case g.Step > 0 && g.Start < g.Stop:
		return uint(g.Stop-g.Start-1)/uint(g.Step) + 1
	case g.Step < 0 && g.Start > g.Stop:
		return uint(g.Start-g.Stop-1)/uint(-g.Step) + 1
	}
	return 0
}

// At returns item i, which is not checked.
func (g Range) At(i int) int { return g.Start + i*g.Step }

func (g Range) has(n int) bool {
	if g.Step > 0 {
		return g.Start <= n && n < g.Stop && uint(n-g.Start)%uint(g.Step) == 0
	}
	return g.Stop < n && n <= g.Start && uint(g.Start-n)%uint(-g.Step) == 0
}

// canonical is the same for all ranges that have the same items.
func (g Range) canonical() Range {
	switch n := g.count(); n {
	case 0:
		return Range{0, 0, 1}
	case 1:
		return Range{g.Start, g.Start + 1, 1}
	default:
		return Range{g.Start, g.At(int(n)), g.Step}
	}
}

// Indices returns the positions that s selects from n items.
func (s Slice) Indices(n int) Range {
	step := 1
	if s.Step != nil {
		step = max(SliceBound(s.Step), -math.MaxInt)
	}
	if step == 0 {
		Raise(ValueError, "slice step cannot be zero")
	}
	if step > 0 {
		return Range{clampBound(s.Start, n, 0, 0), clampBound(s.Stop, n, 0, n), step}
	}
	return Range{clampBound(s.Start, n, -1, n-1), clampBound(s.Stop, n, -1, -1), step}
}

func clampBound(bound any, n, lowest, missing int) int {
	if bound == nil {
		return missing
	}
	i := SliceBound(bound)
	if i < 0 {
		i += n
	}
	return min(max(i, lowest), n+lowest)
}

// SliceBound converts a part of a slice that is not None.
func SliceBound(x any) int {
	if i, ok := x.(int); ok {
		return i
	}
	n, ok := AsIndex(x)
	if !ok {
		Raise(TypeError, "slice indices must be integers or None or have an __index__ method")
	}
	if i, ok := n.(int); ok {
		return i
	}
	if isNegative(n) {
		return -math.MaxInt
	}
	return math.MaxInt
}

// resolved returns s with ints for its parts. An __index__ may change the container, so it must run before the length is read.
func (s Slice) resolved() Slice {
	for _, part := range [...]*any{&s.Start, &s.Stop, &s.Step} {
		if _, ok := (*part).(*Instance); ok {
			*part = SliceBound(*part)
		}
	}
	return s
}
