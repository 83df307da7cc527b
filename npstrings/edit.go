package npstrings

import (
	"math"
	"slices"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// WithChars gives the characters that Strip, LStrip and RStrip remove in place of white space.
func WithChars(chars any) np.Option { return npcall.Keyword("chars", chars) }

// WithFillChar gives the character with which Center, LJust and RJust pad.
func WithFillChar(fill any) np.Option { return npcall.Keyword("fillchar", fill) }

// WithStop gives the positions before which Slice ends.
func WithStop(stop any) np.Option { return npcall.Keyword("stop", stop) }

// WithStep gives the distances between the characters that Slice takes.
func WithStep(step any) np.Option { return npcall.Keyword("step", step) }

// Strip removes white space, or the characters given by WithChars, from both ends.
func Strip(a any, opts ...np.Option) *np.Array { return strip("strip", a, opts, true, true) }

// LStrip is Strip for the start only.
func LStrip(a any, opts ...np.Option) *np.Array { return strip("lstrip", a, opts, true, false) }

// RStrip is Strip for the end only.
func RStrip(a any, opts ...np.Option) *np.Array { return strip("rstrip", a, opts, false, true) }

func strip(name string, a any, opts []np.Option, left, right bool) *np.Array {
	c := begin(name, a, opts, "chars")
	unwanted := func(r *row, ch rune, trailing bool) bool {
		return r.IsSpace(ch) || trailing && ch == 0 && c.dt.IsText()
	}
	if c.Has("chars") {
		c.withText(c.Any("chars"))
		unwanted = func(r *row, ch rune, _ bool) bool {
			r.pace(len(r.text[1]))
			return slices.Contains(r.text[1], ch)
		}
	}
	return c.rewrite(c.dt, func(r *row, _ []rune) []rune {
		s := r.text[0]
		for left && len(s) > 0 && unwanted(r, s[0], false) {
			s = s[1:]
		}
		for right && len(s) > 0 && unwanted(r, s[len(s)-1], true) {
			s = s[:len(s)-1]
		}
		return s
	})
}

// Multiply repeats each element n times.
func Multiply(a, n any, opts ...np.Option) *np.Array {
	c := begin("multiply", a, opts).withInts(n, nil)
	length := func(r *row) int { return len(r.text[0]) * bounded(r.ints[0]) }
	return c.rewrite(c.longest(length), func(r *row, out []rune) []rune {
		for len(out) < length(r) {
			out = append(out, r.text[0]...)
		}
		return out
	})
}

// Replace replaces old by with in each element, as often as np.WithCount allows.
func Replace(a, old, with any, opts ...np.Option) *np.Array {
	c := begin("replace", a, opts, "count")
	c.withText(old).withText(with).withInts(c.Any("count"), -1)
	limit := func(r *row) int { return int(min(uint(r.ints[0]), math.MaxInt)) }
	dt := c.longest(func(r *row) int {
		return len(r.text[0]) + min(count(r, r.text[0], r.text[1], 0), limit(r))*(len(r.text[2])-len(r.text[1]))
	})
	return c.rewrite(dt, func(r *row, out []rune) []rune {
		s, done, left := r.text[0], 0, limit(r)
		for i := range matches(r, s, r.text[1]) {
			if left--; left < 0 {
				break
			}
			out = append(append(out, s[done:i]...), r.text[2]...)
			done = i + len(r.text[1])
		}
		return append(out, s[done:]...)
	})
}

// WithTabSize gives the distances between the tab stops of ExpandTabs.
func WithTabSize(size any) np.Option { return npcall.Keyword("tabsize", size) }

// ExpandTabs replaces each tab by spaces up to the next stop of its line. Option: WithTabSize (8).
func ExpandTabs(a any, opts ...np.Option) *np.Array {
	c := begin("expandtabs", a, opts, "tabsize")
	c.withInts(c.Any("tabsize"), 8)
	dt := c.longest(func(r *row) (n int) {
		expanded(r, func(_ rune, count int) { n += count })
		return n
	})
	return c.rewrite(dt, func(r *row, out []rune) []rune {
		expanded(r, func(ch rune, count int) { out = fillTo(out, ch, len(out)+count) })
		return out
	})
}

// expanded calls put with each run of characters that ExpandTabs makes of a row.
func expanded(r *row, put func(ch rune, count int)) {
	column, size := 0, bounded(r.ints[0])
	for _, ch := range r.text[0] {
		count := 1
		if ch == '\t' {
			ch, count = ' ', size-column%max(size, 1)
		}
		put(ch, count)
		column += count
		if ch == '\n' || ch == '\r' {
			column = 0
		}
	}
}

// Center pads both sides of each element to width, with spaces or WithFillChar.
func Center(a, width any, opts ...np.Option) *np.Array {
	return pad("center", a, width, opts, func(room, width int) int { return room/2 + room&width&1 })
}

// LJust is like Center, but pads the right side.
func LJust(a, width any, opts ...np.Option) *np.Array {
	return pad("ljust", a, width, opts, func(_, _ int) int { return 0 })
}

// RJust is like Center, but pads the left side.
func RJust(a, width any, opts ...np.Option) *np.Array {
	return pad("rjust", a, width, opts, func(room, _ int) int { return room })
}

func paddedLength(r *row) int { return max(len(r.text[0]), r.ints[0]) }

// fillTo appends ch until s has n characters.
func fillTo(s []rune, ch rune, n int) []rune {
	for len(s) < n {
		s = append(s, ch)
	}
	return s
}

func pad(name string, a, width any, opts []np.Option, onLeft func(room, width int) int) *np.Array {
	c := begin(name, a, opts, "fillchar")
	if !c.Has("fillchar") {
		c.Set("fillchar", " ")
	}
	c.withText(c.Any("fillchar")).withInts(width, nil)
	return c.rewrite(c.longest(paddedLength), func(r *row, out []rune) []rune {
		s, fill, n := r.text[0], r.text[1], paddedLength(r)
		if len(fill) != 1 {
			c.Fail(fault.Type, "the fill character must be exactly one character long")
		}
		return fillTo(append(fillTo(out, fill[0], onLeft(n-len(s), n)), s...), fill[0], n)
	})
}

// ZFill pads each element to width with zeros, which go after a leading sign.
func ZFill(a, width any, opts ...np.Option) *np.Array {
	c := begin("zfill", a, opts).withInts(width, nil)
	return c.rewrite(c.longest(paddedLength), func(r *row, out []rune) []rune {
		s := r.text[0]
		if len(s) > 0 && (s[0] == '+' || s[0] == '-') {
			out, s = append(out, s[0]), s[1:]
		}
		return append(fillTo(out, '0', paddedLength(r)-len(s)), s...)
	})
}

// Slice returns Python's s[start:stop:step] of each element, as given by
// WithStart, WithStop and WithStep.
func Slice(a any, opts ...np.Option) *np.Array {
	c := begin("slice", a, opts, "start", "stop", "step")
	c.withInts(c.Any("start"), 0).withInts(c.Any("stop"), 0).withInts(c.Any("step"), 1)
	given := [2]bool{c.Has("start"), c.Has("stop")}
	return c.rewrite(c.dt, func(r *row, out []rune) []rune {
		s, step := r.text[0], min(max(r.ints[2], -longestText), longestText)
		ends := [2]int{0, len(s)}
		if step == 0 {
			c.Fail(fault.Value, "slice step cannot be zero")
		} else if step < 0 {
			ends = [2]int{len(s) - 1, -1}
		}
		low, high := slices.Min(ends[:]), slices.Max(ends[:])
		for i := range ends {
			if given[i] {
				ends[i] = min(max(fromEnd(r.ints[i], len(s)), low), high)
			}
		}
		for i := ends[0]; (ends[1]-i)*step > 0; i += step {
			out = append(out, s[i])
		}
		return out
	})
}
