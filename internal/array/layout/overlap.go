package layout

import "slices"

// A term is step × i, for i from 0 to last.
type term struct{ step, last int }

// Share reports whether two non-empty arrays have a byte in common, where b's first
// element lies distance bytes after a's. The problem is hard for contrived strides, so it
// calls poll at each dead end of its search.
func Share(a Strided, aSize int, b Strided, bSize, distance int, poll func()) bool {
	// Count a's bytes up from its lowest and b's down from its highest: they meet
	// if the two counts can add up to the gap between those ends.
	aLow, _ := a.Extent(aSize)
	_, bHigh := b.Extent(bSize)
	terms := addTerm(nil, term{1, aSize + bSize - 2})
	for _, s := range []Strided{a, b} {
		for i, d := range s.Shape {
			terms = addTerm(terms, term{Abs(s.Strides[i]), d - 1})
		}
	}
	slices.SortFunc(terms, func(x, y term) int { return y.step - x.step })
	return reaches(terms, distance+bHigh-1-aLow, poll)
}

// MayRepeat reports whether two elements may have a byte in common, as those of sliding windows do.
// They cannot if each axis steps over all that the shorter strides cover.
func (s Strided) MayRepeat(itemSize int) bool {
	covered := itemSize
	for _, axis := range slices.Backward(ByStride(s.Strides)) {
		if n, stride := s.Shape[axis], Abs(s.Strides[axis]); n > 1 {
			if stride < covered {
				return true
			}
			covered += (n - 1) * stride
		}
	}
	return false
}

func addTerm(terms []term, t term) []term {
	if t.step == 0 || t.last == 0 {
		return terms
	}
	if i := slices.IndexFunc(terms, func(u term) bool { return u.step == t.step }); i >= 0 {
		terms[i].last += t.last
		return terms
	}
	return append(terms, t)
}

// reaches reports whether the terms, largest step first, can add up to target.
func reaches(terms []term, target int, poll func()) bool {
	if len(terms) == 0 || target < 0 {
		return target == 0
	}
	rest, first := 0, terms[0]
	divisor := first.step
	for _, t := range terms[1:] {
		rest += t.step * t.last
		for step := t.step; step != 0; {
			divisor, step = step, divisor%step
		}
	}
	if target%divisor != 0 {
		return false
	}
	for i := min(first.last, target/first.step); i >= 0 && target-i*first.step <= rest; i-- {
		if reaches(terms[1:], target-i*first.step, poll) {
			return true
		}
		poll()
	}
	return false
}
