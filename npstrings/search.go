package npstrings

import (
	"iter"
	"math"
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// WithStart limits a search, or a Slice, to the text from these positions on.
// Negative ones count from the end.
func WithStart(start any) np.Option { return npcall.Keyword("start", start) }

// WithEnd limits a search to the text before these positions.
func WithEnd(end any) np.Option { return npcall.Keyword("end", end) }

// StrLen returns the number of characters in each element.
func StrLen(a any, opts ...np.Option) *np.Array {
	return measure(begin("str_len", a, opts), func(r *row) int { return len(r.text[0]) })
}

// search applies f to the part of each element that the start and end keywords
// select, and its position. Where that part cannot hold sub, the answer is none.
func search[T bool | int](name string, a, sub any, opts []np.Option, none T, f func(r *row, s, sub []rune, start int) T) *np.Array {
	c := begin(name, a, opts, "start", "end")
	return measure(c.withText(sub).withInts(c.Any("start"), 0).withInts(c.Any("end"), math.MaxInt), func(r *row) T {
		s, sub := r.text[0], r.text[1]
		start, end := max(fromEnd(r.ints[0], len(s)), 0), min(max(fromEnd(r.ints[1], len(s)), 0), len(s))
		if end-start < len(sub) {
			return none
		}
		return f(r, s[start:end], sub, start)
	})
}

func fromEnd(i, length int) int {
	if i < 0 {
		return i + length
	}
	return i
}

// matches yields the positions of sub in s that do not overlap, from the left.
func matches(r *row, s, sub []rune) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i+len(sub) <= len(s); i++ {
			r.pace(len(sub))
			if slices.Equal(s[i:i+len(sub)], sub) {
				if !yield(i) {
					return
				}
				i += max(len(sub)-1, 0)
			}
		}
	}
}

func first(r *row, s, sub []rune, start int) int {
	for i := range matches(r, s, sub) {
		return start + i
	}
	return -1
}

func last(r *row, s, sub []rune, start int) int {
	for i := len(s) - len(sub); i >= 0; i-- {
		r.pace(len(sub))
		if slices.Equal(s[i:i+len(sub)], sub) {
			return start + i
		}
	}
	return -1
}

func count(r *row, s, sub []rune, _ int) (n int) {
	for range matches(r, s, sub) {
		n++
	}
	return n
}

// Find returns the lowest position of sub in each element, or -1. Like the other
// searches, it takes WithStart and WithEnd.
func Find(a, sub any, opts ...np.Option) *np.Array { return search("find", a, sub, opts, -1, first) }

// RFind returns the highest position of sub in each element, or -1.
func RFind(a, sub any, opts ...np.Option) *np.Array { return search("rfind", a, sub, opts, -1, last) }

// Index is like Find, but panics if an element lacks sub.
func Index(a, sub any, opts ...np.Option) *np.Array { return allFound(Find(a, sub, opts...)) }

// RIndex is like RFind, but panics if an element lacks sub.
func RIndex(a, sub any, opts ...np.Option) *np.Array { return allFound(RFind(a, sub, opts...)) }

func allFound(positions *np.Array) *np.Array {
	if slices.Contains(core.Elements[int]((*core.Array)(positions)), -1) {
		fault.Raise(fault.Value, "substring not found")
	}
	return positions
}

// Count returns how often sub occurs in each element, without overlapping.
func Count(a, sub any, opts ...np.Option) *np.Array { return search("count", a, sub, opts, 0, count) }

// StartsWith reports whether each element begins with prefix.
func StartsWith(a, prefix any, opts ...np.Option) *np.Array {
	return search("startswith", a, prefix, opts, false, func(_ *row, s, sub []rune, _ int) bool { return slices.Equal(s[:len(sub)], sub) })
}

// EndsWith reports whether each element ends with suffix.
func EndsWith(a, suffix any, opts ...np.Option) *np.Array {
	return search("endswith", a, suffix, opts, false, func(_ *row, s, sub []rune, _ int) bool { return slices.Equal(s[len(s)-len(sub):], sub) })
}

// Partition splits each element at the first sep. One that has none is all before.
func Partition(a, sep any, opts ...np.Option) (before, found, after *np.Array) {
	return partition(begin("partition", a, opts).withText(sep), func(r *row, s, sep []rune) [3][]rune {
		if i := first(r, s, sep, 0); i >= 0 {
			return [3][]rune{s[:i], sep, s[i+len(sep):]}
		}
		return [3][]rune{0: s}
	})
}

// RPartition splits each element at the last sep. One that has none is all after.
func RPartition(a, sep any, opts ...np.Option) (before, found, after *np.Array) {
	return partition(begin("rpartition", a, opts).withText(sep), func(r *row, s, sep []rune) [3][]rune {
		if i := last(r, s, sep, 0); i >= 0 {
			return [3][]rune{s[:i], sep, s[i+len(sep):]}
		}
		return [3][]rune{2: s}
	})
}

func partition(c *call, cut func(r *row, s, sep []rune) [3][]rune) (before, found, after *np.Array) {
	part := func(i int) *np.Array {
		return c.fit(func(r *row, _ []rune) []rune {
			if len(r.text[1]) == 0 {
				c.Fail(fault.Value, "empty separator")
			}
			return cut(r, r.text[0], r.text[1])[i]
		})
	}
	return part(0), part(1), part(2)
}
