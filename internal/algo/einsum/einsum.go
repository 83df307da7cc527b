// Package einsum reads Einstein's summation notation and chooses the order of its contractions.
package einsum

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/base/fault"
)

// A Label names an axis. Letters stand for themselves, and the axes of an ellipsis
// are numbered upwards from firstBroadcast, starting at the last.
type Label uint8

const firstBroadcast = 128

// String names the label in a message.
func (l Label) String() string {
	if l >= firstBroadcast {
		return "..."
	}
	return string(rune(l))
}

const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// Letter returns the subscript that a number in a sublist stands for.
func Letter(n int) string {
	if n < 0 || n >= len(letters) {
		fail("subscript is not within the valid range [0, %d)", len(letters))
	}
	return letters[n : n+1]
}

func fail(format string, args ...any) { fault.Raise(fault.Value, "einsum: "+format, args...) }

// Parse labels the axes of operands that have ndims axes, and those of the result.
func Parse(subscripts string, ndims []int) (inputs [][]Label, output []Label) {
	left, right, explicit := strings.Cut(strings.ReplaceAll(subscripts, " ", ""), "->")
	terms := strings.Split(left, ",")
	if len(terms) != len(ndims) {
		fail("the subscripts %q are for %d operands, but %d were given", subscripts, len(terms), len(ndims))
	}
	var uses [256]int
	broadcast := 0
	for i, term := range terms {
		extra := ndims[i] - len(strings.Replace(term, "...", "", 1))
		labels := spell(term, extra)
		if extra < 0 {
			fail("subscripts string contains too many subscripts for operand %d", i)
		} else if len(labels) < ndims[i] {
			fail("operand %d has more dimensions than subscripts, but no '...' ellipsis to broadcast them", i)
		}
		for _, l := range labels {
			uses[l]++
		}
		inputs, broadcast = append(inputs, labels), max(broadcast, extra)
	}
	if explicit {
		return inputs, parseOutput(right, broadcast, &uses)
	}
	output = spell("...", broadcast)
	for _, l := range []Label(letters) {
		if uses[l] == 1 {
			output = append(output, l)
		}
	}
	return inputs, output
}

func parseOutput(term string, broadcast int, uses *[256]int) []Label {
	output := spell(term, broadcast)
	if broadcast > 0 && !strings.Contains(term, "...") {
		fail("output has more dimensions than subscripts, but no '...' ellipsis to broadcast them")
	}
	for i, l := range output {
		if uses[l] == 0 {
			fail("output subscript '%s' never appeared in an input", l)
		} else if slices.Contains(output[:i], l) {
			fail("output subscript '%s' appears multiple times", l)
		}
	}
	return output
}

// spell returns the labels of a term whose ellipsis, if it has one, stands for extra axes.
func spell(term string, extra int) []Label {
	before, after, found := strings.Cut(term, "...")
	for _, r := range before + after {
		if !strings.ContainsRune(letters, r) {
			fail("invalid subscript %q, subscripts must be letters or one '...'", r)
		}
	}
	labels := []Label(before)
	for i := extra; found && i > 0; i-- {
		labels = append(labels, Label(firstBroadcast+i-1))
	}
	return append(labels, []Label(after)...)
}

// Sizes holds the length of each label's axes.
type Sizes []size

type size struct {
	label  Label
	length int
}

func (s Sizes) find(l Label) int {
	return slices.IndexFunc(s, func(z size) bool { return z.label == l })
}

// Of returns the length of a label that has been added.
func (s Sizes) Of(l Label) int { return s[s.find(l)].length }

// Add records an axis of the given length. A length of 1 broadcasts.
func (s *Sizes) Add(l Label, length int) {
	i := s.find(l)
	if i < 0 {
		*s = append(*s, size{l, length})
	} else if known := (*s)[i].length; known == 1 {
		(*s)[i].length = length
	} else if length != 1 && length != known {
		fault.Raise(fault.Shape, "einsum: operands could not be broadcast together: subscript '%s' has lengths %d and %d", l, known, length)
	}
}

func (s Sizes) count(labels []Label) float64 {
	n := 1.0
	for _, l := range labels {
		n *= float64(s.Of(l))
	}
	return n
}

// A Pair sorts the labels of two terms by their part in a stack of matrix products.
type Pair struct {
	Stack, Rows, Summed, Cols []Label
}

// Result returns the labels of the product.
func (p Pair) Result() []Label { return slices.Concat(p.Stack, p.Rows, p.Cols) }

// Needed reports whether the output, or a term other than i and j, has the label l.
func Needed(l Label, terms [][]Label, output []Label, i, j int) bool {
	for k, term := range terms {
		if k != i && k != j && slices.Contains(term, l) {
			return true
		}
	}
	return slices.Contains(output, l)
}

func pair(terms [][]Label, output []Label, i, j int) (p Pair) {
	for _, l := range terms[i] {
		switch {
		case !slices.Contains(terms[j], l):
			p.Rows = append(p.Rows, l)
		case Needed(l, terms, output, i, j):
			p.Stack = append(p.Stack, l)
		default:
			p.Summed = append(p.Summed, l)
		}
	}
	for _, l := range terms[j] {
		if !slices.Contains(terms[i], l) {
			p.Cols = append(p.Cols, l)
		}
	}
	return p
}

// Next chooses the terms i < j whose contraction leaves the fewest elements beyond those
// that it consumes, and of several such the one that is least work.
func Next(terms [][]Label, output []Label, sizes Sizes) (i, j int, best Pair) {
	var least, leastWork float64
	for y := range terms {
		for x := range y {
			p := pair(terms, output, x, y)
			growth := sizes.count(p.Result()) - sizes.count(terms[x]) - sizes.count(terms[y])
			work := sizes.count(p.Result()) * sizes.count(p.Summed)
			if j == 0 || growth < least || growth == least && work < leastWork {
				i, j, best, least, leastWork = x, y, p, growth, work
			}
		}
	}
	return i, j, best
}
